#version 330 core
// Bare triangles, for the shadow map.
uniform mat4 world_to_clip;
in vec3 point;

void main() { gl_Position = world_to_clip * vec4(point, 1.0); }
