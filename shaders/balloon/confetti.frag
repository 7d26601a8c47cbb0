#version 330 core
#include "common/maths.glsl"

in vec2 corner;
in vec4 paper;
out vec4 pixel;

void main() {
    float gap = mix(max(abs(corner.x), abs(corner.y)), length(corner), paper.a) - 1.0;
    pixel = vec4(paper.rgb, 1.0) * inside(gap, clamp(fwidth(gap), 1e-3, 0.6));
}
