// What the finishes of real latex share.

// Its colour is deeper wherever more of it lies in the way: towards its outline, in
// its knot, round its neck, and at the tip, where the last drop gathered on the mould.

vec3 dyed(Spot spot, float at_outline) {
    float off_axis = dot(home.xz, home.xz);
    float thick = home.y > 0.0 ? 0.3 * exp(-45.0 * off_axis) : 0.55 * exp(-9.0 * off_axis);
    thick *= smoothstep(0.6, 0.9, abs(home.y));  // A tube that lies across the axis has no tip there.
    thick += at_outline * square(1.0 - spot.facing) + saturate(1.6 * (0.8 - spot.stretch));
    vec3 dye = max(colour, 0.0);
    return dye * mix(vec3(1.0), 0.12 + 0.8 * dye / (largest(dye) + 1e-4), 0.8 * saturate(thick));
}

// Light that has gone in anywhere fills the whole balloon, and leaves through its shaded parts too. So they
// are deeper in hue, never grey. Natural rubber is a little amber.
vec3 inner_glow(Spot spot, vec3 dye) {
    vec3 deep = dye * dye * mix(dye / (largest(dye) + 1e-4), vec3(1.0), 0.6) * vec3(1.0, 0.93, 0.82);
    float lit = spot.sunlight * saturate(0.4 + 0.6 * dot(spot.normal, light_direction));
    return deep * main_light() * (0.26 * (1.0 - 0.8 * lit) * (0.15 + 0.85 * spot.open));
}
