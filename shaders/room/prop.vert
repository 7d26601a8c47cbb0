#version 330 core
#include "common/view.glsl"

uniform vec3 place, tint;
uniform mat3 turn;
in vec3 position, normal;
in vec4 paint;  // linear colour and gloss
out vec3 point, smooth_normal;
out vec4 surface;

void main() {
    point = place + turn * position;
    smooth_normal = turn * normal;
    surface = paint * vec4(tint, 1.0);
    gl_Position = world_to_clip * vec4(point, 1.0);
}
