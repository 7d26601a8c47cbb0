// Beams that wheel round a light. state: the radius at which they begin; 0..1 for a spreading ring, or negative.
// It covers many pixels, so it does without sines.

// Like a sine, from 0 to 1, of period 1.
float swell(float x) { return smoothstep(0.0, 1.0, abs(2.0 * fract(x) - 1.0)); }

void paint(vec2 p) {
    float range = length(p), fade = saturate(1.0 - range);
    float around = 0.25 * (p.y < 0.0 ? -1.0 : 1.0) * (1.0 - p.x / (abs(p.x) + abs(p.y) + 1e-6));  // roughly, in turns
    float beams = 0.6 * swell(9.0 * around + 0.07 * time) + 0.5 * swell(14.0 * around - 0.1 * time) - 0.1;
    float lit = fade * fade * (0.3 + 0.9 * beams * beams) * saturate(2.0 * range / state.x - 1.0);
    float behind = 1.0 - square(square(1.0 - state.y)) - range;
    float ring = saturate(behind / PIXEL) * (0.45 * square(saturate(1.0 - 6.0 * behind)) + 0.6 * saturate(1.0 - 70.0 * behind));
    shine = sqrt(tint.rgb) * lit + vec3(1.0, 0.85, 0.55) * (ring * step(0.0, state.y) * saturate(1.6 * fade));
}
