#version 330 core
#include "common.glsl"

in vec2 corner;
flat in vec4 light;  // colour on screen, and 1 for a halo
out vec4 pixel;

void main() {
    float fade = saturate(1.0 - length(corner));
    float rays = square(saturate(1.0 - 14.0 * abs(corner.x * corner.y))) * fade;
    vec3 spark = light.rgb * (0.8 * fade * fade + 0.9 * rays) + largest(light.rgb) * square(square(fade));
    float halo = fade * fade * (0.6 + 3.5 * fade);
    pixel = light.a > 0.5 ? vec4(light.rgb, 0.5) * saturate(0.9 * halo) : vec4(spark, 0.0);
}
