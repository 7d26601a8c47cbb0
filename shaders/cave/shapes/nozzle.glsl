// A geyser, in metres, pointing up. state: half its width and length; its pressure, 0..1; 1 while it has its lid.
const vec3 BRASS = vec3(0.85, 0.5, 0.13);

void paint(vec2 p) {
    float pressure = state.z, across = abs(p.x) - state.x;
    p.y += 0.004 * pressure * sin(70.0 * time);
    float funnel = state.x + 0.9 * max(-p.y - state.y, 0.0), streaming = (1.0 - pressure) * saturate(3.0 * (0.6 + p.y));
    float steam = noise(vec2(7.0 * p.x / funnel, 4.0 * p.y - 5.0 * time)) * saturate(3.0 - 3.0 * abs(p.x) / funnel);
    shine = sqrt(tint.rgb + 0.3) * (0.42 * steam * steam * streaming * saturate(8.0 * (0.42 - p.y)));
    shine += vec3(1.0, 0.7, 0.3) * (pressure * square(saturate(1.0 - length(p + vec2(0.0, 0.2)) / 0.3)));

    float lid = max(abs(p.x) - state.x - 0.02, abs(p.y - state.y - 0.035) - 0.035) + 1.0 - state.w;
    float cracks = inside(abs(fract(9.0 * p.x + 0.3 * sin(90.0 * p.y)) - 0.5) - 0.05, 0.08);
    lay(vec3(0.01), lid - 0.006);
    lay(mix(matte(vec3(0.55), ball(vec2(0.0, (p.y - state.y) / 0.04 - 0.9))), mix(tint.rgb, vec3(3.0, 1.6, 0.3), pressure), cracks), lid);

    float hoop = inside(abs(abs(p.y) - 0.17) - 0.028, PIXEL), thick = 0.026 + 0.012 * hoop;
    float wall = max(abs(across - thick) - thick, abs(p.y) - state.y - 0.02);
    lay(vec3(0.01), wall - 0.007);
    lay(wet(BRASS * (0.8 + 0.4 * hoop), ball(vec2(sign(p.x) * (across / thick - 1.0) * 0.85, 0.0))) + 0.15 * BRASS, wall);
    float chevron = abs(fract(11.0 * (p.y + abs(across - 0.026)) - 1.5 * time) - 0.5) - 0.17;
    lay(1.4 * tint.rgb, max(chevron / 11.0, max(abs(across - 0.026) - 0.016, abs(p.y) - 0.125)));

    vec2 dial = p - vec2(state.x + 0.125, 0.0);
    lay(matte(BRASS, ball(dial / 0.07)) + 0.1 * BRASS, length(dial) - 0.066);
    lay(mix(vec3(0.85, 0.8, 0.65), vec3(1.5, 0.2, 0.05), step(0.015, dial.x) * step(0.028, length(dial))), length(dial) - 0.052);
    lay(vec3(0.02), limb(dial, vec2(0.0), turned(vec2(0.0, 0.044), 2.0 - 3.9 * pressure), 0.008, 0.003));
}
