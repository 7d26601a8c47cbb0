#version 330 core
// Darkens the picture: outside an iris, all over, and towards the left.
#include "common/view.glsl"
#include "common/maths.glsl"

uniform vec2 iris_center;  // 0..1
uniform vec3 veil;         // the iris, from 0 (shut) to 1 (open); the dimming; the shade on the left
in vec2 screen;
out vec4 pixel;

void main() {
    float range = length((screen - iris_center) * normalize(half_view));
    float clear = inside(range + 0.004 - veil.x * veil.x, 0.004) * (1.0 - veil.y);
    clear *= 1.0 - 0.8 * veil.z * (1.0 - smoothstep(0.18, 0.56, screen.x));
    pixel = vec4(0.03, 0.027, 0.07, 1.0) * (1.0 - clear);
}
