#version 330 core
// The empty room as the eye sees it. From outside, the near walls are left out, and the others go on.
#include "common/view.glsl"
#include "room/art.glsl"

in vec2 screen;
out vec4 pixel;  // in the baked art's encoding

const vec3 CORNER = vec3(0.27, 0.31, 0.28), FLOOR_CORNER = vec3(0.20, 0.13, 0.075);

vec4 seen(vec2 centred) {
    vec3 ray = eye_right * (centred.x * half_view.x) + eye_up * (centred.y * half_view.y) - eye_back + 1e-7;
    vec3 exits = room_exits(eye, ray);
    exits = mix(exits, vec3(1e3), lessThan(exits, vec3(0.0)));  // It is past that face already.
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
    for (int i = 0; i < RAYS; i++) {
        vec2 jitter = RAYS == 1 ? vec2(0.0) : fract((i + 0.5) * vec2(0.618, 1.0 / RAYS)) - 0.5;
        art += seen(screen * 2.0 - 1.0 + jitter * pixel_angle / half_view) / RAYS;
    }
    pixel = vec4(sqrt(art.rgb / ART_RANGE), art.a) + dither();
}
