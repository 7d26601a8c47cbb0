#version 330 core
// One of the bulbs along the bunting, which come on at night. Drawn by balloon/glow.frag.
#include "common/view.glsl"
#include "room/shape.glsl"
#include "room/bunting.glsl"

out vec2 corner;
flat out vec4 light;

void main() {
    int row = gl_InstanceID / BULBS;
    float x = mix(room_low.x, room_high.x, (gl_InstanceID % BULBS + 1.0) / (BULBS + 1.0));
    float luck = chance(vec2(gl_InstanceID, 0.0));
    float twinkle = 0.75 + 0.25 * sin(time * (1.0 + 1.5 * luck) + 30.0 * luck);
    corner = QUAD_CORNER;
    light = vec4(vec3(1.0, 0.70, 0.34) * (twinkle * (1.0 - daylight) * step(room_low.z, eye.z)), 2.0);
    gl_Position = world_to_clip * vec4(vec2(x, bunting_height(x, row)) + 0.06 * corner, room_low.z, 1.0);
}
