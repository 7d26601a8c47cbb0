#version 330 core
// Adds up optical depths: in colour for the light from all round, and in alpha for the main light.
#include "hall/light.glsl"

in vec3 point, to_ball;
flat in vec3 normal;
flat in vec3 tint;
flat in vec3 form;
out vec4 pixel;

void main() {
    float range2 = dot(to_ball, to_ball) + 1e-9, range = sqrt(range2);
    float share = saturate(dot(normal, to_ball) / (range * range2)) * saturate(1.0 - range2 / square(form.y));
    float shadow = 1.0 - smoothstep(max(2.0 - form.y, 0.0), form.y, range);
    pixel = form.x > 0.5 ? vec4(0.0, 0.0, 0.0, 1.9 * shadow) : vec4(tint * share * (1.0 + share), 0.0);
    bool out_of_sight = point.y < -1e-3 || (point.z < wall_at - 1e-3 && eye.z > wall_at);
    pixel *= out_of_sight ? 0.0 : form.z;
}
