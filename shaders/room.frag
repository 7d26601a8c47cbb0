#version 330 core
// The room behind everything. From outside, the near walls are cut away like a doll's house.
#include "view.glsl"
#include "room_art.glsl"

uniform sampler2D room_shade;
in vec2 screen;
out vec4 pixel;

const float WALL_THICKNESS = 0.07;  // m
const vec3 SUN_TINT = vec3(1.08, 1.0, 0.84);

void main() {
    vec2 centred = screen * 2.0 - 1.0;
    vec3 ray = eye_right * (centred.x * half_view.x) + eye_up * (centred.y * half_view.y) - eye_back + 1e-7;
    vec3 exits = room_exits(eye, ray);
    vec4 art = room_seen(eye, ray, exits);
    vec4 shade = texture(room_shade, screen);
    vec3 direct = min(art.a * SUN_TINT, 1.0);
    vec3 light = art.rgb * mix(2.0 * shade.rgb, vec3(shade.a), direct);

    float travel = smallest(exits);
    vec3 at = eye + ray * travel;
    float beyond = largest(max(room_low - at, at - room_high)) / max(travel, 1e-3);
    float rim = WALL_THICKNESS / max(travel, 1e-3);
    vec3 backdrop = mix(vec3(0.055, 0.085, 0.12), vec3(0.13, 0.22, 0.27), screen.y);
    vec3 outside = mix(backdrop, vec3(0.80, 0.72, 0.60), inside(beyond - rim, 1.5 * pixel_angle));
    light = mix(light, outside * (0.15 + 0.85 * daylight), saturate(beyond / (1.5 * pixel_angle)));

    light *= 1.0 - 0.13 * dot(centred, centred);
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    pixel = vec4(develop(light) + dither / 255.0, 1.0);
}
