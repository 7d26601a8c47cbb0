// Latex with no filler in it. It shows only by its reflections, and where the eye looks along it.
#include "balloon/rubber.glsl"

vec4 look(Spot spot) {
    vec3 dye = 0.01 + 0.97 * max(colour, 0.0);
    float path = 1.0 / (max(spot.facing, 0.1) * square(clamp(spot.stretch, 0.3, 1.3)));  // in thicknesses
    float cloud = 1.0 - exp(-path * (0.025 + 0.75 * square(1.0 - smallest(dye))));
    // Blending cannot filter what is behind, so a dye stands in as a veil of its deepest shade.
    vec3 haze = scattered(spot, dye * mix(dye / largest(dye), vec3(1.0), 0.25), 1.4) * (0.75 + 0.3 * smallest(dye));

    // The near wall mirrors the lamps, and so does the inside of the far one, upside down.
    vec3 ray = reflect(-spot.to_eye, spot.normal), far_normal = 2.0 * spot.facing * spot.to_eye - spot.normal;
    vec3 glints = highlights(vantage(point), ray, 0.015 + spot.blur) * (0.085 * (0.25 + 0.75 * spot.sunlight));
    glints += highlights(vantage(point), reflect(-spot.to_eye, far_normal), 0.04 + spot.blur) * dye * (0.03 * spot.open);
    // Towards the outline both walls mirror: brightly at the very rim, and the room's darks just inside it.
    float edge = 1.0 - spot.facing, mirror = 0.05 + edge * edge * (0.55 + 0.4 * edge);
    float sided = square(dot(spot.normal, light_direction - spot.to_eye * dot(light_direction, spot.to_eye)));
    vec3 rim = 0.36 * mirrored(point, ray, 0.08) + ambient(ray) * (0.04 + 3.2 * sided * smoothstep(0.35, 0.75, edge));
    rim *= (0.5 + 0.5 * spot.open) * mix(dye, vec3(1.0), 0.5);

    float opacity = 1.0 - (1.0 - cloud) * (1.0 - mirror) * (1.0 - saturate(0.8 * glints.g));
    return vec4((haze * cloud * (1.0 - mirror) + rim * mirror + glints) / opacity, opacity);
}
