// Latex with flakes of mica in it. They lie nearly flat, so they mirror the light as satin does, in a pale
// shade of the dye that shifts a little with the angle. Over them lies the rubber's own gloss.
#include "balloon/rubber.glsl"
#include "balloon/dyed.glsl"

vec4 look(Spot spot) {
    vec3 dye = 0.012 + 0.95 * dyed(spot, 0.7);
    vec3 ray = reflect(-spot.to_eye, spot.normal);
    float aligned = saturate(dot(spot.normal, normalize(light_direction + spot.to_eye)));
    float satin = 1.25 * pow(aligned, 11.0) * spot.sunlight;
    vec3 lustre = main_light() * satin + ambient(ray) * (spot.open * (0.1 + 0.32 * pow(spot.facing, 3.0)));
    lustre += 0.035 * highlights(vantage(point), ray, 0.4) * spot.open;
    vec3 flakes = mix(dye, sqrt(dye), 0.65) * (1.0 + 0.05 * cos(7.0 * spot.facing + vec3(0.0, 2.1, 4.2)));
    vec3 light = 0.6 * scattered(spot, dye, 0.4) + 0.8 * inner_glow(spot, dye);
    light += 0.62 * flakes * (lustre + 0.6 * spot.bounce + 0.1 * spot.open * ambient(ray));
    return vec4(glossed(light, 0.8 * gloss(spot, 0.04)), 1.0);
}
