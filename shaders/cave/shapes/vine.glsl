// A hanging creeper, or a glow-worm's beaded thread. state: its length; 1 if it glows.
void paint(vec2 p) {
    float drop = max(p.y, 0.0), share = min(drop / state.x, 1.0);
    p.x -= share * (0.013 * sin(9.0 * drop - 1.2 * time + 30.0 * SEED) + 0.04 * share * stirred.x);
    float end = p.y - state.x;
    if (state.y > 0.5) {
        float beat = 0.75 + 0.25 * sin(2.0 * time + 40.0 * SEED);
        float pulse = square(square(0.5 + 0.5 * sin(14.0 * p.y - 2.5 * time + 40.0 * SEED)));
        float thread = max(abs(p.x) - 0.0018 - 0.0035 * square(sin(75.0 * end)), end);
        wash(0.05 * tint.rgb, 0.5 * backlit * inside(thread - 0.003, PIXEL));
        lay(tint.rgb * (0.7 * beat + 1.2 * pulse) + 0.3 * pulse, thread);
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
