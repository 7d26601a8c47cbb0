// A cluster of prisms, lit from within.
void paint(vec2 p) {
    for (int i = 0; i < 5; i++) {
        float side = i == 4 ? 0.0 : (i % 2 == 0 ? -1.0 : 1.0) * (i < 2 ? 1.0 : 1.9);
        float tall = (1.0 - 0.27 * abs(side)) * (0.8 + 0.25 * luck(i)), wide = 0.075 + 0.065 * tall;
        vec2 q = turned(p - vec2(0.09 * side, -0.08), 0.36 * side + 0.3 * (luck(i + 5.0) - 0.5));
        wide *= 0.75 + 0.3 * q.y / tall;
        float across = q.x / wide, point = (q.y - tall + 1.5 * abs(q.x)) * 0.55;
        float face = smoothstep(-0.42, -0.3, across) + smoothstep(0.34, 0.46, across);
        float cap = inside(tall - 1.5 * wide - 0.04 * (1.0 - abs(across)) - q.y, PIXEL);
        float glow = (0.16 + 0.85 * square(saturate(q.y / tall))) * (1.5 - 0.58 * face) + 0.5 * cap * (1.0 - 0.5 * across);
        float gleam = square(square(saturate(1.0 - 2.5 * abs(q.y + q.x - mod(0.6 * time + 5.0 * SEED, 4.0) + 0.5))));
        float gap = max(abs(q.x) - wide, point);
        float edge = inside(-gap - 0.012, 1.5 * PIXEL);
        lay(tint.rgb * (1.15 * glow + 0.5 * edge) + 0.2 * glow * glow + 0.7 * gleam, gap);
    }
    recede(p);
}
