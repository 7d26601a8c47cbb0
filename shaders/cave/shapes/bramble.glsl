// A thicket across the way, in metres. state: half its span; how far it has shrunk back to the rock, 0..1.
void paint(vec2 p) {
    float parted = state.y * state.x - abs(p.x) - 0.02;
    for (int i = 0; i < 7; i++) {
        float phase = (13.0 + 9.0 * luck(i)) * p.x + 40.0 * luck(i + 8.0) + 0.25 * sin(1.5 * time + i);
        float off = p.y - 0.02 * (i * 3 % 7 - 3) - 0.05 * sin(phase), girth = 0.013 + 0.001 * i;
        float thorn = 0.03 * saturate(1.0 - 7.0 * abs(fract(13.0 * p.x + luck(i) + 0.5 * step(0.0, off)) - 0.5));
        float gap = max(0.8 * (abs(off) - girth - thorn), parted + 0.1 * state.y * luck(i));
        vec3 bark = matte(vec3(0.3, 0.1, 0.34) * (0.4 + 0.13 * i), ball(vec2(0.0, 0.9 * off / girth))) + vec3(0.03, 0.01, 0.05);
        lay(vec3(0.004), gap - 0.004);
        lay(abs(off) > girth ? vec3(0.85, 0.75, 0.95) : bark, gap);
    }
    for (int i = 0; i < 4; i++) {
        vec2 bud = p - vec2((0.13 * (i - 1.5)) * (1.0 + 3.0 * state.y), 0.14 * (luck(i + 20.0) - 0.5));
        lay(vec3(1.3, 0.85, 0.2) * (0.7 + 0.4 * sin(2.0 * time + i)), length(bud) - 0.016 * (1.0 - state.y) + 0.002);
    }
}
