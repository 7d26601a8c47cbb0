// What drifts in the air. It is lit, and gives no light. state: the cave's Plant, whose litter it is; how plain it is.
void paint(vec2 p) {
    int species = int(state.x + 0.5);
    float range = length(p), gap;
    vec2 q = turned(p, 0.8 * time + 40.0 * SEED);
    q.x /= 0.6 + 0.35 * sin(2.0 * time + 30.0 * SEED);
    if (species == 0) gap = abs(q.x) - 0.45 * (1.0 - q.y * q.y);  // a leaf
    else if (species == 1) gap = abs(range - 0.7) - 0.08;  // a bubble
    else if (species == 2) gap = limb(p, vec2(-0.9, 0.05), vec2(0.8, 0.0), 0.0, 0.1);  // blown sand
    else if (species == 3) gap = range - 0.42 - 0.2 * cos(6.0 * atan(p.y, p.x + 1e-6) + time);  // snow
    else if (species == 4) gap = min(limb(p, vec2(0.0, -0.8), vec2(0.0, 0.3), 0.08, 0.03), max(range - 0.7, 0.3 - p.y));  // a spore
    else gap = max(length(q * vec2(1.2, 1.0)) - 0.85, q.y - 0.6 - abs(q.x));  // a petal
    lay(tint.rgb * (0.4 + 0.4 * light), gap);
    laid *= state.y;
}
