// A checkpoint: a bud that springs open into a flower of light. state: the stem's length; seconds lit, or negative.
void paint(vec2 p) {
    float age = max(state.y, 0.0), lit = saturate(6.0 * age);
    float rise = saturate(p.y / state.x), nod = 0.04 * sin(1.1 * time + 9.0 * SEED);
    float off = p.x - 0.1 * sin(2.0 * PI * rise) - nod * rise;
    vec3 green = moss_colour * (0.3 * light + 0.1);
    for (int side = -1; side < 2; side += 2) {
        vec2 leaf = turned(p * vec2(side, 1.0) - vec2(0.02, 0.0), 0.75 + 0.15 * side);
        leaf.x -= 0.35 * leaf.y * leaf.y;
        lay(green * (0.45 + 0.7 * leaf.y + 0.35 * step(leaf.x, 0.0)), abs(leaf.x) - 0.14 * (1.0 - square(leaf.y / 0.42 - 1.0)));
    }
    lay(green * (0.8 - 7.0 * off) + 0.5 * tint.rgb * lit * rise * rise, max(abs(off) - 0.055 + 0.02 * rise, p.y - state.x));

    vec2 head = p - vec2(nod, state.x - 0.05);
    float ember = 0.5 + 0.5 * sin(2.4 * time);
    for (int i = 0; i < 9; i++) {
        // The back row opens first, and each petal overshoots before it settles.
        float rank = i < 5 ? (i % 2 == 0 ? 1.0 : -1.0) * (2 - i / 2) : (i % 2 == 0 ? 1.0 : -1.0) * (i < 7 ? 0.6 : 1.75);
        float since = max(age - 0.02 * i, 0.0);
        float open = 1.0 - exp(-5.0 * since) * cos(11.0 * since);
        float tall = (i < 5 ? 1.0 : mix(0.92, 0.72, lit)) * (0.8 + 0.28 * open);
        float spread = i < 5 ? 0.52 : i < 7 ? 0.95 : 0.88;
        vec2 q = turned(head, rank * mix(0.05, spread + 0.02 * sin(1.6 * time), open));
        float along = q.y / tall;
        q.x -= rank * (1.0 - open) * 0.3 * along * (0.85 - along);
        float wide = 0.95 * along * (1.0 - along) * (1.25 - 0.55 * along) * (0.8 + 0.15 * open);
        float gap = max(abs(q.x) - wide, abs(along - 0.5) - 0.5), edge = saturate(1.0 + gap / 0.05);
        vec3 asleep = matte(vec3(0.2, 0.17, 0.3), ball(vec2(0.8 * q.x / max(wide, 0.01), 0.1)));
        asleep += tint.rgb * (edge * edge * (0.35 + 0.6 * ember) + 0.25 * ember * square(1.0 - along));
        vec3 awake = mix(vec3(2.4, 1.3, 0.25), vec3(0.9, 0.15, 0.05), sqrt(saturate(along))) * (i < 5 ? 0.8 : 1.1);
        lay(mix(asleep, awake + vec3(0.9, 0.7, 0.3) * edge * edge, lit), gap);
    }
    float heart = length(head - vec2(0.0, 0.42 + 0.03 * sin(2.0 * time)));
    lay(vec3(5.0, 4.0, 2.2), heart - 0.17 * lit + 0.05);
    shine = vec3(1.0, 0.8, 0.45) * (lit * (0.3 + 0.7 * exp(-3.0 * age)) * square(saturate(1.0 - heart / 0.8)));
}
