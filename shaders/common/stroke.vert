#version 330 core
// A line with round ends that faces the eye. One thinner than a pixel is drawn a pixel wide, and fainter.
#include "common/view.glsl"

uniform float lift;  // m
in vec4 a, b;  // each end, and its half width
in vec4 c;     // sRGB and opacity
noperspective out vec2 offset;  // px along and across, from the start
flat out vec3 shape;            // px: the length, and the half width at each end
flat out vec4 ink;

// An end in pixels, with its depth and half width.
vec4 on_screen(vec4 end) {
    vec3 from_eye = end.xyz - eye;
    float depth = -dot(from_eye, eye_back);
    vec3 across = vec3(dot(from_eye, eye_right), dot(from_eye, eye_up), end.w) / (depth * pixel_angle);
    return vec4(across.xy, depth, across.z);
}

void main() {
    vec4 start = on_screen(a), end = on_screen(b);
    vec2 corner = QUAD_CORNER;
    float span = distance(start.xy, end.xy);
    vec2 along = span > 1e-3 ? (end.xy - start.xy) / span : vec2(1.0, 0.0);
    vec4 own = corner.x < 0.0 ? start : end;
    float margin = max(max(start.w, end.w), 0.5) + 0.5;
    offset = vec2(max(corner.x, 0.0) * span, 0.0) + corner * margin;
    shape = vec3(span, start.w, end.w);
    ink = c;
    vec2 place = start.xy + along * offset.x + vec2(-along.y, along.x) * offset.y;
    vec4 lifted = world_to_clip * vec4(eye - eye_back * max(own.z - lift, 0.05), 1.0);
    gl_Position = vec4(place * pixel_angle / half_view, lifted.z / lifted.w, 1.0);
    if (min(start.z, end.z) < 0.05) gl_Position = vec4(0.0, 0.0, 2.0, 1.0);  // behind the eye
}
