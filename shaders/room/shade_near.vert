#version 330 core
// The patch of one face of the room that is within reach of one ball.
#include "common/view.glsl"
#include "room/shape.glsl"

in vec4 a;  // centre and radius
in vec4 b;  // colour, and how much light the ball lets through
in vec4 c;  // face and reach
out vec3 to_ball;  // in radii
flat out vec4 tint;
flat out vec4 face;  // its normal, and the reach in radii

void main() {
    int index = int(c.x);
    vec3 axis = face_axis(index);
    float gap = dot(a.xyz, axis) - face_level(index);
    vec3 corner = a.xyz + spread_on_face(index, QUAD_CORNER) * sqrt(max(c.y * c.y - gap * gap, 0.0));
    vec3 point = mix(clamp(corner, room_low, room_high), vec3(face_level(index)), axis);
    to_ball = (a.xyz - point) / a.w;
    tint = b;
    face = vec4(face_normal(index), c.y / a.w);
    gl_Position = world_to_clip * vec4(point, 1.0);
    if (dot(eye - point, face.xyz) < 0.0) gl_Position = vec4(0.0, 0.0, 2.0, 1.0);  // cut away
}
