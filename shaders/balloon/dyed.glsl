// The colour of real latex, which is deeper wherever more of it lies in the way: towards its outline, in
// its knot, round its neck, and at the tip, where the last drop gathered on the mould.

vec3 dyed(Spot spot, float at_outline) {
    float off_axis = dot(home.xz, home.xz);
    float thick = home.y > 0.0 ? 0.3 * exp(-45.0 * off_axis) : 0.55 * exp(-9.0 * off_axis);
    thick += at_outline * square(1.0 - spot.facing) + saturate(1.6 * (0.8 - spot.stretch));
    vec3 dye = max(colour, 0.0);
    return dye * mix(vec3(1.0), 0.12 + 0.8 * dye / (largest(dye) + 1e-4), 0.8 * saturate(thick));
}
