#version 330 core
#include "view/light.glsl"

in vec2 screen;
out vec4 pixel;

void main() {
    vec2 aside = (2.0 * screen - 1.0) * half_view;
    pixel = vec4(develop(sky(normalize(aside.x * eye_right + aside.y * eye_up - eye_back))), 1.0);
}
