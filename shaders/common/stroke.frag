#version 330 core
#include "common/maths.glsl"

noperspective in vec2 offset;
flat in vec3 shape;
flat in vec4 ink;
out vec4 pixel;

void main() {
    float along = clamp(offset.x, 0.0, shape.x);
    float half_width = mix(shape.y, shape.z, along / max(shape.x, 1e-3));
    float gap = length(offset - vec2(along, 0.0)) - max(half_width, 0.5);
    // Round ends would show as beads along a see-through line, so those lines end square.
    float joint = ink.a < 0.85 && (offset.x < 0.0 || offset.x >= shape.x) ? 0.0 : 1.0;
    joint *= shape.z > 0.0 ? 1.0 : saturate(offset.x + 0.5);  // One that ends in a point is an arrowhead.
    pixel = vec4(ink.rgb, 1.0) * (ink.a * joint * inside(gap, 1.0) * saturate(2.0 * half_width));
}
