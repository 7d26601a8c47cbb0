#version 330 core
// The empty room as the eye sees it. From outside, the near walls are left out, and the others go on.
#include "common/view.glsl"
#include "room/art.glsl"

uniform float soft_focus;      // 0..1
uniform float focus_distance;  // m
in vec2 screen;
out vec4 pixel;  // in the baked art's encoding

const vec3 CORNER = vec3(0.27, 0.31, 0.28), FLOOR_CORNER = vec3(0.20, 0.13, 0.075);
const float BLURRING = 0.09, WIDEST_BLUR = 0.075;  // m for each metre out of focus, and m
const int LENS_RAYS = 4;

vec3 ray_through(vec2 centred) {
    return eye_right * (centred.x * half_view.x) + eye_up * (centred.y * half_view.y) - eye_back + 1e-7;
}

vec3 exits_ahead(vec3 ray) {
    vec3 exits = room_exits(eye, ray);
    return mix(exits, vec3(1e3), lessThan(exits, vec3(0.0)));  // It is past that face already.
}

vec4 out_of_focus(vec2 centred) {
    float travel = max(smallest(exits_ahead(ray_through(centred))), 1e-3);
    float blur = soft_focus * min(BLURRING * abs(travel - focus_distance), WIDEST_BLUR);
    vec2 aside = vec2(0.30, 0.14) * max(blur / travel, pixel_angle);
    vec4 art = vec4(0.0);
    for (int i = 0; i < LENS_RAYS; i++) {
        vec3 ray = ray_through(centred + aside / half_view);
        art += room_seen(eye, ray, exits_ahead(ray), max(0.4 * blur, travel * pixel_angle)) / LENS_RAYS;
        aside = vec2(-aside.y, aside.x);
    }
    float far = dot(centred, centred);
    return vec4(art.rgb * (1.0 - 0.12 * far) * (1.0 - soft_focus * 0.08), art.a);
}

vec4 seen(vec2 centred) {
    vec3 ray = ray_through(centred), exits = exits_ahead(ray);
    float travel = max(smallest(exits), 1e-3);
    float squareness = largest(abs(ray) * step(exits, vec3(travel)));
    vec4 art = room_seen(eye, ray, exits, travel * pixel_angle * inversesqrt(RAYS * squareness + 1e-3));

    // A fine line hides the stairs where two faces meet.
    vec3 at = eye + ray * travel;
    vec3 gaps = abs(min(at - room_low, room_high - at));
    float to_corner = max(min(gaps.x, gaps.y), min(max(gaps.x, gaps.y), gaps.z));
    float one_pixel = travel * pixel_angle;
    vec3 contest = 1.0 / exits - 1.0 / exits.yzx;  // linear across the screen, and zero at a corner
    vec3 won = step(exits, vec3(travel));
    float line = saturate(1.2 - smallest(abs(contest) / (fwidth(contest) + 1e-9) + 9.0 * (1.0 - max(won, won.yzx))));
    art.rgb = mix(art.rgb, at.y < 0.05 ? FLOOR_CORNER : CORNER, line * step(to_corner, 30.0 * one_pixel));

    return vec4(art.rgb * (1.0 - 0.12 * dot(centred, centred)), art.a);
}

void main() {
    vec4 art = vec4(0.0);
    if (soft_focus > 0.0) art = out_of_focus(screen * 2.0 - 1.0);
    else for (int i = 0; i < RAYS; i++) {
        vec2 jitter = RAYS == 1 ? vec2(0.0) : fract((i + 0.5) * vec2(0.618, 1.0 / RAYS)) - 0.5;
        art += seen(screen * 2.0 - 1.0 + jitter * pixel_angle / half_view) / RAYS;
    }
    pixel = vec4(sqrt(art.rgb / ART_RANGE), art.a) + dither();
}
