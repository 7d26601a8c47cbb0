// Light scattered in and through coloured rubber, and the gloss on top of it.

vec3 scattered(Spot spot, vec3 dye, float translucency) {
    float lit = dot(spot.normal, light_direction);
    vec3 light = ambient(spot.normal) * (0.66 * spot.open);
    light += main_light() * (1.02 * spot.sunlight * square(saturate(0.62 * lit + 0.38)));
    // In a crease, light goes to and fro between the two skins, and this one dyes it each time.
    light += spot.bounce * mix(sqrt(abs(dye)), vec3(1.0), 0.35 + 0.65 * spot.open);
    // Light that enters on the sunny side leaves on the other, dyed twice.
    float through = square(saturate(0.45 - 0.55 * lit)) * (0.25 + 0.75 * spot.facing) * spot.open;
    return dye * (light + main_light() * sqrt(abs(dye)) * (translucency * through));
}

vec3 gloss(Spot spot, float roughness) {
    roughness += 2.0 * saturate(0.48 - spot.stretch);  // Slack rubber is dull.
    vec3 ray = reflect(-spot.to_eye, spot.normal);
    float grazing = fresnel(spot.facing);
    float sheen = square(square(square(saturate(0.5 + 0.5 * dot(ray, light_direction)))));
    vec3 lamps = highlights(vantage(point), ray, roughness + spot.blur) * (0.04 + 0.05 * grazing);
    lamps += main_light() * (0.07 * sheen * sheen);
    // Bright above and below a darker horizon. Mirroring the real scenery only muddies the dye.
    float bands = 0.3 + 1.1 * smoothstep(0.42 - spot.blur, 0.58 + spot.blur, abs(ray.y));
    float sky = bands * (0.008 + 0.03 * square(1.0 - spot.facing) + 0.8 * grazing);
    return lamps * spot.sunlight + ambient(ray) * (sky * spot.open * spot.open);
}

// A highlight hides what is under it, so that it comes out white rather than tinted.
vec3 glossed(vec3 light, vec3 shine) { return light * (1.0 - 0.7 * saturate(shine.g)) + shine; }
