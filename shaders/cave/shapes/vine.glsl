// A hanging creeper, or a glow-worm's beaded thread. state: its length; 1 if it glows.
void paint(vec2 p) {
    float drop = max(p.y, 0.0), share = min(drop / state.x, 1.0);
    p.x -= share * (0.013 * sin(9.0 * drop - 1.2 * time + 30.0 * SEED) + 0.04 * share * stirred.x);
    float end = p.y - state.x;
    if (state.y > 0.5) {
        float beat = 0.75 + 0.25 * sin(2.0 * time + 40.0 * SEED);
        float bead = length(vec2(p.x, mod(end + 0.025, 0.05) - 0.025)), tip = length(vec2(p.x, end));
        shine = sqrt(tint.rgb) * ((0.22 * inside(abs(p.x), 2.0 * PIXEL) + 0.8 * share * inside(bead - 0.004, 0.006)) * step(end, 0.0));
        shine += sqrt(tint.rgb) * (0.7 * beat * square(saturate(1.0 - tip / 0.045)));
        lay(2.5 * beat * tint.rgb + 0.4, tip - 0.009);
        return;
    }
    vec3 green = mix(moss_colour, haze_colour, 0.3) * light * (0.12 + 0.3 * luck(1.0));
    lay(0.7 * green, max(abs(p.x) - 0.003, end));
    for (int side = -1; side < 2; side += 2) {
        float along = end + 0.012 * side, node = floor(along / 0.048);
        vec2 leaf = vec2(p.x * side, along - 0.048 * node - 0.008);
        leaf = vec2(0.75 * leaf.x + 0.66 * leaf.y, 0.75 * leaf.y - 0.66 * leaf.x) / (1.15 - 0.4 * share);
        float gap = abs(leaf.y) - 0.0105 * (1.0 - square(leaf.x / 0.02 - 1.0));
        lay(green * (1.0 + 0.6 * fract(0.618 * node) + 30.0 * leaf.y), node < 0.0 ? gap : 1.0);
    }
}
