// A simmering pool, or one of its bubbles. state: 1 for a bubble; how far it has burst.
const vec3 MUD = vec3(0.25, 0.105, 0.028);

void bubble(vec2 p) {
    p *= 1.0 + 0.06 * sin(7.0 * time + 30.0 * SEED) * vec2(1.0, -1.0);
    float lumps = 0.035 * sin(5.0 * p.x + 4.0 * time) * sin(4.0 * p.y - 3.0 * time + 9.0 * SEED);
    float gap = max(length(p) - 1.0 + 2.0 * lumps, 1.6 * state.y - 0.3 - length(p));
    vec3 normal = ball(p);
    float runs = smoothstep(-0.08, 0.08, -0.15 + 0.16 * sin(6.0 * p.x + 2.0 * time) + 0.3 * p.x * p.x - p.y);
    lay(0.15 * MUD, gap - 0.07);
    lay(wet(MUD * (1.6 - 0.9 * runs), normal) + MUD * (0.2 + 1.3 * square(1.0 - normal.z)), gap);
}

void pool(vec2 p) {
    float top = 0.24 - 0.11 * p.x * p.x + 0.035 * sin(5.0 * p.x + 2.5 * time);
    for (int i = 0; i < 3; i++) {
        float age = fract(0.55 * time + luck(i)), size = 0.42 * sqrt(age) * step(age, 0.93) + 1e-3;
        vec2 blister = (p - vec2(0.95 * (i - 1), 0.16 + 0.1 * age)) / size;
        lay(wet(1.5 * MUD, ball(blister)) + 0.2 * MUD, (length(blister) - 1.0) * size);
    }
    float basin = length((p - vec2(0.0, 0.2)) / vec2(1.85, 1.15 + 0.08 * sin(3.0 * p.x + 30.0 * SEED))) - 1.0;
    lay(0.06 * MUD, max(p.y - top + 0.05, basin - 0.07));
    float depth = top - p.y, froth = inside(depth - 0.2 - 0.05 * sin(7.0 * p.x - 1.5 * time), 2.0 * PIXEL);
    float swirl = 0.12 * sin(9.0 * depth + 1.5 * sin(2.5 * p.x + time));
    lay(MUD * (0.3 + 0.7 * light) * (0.85 - 0.5 * depth + swirl + 0.7 * froth), max(-depth, basin));
}

void paint(vec2 p) {
    if (state.x > 0.5) bubble(p); else pool(p);
}
