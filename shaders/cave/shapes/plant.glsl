// What grows in this cave and no other. state.x: its Plant, as in balloon_app/cave_game/draw/themes.py.
vec3 leafy(vec3 colour, float lightness) { return colour * (0.25 + 0.75 * light) * lightness; }

void fern(vec2 p) {
    for (int i = 0; i < 5; i++) {
        float side = i == 4 ? 0.2 : (i % 2 == 0 ? -1.0 : 1.0) * (i < 2 ? 1.7 : 0.8), tall = 0.7 + 0.3 * luck(i);
        vec2 q = turned(p, 0.3 * side);
        float rise = q.y / tall, off = abs(q.x - 0.22 * side * rise * rise);
        float blade = 0.4 * rise * (1.0 - rise) * (0.35 + 0.65 * fract(9.0 * (rise - 1.1 * off))) + 0.006;
        lay(leafy(tint.rgb, 0.2 + 0.09 * i + 0.45 * rise), max(off - blade, abs(rise - 0.5) - 0.5));
    }
}

void coral(vec2 p) {
    float gap = 9.0;
    for (int i = 0; i < 4; i++) {
        vec2 fork = vec2(0.17 * (i - 1.5), 0.26 + 0.2 * luck(i));
        gap = min(gap, limb(p, vec2(0.0, -0.1), fork, 0.07, 0.048));
        for (int side = -1; side < 2; side += 2) {
            vec2 tip = 1.5 * fork + vec2(0.11 * side, 0.08 + 0.2 * luck(i + 3.0 * side));
            gap = min(gap, limb(p, fork, tip, 0.045, 0.04));
        }
    }
    lay(leafy(tint.rgb + 0.35 * square(saturate(p.y)), 0.35 + 0.7 * p.y - 7.0 * gap), gap);
}

void palm(vec2 p) {
    float tall = 0.55 + 0.2 * luck(0.0), lean = 0.4 * (luck(1.0) - 0.5), rise = saturate(p.y / tall);
    float bark = fract(16.0 * p.y);
    lay(leafy(vec3(0.3, 0.16, 0.07), 0.5 + 0.5 * bark), max(abs(p.x - lean * rise * rise) - 0.045 + 0.018 * rise - 0.012 * bark, p.y - tall));
    vec2 crown = p - vec2(lean, tall);
    float side = crown.x < 0.0 ? -1.0 : 1.0;
    for (int i = 0; i < 3; i++) {
        float along = abs(crown.x) / (0.5 - 0.1 * i + 0.05 * luck(side + 4.0));
        float off = crown.y - along * (0.12 + 0.27 * i - (0.36 + 0.04 * i) * along);
        float blade = 0.27 * along * (1.0 - along) * (off > 0.0 ? 0.5 : 0.7 + 0.6 * fract(7.0 * along + 6.0 * off));
        lay(leafy(tint.rgb, 0.4 + 0.18 * i + 3.0 * off), max(abs(off) - blade - 0.012, 0.4 * (along - 1.0)));
    }
}

void fir(vec2 p) {
    lay(leafy(vec3(0.1, 0.07, 0.07), 1.0), max(abs(p.x) - 0.04, p.y - 0.4));
    for (int i = 0; i < 4; i++) {
        float top = 0.48 + 0.18 * i, below = top - p.y, hem = 0.38 - 0.045 * i + 0.02 * sin(45.0 * p.x + i);
        float gap = max(0.7 * (abs(p.x) - below * (0.95 - 0.08 * i)), below - hem);
        float snow = inside(hem - below - 0.085 - 0.025 * sin(23.0 * p.x + 9.0 * SEED), 1.5 * PIXEL);
        lay(leafy(mix(tint.rgb, moss_colour, snow), 0.75 - 0.7 * p.x), gap);
    }
}

void glowbells(vec2 p) {
    for (int i = 0; i < 3; i++) {
        float side = float(i - 1), tall = 0.85 - 0.25 * abs(side) - 0.2 * luck(i), rise = saturate(p.y / tall);
        float bend = 0.36 * side + 0.12 * (luck(i + 3.0) - 0.5), beat = 0.8 + 0.3 * sin(1.6 * time + 30.0 * luck(i));
        lay(leafy(0.2 * tint.rgb + 0.03, 1.0), max(abs(p.x - bend * rise * rise - 0.03 * sin(9.0 * rise)) - 0.016, p.y - tall));
        vec2 pod = (p - vec2(bend, tall)) / vec2(0.1, 0.13);
        lay(tint.rgb * beat * (1.0 - 0.55 * dot(pod, pod) + 0.12 * sin(9.0 * pod.x)), 0.1 * (length(pod) - 1.0));
        shine += sqrt(tint.rgb) * (0.2 * beat * square(saturate(1.0 - length(pod) / 2.6)) * (1.0 - fog.a));
    }
}

void blossom(vec2 p) {
    float lean = 0.3 * (luck(7.0) - 0.5);
    vec2 fork = vec2(lean, 0.3);
    float wood = limb(p, vec2(0.0, -0.1), fork, 0.06, 0.04);
    for (int side = -1; side < 2; side += 2) wood = min(wood, limb(p, fork, fork + vec2(0.27 * side, 0.26), 0.035, 0.015));
    lay(leafy(vec3(0.11, 0.055, 0.05), 1.0), wood);
    for (int i = 0; i < 6; i++) {
        float across = i < 3 ? 0.22 * (i - 1) : 0.34 * (i - 4);
        vec2 puff = p - vec2(lean + across, (i < 3 ? 0.8 : 0.62) - 0.2 * abs(across) + 0.06 * luck(i));
        float frill = 0.014 * sin(48.0 * p.x + i) * sin(52.0 * p.y);
        lay(leafy(tint.rgb + 0.25 * saturate(6.0 * puff.y), 0.75 + 2.0 * puff.y + 8.0 * frill), length(puff * vec2(0.85, 1.2)) - 0.17 + frill);
    }
}

void paint(vec2 p) {
    int species = int(state.x + 0.5);
    p.x -= square(max(p.y, 0.0)) * (0.04 * sin(1.2 * time + 20.0 * SEED) + 0.15 * stirred.x);
    if (species == 0) fern(p);
    else if (species == 1) coral(p);
    else if (species == 2) palm(p);
    else if (species == 3) fir(p);
    else if (species == 4) glowbells(p);
    else blossom(p);
    recede(p);
}
