// A firefly that has been gathered: small, amber and all wings, with no ring. In its wings' lengths.
void paint(vec2 p) {
    p = turned(p, 0.4 * sin(2.3 * time + 20.0 * SEED));
    vec2 side = vec2(abs(p.x) / (0.75 + 0.25 * sin(19.0 * time + 30.0 * SEED)), p.y);
    float wings = min(limb(side, vec2(0.0), vec2(0.58, 0.36), 0.03, 0.26), limb(side, vec2(0.0), vec2(0.4, -0.38), 0.03, 0.18));
    lay(vec3(0.2, 0.05, 0.01), wings - 0.07);
    lay(tint.rgb * (1.0 + 0.6 * length(side)), wings);
    lay(vec3(2.0, 1.7, 1.0), limb(p, vec2(0.0, 0.2), vec2(0.0, -0.4), 0.08, 0.12));
}
