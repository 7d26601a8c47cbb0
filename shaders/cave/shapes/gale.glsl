// A headwind, in metres, blowing downward. state.x: half its length. tint.r: its strength.
void paint(vec2 p) {
    float lane = 34.0 * p.x + 0.7 * sin(9.0 * p.y + 3.0 * time), own = chance(vec2(lane, 5.0));
    float streak = square(fract(-1.9 * p.y - (3.2 + 1.5 * own) * time + 7.0 * own)) * inside(abs(fract(lane) - 0.5) - 0.14, 0.25);
    float band = smoothstep(-state.x - 0.3, -state.x + 0.05, p.y)
        * (1.0 - smoothstep(state.x - 0.02, state.x + 0.1, p.y));
    shine = vec3(0.75, 0.9, 1.0) * tint.r * (band * (0.13 * band + 0.6 * streak) * saturate(12.0 * (state.y - abs(p.x))));
}
