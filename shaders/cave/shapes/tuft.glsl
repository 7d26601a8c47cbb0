// Blades of grass, which bend from the balloon, and flower when a checkpoint lights.
void paint(vec2 p) {
    float sway = 0.1 * sin(1.5 * time + 20.0 * SEED) + 0.4 * stirred.x, rise = max(p.y, 0.0);
    for (int i = 0; i < 5; i++) {
        float side = float(i * 2 % 5 - 2), tall = 0.5 + 0.5 * luck(i) - 0.06 * abs(side);
        float off = p.x - 0.13 * side - (0.17 * side + sway) * rise * rise / tall;
        float gap = max(abs(off) - 0.085 * (1.0 - square(rise / tall)), p.y - tall);
        lay(moss_colour * light * (0.14 + 0.08 * i + 0.55 * rise), gap);
    }
    vec2 bud = p - vec2(0.6 * sway, 0.72);
    float open = stirred.y * step(luck(7.0), 0.6), range = length(bud) + 1e-4;
    vec2 way = bud / range;
    float petals = way.y * (5.0 - way.y * way.y * (20.0 - 16.0 * way.y * way.y));  // five to the turn
    lay(mix(vec3(2.2, 1.2, 0.15), vec3(1.5, 1.25, 0.9), saturate(14.0 * range - 0.8)), range - open * (0.24 + 0.05 * petals) + 0.05);
}
