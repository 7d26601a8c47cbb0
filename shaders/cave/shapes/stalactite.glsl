// state: its length; its radius at the root; 1 if it is cracked. tint: the tip's glint; the alarm; 1 while it falls.
void paint(vec2 p) {
    float along = p.y / state.x, left = saturate(1.0 - along);
    float ribs = sin(75.0 * p.y + 2.0 * sin(31.0 * p.y + 20.0 * SEED));
    float flare = (1.0 - tint.b) * 0.55 * square(saturate(1.0 - (p.y + 0.02) / 0.09));
    float wide = state.y * (left * (1.08 + 0.06 * ribs) + flare);
    wide -= 0.45 * max(-p.y - 0.01, 0.0);  // On a slope, its root curves back into the rock.
    float across = p.x / max(wide, 1e-3);
    vec3 normal = ball(vec2(0.92 * across, 0.16 * ribs));
    vec3 stone = mix(mix(0.5 * rock_colour, vec3(1.0, 0.88, 0.72), smoothstep(-0.2, 0.1, along)), vec3(0.9, 0.06, 0.03), smoothstep(0.22, 0.6, along + 0.05 * ribs));
    stone *= 0.9 + 0.1 * sin(7.0 * across + 30.0 * SEED);
    vec3 seen = 1.15 * wet(stone, normal) + vec3(1.0, 0.1, 0.04) * (smoothstep(0.25, 0.8, along) * (0.8 + 1.6 * max(tint.r, tint.g)));

    float fault = p.y - 0.04 - 0.03 * abs(fract(22.0 * p.x + SEED) - 0.5) - 0.2 * p.x;
    float crack = state.z * (1.0 - tint.b) * inside(abs(fault) - 0.007, PIXEL);
    seen = mix(seen, vec3(1.0, 0.25, 0.05) * (0.25 + 0.12 * sin(4.0 * time) + 3.0 * tint.g), crack);
    seen += 0.25 * stone + vec3(1.5, 1.1, 0.6) * (smoothstep(0.82, 1.0, along) + 0.5 * inside(abs(across + 0.4) - 0.1, 0.2));
    seen *= 0.3 + 0.7 * smoothstep(-0.1, 0.04, p.y);
    float gap = max(max(abs(p.x) - wide, p.y - state.x), tint.b > 0.5 ? -fault - 0.04 : -1.0);
    lay(vec3(0.02, 0.0, 0.0), gap - 0.007);
    lay(seen, gap);
}
