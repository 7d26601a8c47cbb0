// Light scattered in and through coloured rubber, and the gloss on top of it.

vec3 scattered(Spot spot, vec3 dye, float translucency) {
    float lit = dot(spot.normal, light_direction);
    vec3 light = ambient(spot.normal) * (0.62 * spot.open);
    light += main_light() * (0.80 * spot.sunlight * square(saturate(0.62 * lit + 0.38)));
    // Light that enters on the sunny side leaves on the other, dyed twice.
    float through = square(saturate(0.45 - 0.55 * lit)) * (0.25 + 0.75 * spot.facing) * spot.open;
    return dye * (light + main_light() * sqrt(dye) * (translucency * through));
}

vec3 gloss(Spot spot, float roughness) {
    vec3 ray = reflect(-spot.to_eye, spot.normal);
    float grazing = fresnel(spot.facing);
    float sheen = square(square(square(saturate(0.5 + 0.5 * dot(ray, light_direction)))));
    vec3 lamps = highlights(point, ray, roughness + spot.blur) * (0.04 + 0.05 * grazing);
    lamps += main_light() * (0.10 * sheen * sheen);
    return lamps * spot.sunlight + ambient(ray) * ((0.012 + 0.6 * grazing) * spot.open * spot.open);
}
