#version 330 core
// The picture is multiplied by twice this: a short exposure's grain, and a lens's dark corners.
#include "common/view.glsl"
#include "common/maths.glsl"

in vec2 screen;
out vec4 pixel;

void main() {
    vec2 centred = screen * 2.0 - 1.0;
    float grain = chance(gl_FragCoord.xy + 2048.0 * fract(time * vec2(7919.0, 6133.0))) - 0.5;
    pixel = vec4(vec3(0.51 * (1.0 - 0.16 * dot(centred, centred)) * (1.0 + 0.07 * grain)), 1.0);
}
