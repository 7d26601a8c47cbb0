#version 330 core
#include "common/maths.glsl"

in vec2 corner;
flat in vec4 light;  // colour on screen; then 0 for a spark, 1 for a halo, 2 for a bulb
out vec4 pixel;

void main() {
    float fade = saturate(1.0 - length(corner));
    float rays = square(saturate(1.0 - 14.0 * abs(corner.x * corner.y))) * fade;
    vec3 spark = light.rgb * (0.8 * fade * fade + 0.9 * rays) + largest(light.rgb) * square(square(fade));
    vec3 bulb = light.rgb * (0.55 * fade * fade * fade + 1.3 * smoothstep(0.84, 0.93, fade));
    float halo = saturate(fade * fade * (0.3 + 3.0 * fade));
    pixel = light.a < 0.5 ? vec4(spark, 0.0) : light.a < 1.5 ? vec4(light.rgb, 0.5 * largest(light.rgb)) * halo : vec4(bulb, 0.0);
}
