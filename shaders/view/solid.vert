#version 330 core
// One instance of a mesh: see balloon_app/view/solids.py. Its corners are stretched, and then swollen along their normals.
#include "common/view.glsl"

in vec3 corner, normal;
in vec4 place;    // its centre, and the radius that it is swollen by
in vec4 stretch;  // along its own axes; and how clear it is, where it faces away from the subject
in vec4 paint;    // linear colour; and 1 if it is a ball that shows its turn
in vec3 axis_x, axis_y, axis_z;

out vec3 point, smooth_normal, own_point;
flat out vec4 colour;
flat out float clearness;

void main() {
    mat3 axes = mat3(axis_x, axis_y, axis_z);
    own_point = corner * stretch.xyz + normal * place.w;
    point = place.xyz + axes * own_point;
    smooth_normal = axes * normal;
    colour = paint;
    clearness = stretch.w;
    gl_Position = world_to_clip * vec4(point, 1.0);
}
