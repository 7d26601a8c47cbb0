#version 330 core
// A glow that faces the eye: a spark, or the halo round an orb.
#include "common/view.glsl"

in vec4 a;  // centre and size
in vec4 b;  // colour and brightness
in vec4 c;  // 0 for a spark, 1 for a halo
out vec2 corner;
flat out vec4 light;

void main() {
    corner = QUAD_CORNER;
    float size = max(a.w, 3.0 * pixel_angle * distance(a.xyz, eye));
    light = vec4(sqrt(b.rgb) * b.a, c.x);
    vec3 back = normalize(eye - a.xyz), right = normalize(cross(eye_up, back));
    gl_Position = world_to_clip * vec4(a.xyz + (right * corner.x + cross(back, right) * corner.y) * size, 1.0);
}
