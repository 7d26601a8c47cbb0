// Latex with flakes of mica in it. They lie nearly flat, so they mirror the light as satin does, in a pale
// shade of the dye that shifts a little with the angle. Over them lies the rubber's own gloss.
#include "balloon/rubber.glsl"
#include "balloon/dyed.glsl"

vec4 look(Spot spot) {
    vec3 dye = 0.015 + 0.95 * dyed(spot, 0.7);
    vec3 ray = reflect(-spot.to_eye, spot.normal);
    float aligned = saturate(dot(spot.normal, normalize(light_direction + spot.to_eye)));
    float satin = pow(aligned, 9.0) * (0.3 + 0.7 * spot.sunlight);
    vec3 lustre = main_light() * (0.85 * satin + 0.9 * satin * satin * satin) + 0.7 * spot.bounce;
    lustre += ambient(ray) * (spot.open * (0.2 + 0.26 * pow(spot.facing, 3.0) + 0.3 * smoothstep(0.45, 1.0, abs(ray.y))));
    lustre += 0.04 * highlights(vantage(point), ray, 0.4) * spot.open;
    vec3 flakes = mix(dye, sqrt(dye), 0.35 + 0.5 * satin) * (1.0 + 0.03 * cos(8.0 * spot.facing + vec3(0.0, 2.1, 4.2)));
    // Under a pale dye, the light that misses the flakes comes out too, so white is cream and not silver.
    float milky = 0.44 + 0.2 * smallest(dye);
    vec3 light = milky * scattered(spot, dye, 0.4) + inner_glow(spot, dye) + (0.88 - 0.5 * milky) * flakes * lustre;
    vec3 shine = 0.75 * gloss(spot, 0.07);
    return vec4(light * (1.0 - 0.3 * saturate(shine.g)) + shine, 1.0);
}
