// Set in the face of the rock. state.x: 0 for an ammonite, 1 for a scatter of gems, 2 a geode, 3 a fish, 4 a frond.
void fossil(float gap) {
    lay(vec3(0.0), gap - 0.035);
    laid *= 0.4;
    lay((0.3 * rock_colour + 0.06) * (0.25 + 0.5 * light), gap);
}

void geode(vec2 p) {
    float range = length(p * vec2(1.0, 1.35)) * (1.0 + 0.12 * sin(3.0 * atan(p.y, p.x + 1e-6) + 20.0 * SEED));
    float facets = chance(9.0 * turned(p, 0.7 + 1.5 * range)), twinkle = square(saturate(sin(time + 40.0 * facets)));
    lay(0.1 * gloom_colour, range - 0.9);
    lay(mix(0.2 * rock_colour, 0.25 * tint.rgb + 0.08, 0.5 + 0.5 * sin(34.0 * range)) * (0.3 + 0.4 * light), range - 0.82);
    lay(tint.rgb * (0.1 + 1.6 * range * range) * (0.25 + 0.4 * facets + 0.35 * twinkle), range - 0.56);
}

void paint(vec2 p) {
    if (state.x > 2.5) {
        p.y -= 0.5 * (luck(1.0) - 0.5) * p.x * p.x;
        float ribs = max(abs(fract(6.0 * (p.x + 0.6 * abs(p.y))) - 0.5) / 6.0 - (state.x > 3.5 ? 0.05 : 0.022), abs(p.x) - 0.75);
        float gap = min(max(ribs, abs(p.y) - 0.34 + 0.55 * square(p.x - 0.1)), limb(p, vec2(-0.85, 0.0), vec2(0.7, 0.0), 0.025, 0.03));
        float head = max(max(abs(p.y) - 0.6 * (1.02 - p.x), 0.55 - p.x), 0.05 - distance(p, vec2(0.72, 0.05)));
        float tail = max(abs(p.y) + 0.9 * (p.x + 0.68), -p.x - 0.88 - 0.5 * abs(p.y));
        fossil(state.x > 3.5 ? gap : min(gap, min(head, tail)));
        return;
    }
    if (state.x > 1.5) {
        geode(p);
        return;
    }
    if (state.x < 0.5) {
        const float GROWTH = 0.75;  // of the radius's logarithm, in each turn
        float range = length(p) + 1e-4, turn = atan(p.y, p.x + 1e-6) / (2.0 * PI) + 0.5;
        float whorl = log(range) / GROWTH - turn + 1.0, across = 2.0 * fract(whorl) - 1.0;
        float ribs = sin(2.0 * PI * 22.0 * turn + 1.5 * across) * saturate(range / PIXEL / 14.0 - 0.3);
        vec3 normal = ball((0.85 * across * p + 0.35 * ribs * vec2(-p.y, p.x)) / range);
        float gap = 0.5 * whorl * range;
        lay(vec3(0.0), gap - 0.05);
        laid *= 0.45;
        lay(matte(0.4 * rock_colour + 0.04, normal) * (1.0 - 0.8 * square(across * across)) + 0.2 * gloom_colour, gap);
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
