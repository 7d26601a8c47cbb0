// The pad before a headwind, in metres, with its skin facing up. state.x: half its width.
void paint(vec2 p) {
    vec2 q = p / vec2(state.x, 0.032);
    float shell = max(abs(p.x) - state.x * (1.0 + 0.5 * p.y), max(p.y + 0.02, -p.y - 0.11 - 0.03 * sqrt(saturate(1.0 - q.x * q.x))));
    float cords = inside(abs(abs(fract(2.5 * q.x) - 0.5) * 2.0 + 11.0 * p.y + 0.35) - 0.13, 0.12);
    lay(vec3(0.01), shell - 0.007);
    lay(matte(mix(vec3(0.06, 0.3, 0.9), vec3(1.0, 0.85, 0.45), cords), ball(vec2(0.85 * q.x, 0.0))) + vec3(0.01, 0.05, 0.15), shell);
    q.y += 0.75;
    lay(vec3(1.1, 0.7, 0.15), 0.03 * (length(q) - 1.08));
    float ring = 0.5 + 0.5 * sin(9.0 * length(q) - 5.0 * time);
    lay(vec3(1.0, 0.93, 0.75) * (0.75 + 0.35 * ring), 0.03 * (length(q) - 0.86));
}
