// Three glowing toadstools, which nod as the balloon passes.
void paint(vec2 p) {
    float flip = luck(9.0) < 0.5 ? -1.0 : 1.0;
    for (int i = 0; i < 3; i++) {
        float side = flip * (i == 0 ? -0.1 : i == 1 ? 1.0 : -1.0);
        float tall = (0.74 - 0.21 * i) * (0.85 + 0.2 * luck(i)), wide = 0.14 + 0.36 * tall;
        float lean = 0.3 * side + 0.03 * sin(1.3 * time + 9.0 * luck(i)) + 0.14 * stirred.x;
        float rise = saturate(p.y / tall);
        float off = p.x - 0.17 * side - lean * rise * rise, girth = wide * (0.24 - 0.1 * rise);
        vec2 cap = turned(p - vec2(0.17 * side + lean, tall), 0.9 * lean) / wide;
        float pulse = 0.9 + 0.15 * sin(1.7 * time + 20.0 * luck(i));
        lay((tint.rgb + 0.35) * (1.1 + 0.3 * sin(26.0 * cap.x)) * pulse, (length(cap * vec2(1.05, 4.5)) - 1.0) * wide / 3.0);
        vec3 stalk = matte(vec3(0.6, 0.55, 0.5), ball(vec2(off / girth, 0.0))) + 0.7 * tint.rgb * rise * rise;
        lay(stalk, max(abs(off) - girth, p.y - tall));
        vec2 dome = cap * vec2(1.0, 1.25);
        vec3 normal = ball(dome);
        vec2 spots = dome / (0.55 + 0.45 * normal.z) * 2.1 + 7.0 * luck(i);
        spots.x += 0.5 * floor(spots.y);
        float spot = inside(length(fract(spots) - 0.5) - 0.12 - 0.14 * chance(spots), 2.5 * PIXEL / wide);
        vec3 skin = tint.rgb * (0.85 - 0.6 * dome.y) * pulse + wet(0.25 * tint.rgb, normal) * 0.6;
        lay(mix(skin, tint.rgb + 0.9, spot), wide * max(0.9 * (length(dome) - 1.0), 0.1 * (1.0 - cap.x * cap.x) - cap.y));
    }
    recede(p);
}
