// One that can be gathered: a beetle with a lime lamp, in a ring. Nothing else has that colour or a ring. In its radii.
const vec3 INK = vec3(0.012, 0.016, 0.008);

void paint(vec2 p) {
    float range = length(p), beat = 0.5 + 0.5 * sin(4.0 * time + 40.0 * SEED), ring = range - 0.78 - 0.04 * beat;
    wash(vec3(0.01, 0.035, 0.012), 0.5 * inside(ring, PIXEL));
    lay(INK, abs(ring) - 0.065);
    lay(1.3 * tint.rgb, abs(ring) - 0.036);
    p = turned(p, 0.25 * sin(1.7 * time + 20.0 * SEED));
    vec2 side = vec2(abs(p.x), p.y);
    vec2 wing = turned(side - vec2(0.05, 0.15), 1.45 + 0.3 * sin(30.0 * time + 9.0 * SEED)) - vec2(0.0, 0.28);
    float wings = 0.5 * (length(wing * vec2(2.1, 1.0)) - 0.3), lamp = length((p + vec2(0.0, 0.2)) * vec2(1.2, 1.0)) - 0.34;
    lay(vec3(0.75, 0.9, 0.85), wings);
    lay(0.7 * tint.rgb, limb(side, vec2(0.04, 0.4), vec2(0.19, 0.6), 0.016, 0.028));
    lay(INK, lamp - 0.05);
    lay(tint.rgb * (1.1 + 0.9 * beat) * (1.0 - 0.5 * inside(abs(fract(5.0 * p.y + p.x * p.x * 4.0) - 0.5) - 0.08, 0.15)) - 1.2 * lamp, lamp);
    lay(vec3(0.16, 0.07, 0.02), min(length(p - vec2(0.0, 0.14)) - 0.15, length(p - vec2(0.0, 0.32)) - 0.14));
    lay(vec3(1.2), distance(side, vec2(0.07, 0.34)) - 0.042);
    shine = sqrt(tint.rgb) * (0.2 + 0.15 * beat) * square(saturate(1.0 - range));
}
