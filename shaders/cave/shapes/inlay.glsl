// Set in the face of the rock. state.x: 0 for an ammonite, 1 for a scatter of gems.
void paint(vec2 p) {
    if (state.x < 0.5) {
        const float GROWTH = 0.75;  // of the radius's logarithm, in each turn
        float range = length(p) + 1e-4, turn = atan(p.y, p.x + 1e-6) / (2.0 * PI) + 0.5;
        float whorl = log(range) / GROWTH - turn + 1.0, across = 2.0 * fract(whorl) - 1.0;
        float ribs = sin(2.0 * PI * 22.0 * turn + 1.5 * across) * saturate(range / PIXEL / 14.0 - 0.3);
        vec3 normal = ball((0.85 * across * p + 0.35 * ribs * vec2(-p.y, p.x)) / range);
        float gap = 0.5 * whorl * range;
        lay(vec3(0.0), gap - 0.05);
        laid *= 0.45;
        lay(matte(0.2 * rock_colour + 0.02, normal) * (1.0 - 0.8 * square(across * across)) + 0.2 * gloom_colour, gap);
        return;
    }
    for (int i = 0; i < 4; i++) {
        float size = 0.36 - 0.07 * i;
        vec2 q = turned(turned(p, 2.3 * i) - vec2(0.0, i == 0 ? 0.0 : 0.62), 6.0 * luck(i)) / size;
        float gap = max(abs(q.x) * 1.5, abs(q.y) + 0.7 * abs(q.x)) - 1.0;
        float facet = gap < -0.45 ? 0.55 : 0.5 + 0.3 * sign(q.x) + 0.18 * sign(q.y);
        float twinkle = square(square(saturate(sin(0.9 * time + 40.0 * luck(i + 4.0)))));
        lay(0.15 * gloom_colour, (gap - 0.2) * size);
        lay((tint.rgb + 0.3 * twinkle) * facet * (0.16 + 0.2 * light + 0.6 * twinkle), 0.7 * gap * size);
    }
}
