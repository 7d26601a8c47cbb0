#version 330 core
// The patch of one face of the room that is within reach of one ball.
#include "common/view.glsl"
#include "room/shape.glsl"

// Light from all round is taken to come rather from the viewer's side, so that a hovering balloon's soft
// shadow lies in view behind it and not below the picture's edge. A ball moves by this times its gap.
const vec3 FLOOR_SLANT = vec3(0.15, -0.68, -1.8);
const float MAX_SLANTED_GAP = 0.28;  // m
const int FLOOR = 2;

uniform float reach;  // radii
in vec4 a;  // centre and radius
in vec4 b;  // colour, and how much light the ball lets through
in vec4 c;  // in z, the share of the light that it stops
out vec3 to_ball;  // in radii
flat out vec4 tint;
flat out float cover;
flat out vec4 face;  // its normal, and the reach in radii

void main() {
    int index = QUAD_COPY;
    vec3 axis = face_axis(index);
    vec3 center = a.xyz + FLOOR_SLANT * (index == FLOOR ? clamp(a.y - a.w, 0.0, MAX_SLANTED_GAP) : 0.0);
    float gap = dot(center, axis) - face_level(index);
    vec3 corner = center + spread_on_face(index, QUAD_CORNER) * sqrt(max(square(reach * a.w) - gap * gap, 0.0));
    vec3 point = mix(clamp(corner, room_low, room_high), vec3(face_level(index)), axis);
    to_ball = (center - point) / a.w;
    tint = b;
    cover = c.z;
    face = vec4(face_normal(index), reach);
    gl_Position = world_to_clip * vec4(point, 1.0);
    bool out_of_reach = abs(dot(a.xyz, axis) - face_level(index)) > reach * a.w;
    if (out_of_reach || dot(eye - point, face.xyz) < 0.0) gl_Position = vec4(0.0, 0.0, 2.0, 1.0);  // cut away
}
