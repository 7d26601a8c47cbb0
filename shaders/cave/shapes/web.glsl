// An orb web across the way, seen at a slant, in metres. state: half its span; its stretch; how torn it is, 0..1.
void paint(vec2 p) {
    float across = p.x / state.x;
    vec2 q = vec2(across, (p.y - state.y * saturate(1.0 - abs(across)) - 0.004 * sin(2.0 * time)) / 0.11);
    float range = length(q), turn = atan(q.y, q.x + 1e-6) / (2.0 * PI) * 12.0, sag = fract(turn) - 0.5;
    float spiral = 5.5 * range * (1.0 + 0.28 * (0.25 - sag * sag)), fine = PIXEL / 0.11;
    float rings = inside(abs(fract(spiral) - 0.5) / 5.5 - 0.25 * fine, fine) * step(spiral, 5.8);
    float spokes = inside((0.5 - abs(sag)) * 0.52 * range - 0.25 * fine, fine) * step(range, 1.3);
    float left = smoothstep(-0.05, 0.05, abs(across) - 0.8 * state.z + 0.15 * sin(9.0 * q.y) * state.z + 0.1 * (1.0 - state.z));
    float dew = square(square(saturate(sin(2.0 * time + 5.0 * floor(turn) + 3.0 * floor(spiral)))));
    laid = vec4(vec3(0.8, 0.9, 1.0) * (1.0 + dew), 1.0) * (left * (0.85 * max(rings, spokes) + 0.1 * step(range, 1.0)));
}
