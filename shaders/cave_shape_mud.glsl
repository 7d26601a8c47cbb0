// A simmering pool, or one of its bubbles. state: 1 for a bubble; how far it has burst.
const vec3 MUD = vec3(0.36, 0.15, 0.035);

void paint(vec2 p) {
    if (state.x > 0.5) {
        p *= 1.0 + 0.06 * sin(7.0 * time + 30.0 * SEED) * vec2(1.0, -1.0);
        vec3 normal = ball(p);
        float marbling = sin(6.0 * p.y + 2.0 * sin(4.0 * p.x + 2.0 * time) + 3.0 * time);
        vec3 film = wet(MUD * (1.25 + 0.2 * marbling), normal) + MUD * (0.12 + 0.9 * square(1.0 - normal.z));
        lay(film, max(length(p) - 1.0, 1.6 * state.y - 0.3 - length(p)));
        laid *= 1.0 - 0.2 * normal.z;
        return;
    }
    for (int i = 0; i < 3; i++) {
        float age = fract(0.55 * time + luck(i)), size = 0.36 * sqrt(age) * step(age, 0.93) + 1e-3;
        vec2 blister = (p - vec2(0.85 * (i - 1), 0.22 + 0.1 * age)) / size;
        lay(wet(1.3 * MUD, ball(blister)), (length(blister) - 1.0) * size);
    }
    float top = 0.34 - 0.13 * p.x * p.x + 0.035 * sin(5.0 * p.x + 2.5 * time);
    float bottom = -0.42 - 0.5 * square(0.5 + 0.5 * sin(5.5 * p.x + 30.0 * SEED)) + 0.1 * p.x * p.x;
    float depth = (2.0 * p.y - top - bottom) / max(top - bottom, 0.05);
    float gap = max(max(p.y - top, 0.6 * (bottom - p.y)), abs(p.x) - 2.0);
    lay(wet(MUD * (0.9 + 0.3 * depth), ball(vec2(0.5 * p.x + 0.25 * sin(5.5 * p.x), 0.9 * depth))) + 0.08 * MUD, gap);
}
