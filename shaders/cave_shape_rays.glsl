// Beams that wheel round a light. state: the radius at which they begin; 0..1 for a spreading ring, or negative.
void paint(vec2 p) {
    float range = length(p) + 1e-4, fade = saturate(1.0 - range), around = atan(p.y, p.x + 1e-6);
    float beams = 0.45 + 0.3 * sin(9.0 * around + 0.45 * time) + 0.25 * sin(14.0 * around - 0.6 * time + 1.0);
    float lit = fade * fade * (0.3 + 0.9 * beams * beams) * mix(0.25, 1.0, smoothstep(0.5 * state.x, state.x, range));
    float behind = 1.0 - square(square(1.0 - state.y)) - range;
    float ring = saturate(behind / PIXEL) * (0.45 * exp(-16.0 * abs(behind)) + 0.6 * exp(-110.0 * abs(behind)));
    shine = sqrt(tint.rgb) * lit + vec3(1.0, 0.85, 0.55) * (ring * step(0.0, state.y) * saturate(1.6 * fade));
}
