#version 330 core
// A ball hides, or if it glows fills, cos(angle) * (radius / distance)^2 of a point's sky.
#include "common/maths.glsl"

uniform float glowing;  // 0 for shadows; else one over the number of orbs, so that a crowd lights only pools
in vec3 to_ball;
flat in vec4 tint, face;
flat in float cover;
out vec4 pixel;

void main() {
    float range2 = dot(to_ball, to_ball);
    float fade = saturate(1.0 - range2 / square(face.w));
    float share = saturate(dot(face.xyz, to_ball) * inversesqrt(range2) / range2) * fade;
    float hidden = 1.0 - square(1.0 - share) * (1.0 - 0.8 * share);
    vec4 shadow = 1.0 - hidden * cover * vec4(0.95 - 0.42 * tint.rgb * sqrt(tint.a), 0.7);
    // The glow fades more slowly than it should, so that it reaches the walls. The room's art is warm.
    vec3 hue = tint.rgb / max(largest(tint.rgb), 0.01) * vec3(0.7, 0.9, 1.5);
    vec3 glow = (hue + 0.03) * (fade * (mix(2.2, 4.0, glowing) * share * mix(sqrt(share), 1.0, glowing) + 0.9 * glowing * sqrt(share)));
    pixel = glowing > 0.0 ? vec4(glow / (1.0 + largest(glow)), 1.0) : shadow;
}
