// In radii of its glow.
void paint(vec2 p) {
    float beat = 0.8 + 0.2 * sin(5.0 * time + 40.0 * SEED), flap = 0.5 + 0.35 * sin(38.0 * time + 9.0 * SEED);
    shine = sqrt(tint.rgb) * (0.85 * beat * square(saturate(1.0 - length(p))) * saturate(1.0 - length(p)));
    vec2 wing = turned(vec2(abs(p.x), p.y - 0.14), 0.6 + flap) - vec2(0.0, 0.15);
    shine += 0.4 * inside(length(wing * vec2(2.0, 1.0)) - 0.15, 2.0 * PIXEL);
    lay(vec3(0.12, 0.07, 0.03), distance(p, vec2(0.0, 0.15)) - 0.085);
    lay(2.2 * beat * tint.rgb + 0.25, length(p * vec2(1.15, 0.95)) - 0.125);
}
