#version 330 core
#include "slow_motion/light.glsl"

in vec2 screen;
out vec4 pixel;

void main() {
    vec2 ahead = (screen * 2.0 - 1.0) * half_view;
    vec3 ray = normalize(eye_right * ahead.x + eye_up * ahead.y - eye_back);
    pixel = vec4(develop(mirrored(eye, ray, 0.0)) + dither(), 1.0);
}
