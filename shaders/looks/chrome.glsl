// Latex with a coat of metal: a tinted, slightly blurred mirror.

vec4 look(Spot spot) {
    vec3 ray = reflect(-spot.to_eye, spot.normal);
    vec3 light = vec3(1.4 * mirrored(point, ray, 0.2).g) + 0.15 * highlights(vantage(point), ray, 0.2);
    return vec4((0.02 + colour) * light * spot.open, 1.0);
}
