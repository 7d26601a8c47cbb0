// A chimney of sinter and its plume. state: how far it blows; 1 while it fills the balloon.
void paint(vec2 p) {
    float rise = saturate((p.y - 0.09) / (state.x - 0.09)), wide = 0.045 + 0.13 * sqrt(rise);
    float across = (p.x + 0.025 * rise * sin(9.0 * p.y - 3.0 * time)) / wide;
    float wisps = noise(vec2(2.6 * across + 40.0 * SEED, 5.0 * p.y - 3.4 * time));
    float plume = square(saturate(1.0 - across * across)) * square(1.0 - rise) * smoothstep(0.08, 0.11, p.y);
    wash(vec3(0.0, 0.22, 0.1), 0.8 * backlit * plume);  // Against bright air, light alone would not show.
    shine = sqrt(tint.rgb) * (plume * (0.22 + 0.7 * wisps * wisps) * (1.0 + 0.7 * state.y));
    for (int i = 0; i < 4; i++) {
        float age = fract((0.4 + 0.2 * luck(i)) * time + 0.25 * i);
        vec2 bubble = vec2(age * (0.2 * luck(i + 4.0) - 0.1 + 0.03 * sin(9.0 * age + i)), 0.1 + age * (state.x - 0.14));
        float gap = distance(p, bubble) - 0.007 - 0.016 * age;
        shine += sqrt(tint.rgb + 0.2) * ((1.0 - age) * inside(gap, PIXEL) * (0.2 + 0.7 * inside(-gap - 0.004, PIXEL)));
    }
    for (int tier = 0; tier < 3; tier++) {
        float top = 0.105 - 0.042 * tier, girth = 0.052 + 0.03 * tier;
        float below = top - p.y - 0.012 * (1.0 - square(p.x / girth)) + 0.003 * sin(90.0 * p.x + 3.0 * tier);
        girth += 0.28 * below - 5.0 * square(max(-p.y - 0.02, 0.0));
        vec3 normal = ball(vec2(0.9 * p.x / girth, 0.7 * saturate(1.0 - below / 0.02)));
        vec3 stone = matte(mix(seam_colour, vec3(0.3, 0.42, 0.38), 0.6), normal) * (1.0 - 0.7 * saturate(below / 0.05));
        lay(stone + tint.rgb * (0.6 - 0.2 * tier) * exp(-170.0 * max(below, 0.0)), max(abs(p.x) - girth, -below));
    }
    lay(1.7 * tint.rgb + 0.3, (length((p - vec2(0.0, 0.103)) / vec2(0.047, 0.011)) - 1.0) * 0.012);
}
