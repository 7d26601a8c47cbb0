// Thin rubber: the more it is stretched, the less dye lies in the way and the more shows through.
#include "balloon/rubber.glsl"

vec4 look(Spot spot) {
    float thickness = clamp(1.0 / spot.stretch, 0.3, 1.7);
    float path = thickness * (0.62 + 0.75 * square(1.0 - spot.facing));  // longer towards the outline
    vec3 dye = pow(0.004 + 0.99 * max(colour, 0.0), vec3(0.30 + 1.1 * path));
    vec3 light = scattered(spot, dye, 1.25 / max(thickness, 0.9));
    light *= (0.70 + 0.48 * spot.facing) * (0.45 + 0.6 * spot.open);

    // The window again, upside down and dyed, mirrored by the inside of the far wall.
    vec3 far_normal = 2.0 * spot.facing * spot.to_eye - spot.normal;
    vec3 inner = highlights(vantage(point), reflect(-spot.to_eye, far_normal), 0.16 + spot.blur);
    light += inner * dye * (0.022 * (1.0 - torn) * spot.sunlight * saturate(2.0 - 1.4 * thickness));

    vec3 shine = gloss(spot, 0.02);
    float clear = 0.42 * exp(-2.0 * path) * (1.0 - torn);
    return vec4(glossed(light, shine), 1.0 - clear * saturate(1.0 - shine.g));
}
