// In metres, from its foot. state: half its width; its height; how far it is pressed; above 0 while it is on.
#include "cave/brass.glsl"

void paint(vec2 p) {
    float face = state.y - 0.035 * state.z, on = step(1e-3, state.w);
    metal(STEEL, ball(vec2(p.x / 0.022, 0.0)), rounded_box(p - vec2(0.0, 0.5 * face - 0.01), vec2(0.016, 0.5 * face - 0.01), 0.0));
    float turns = 3.0 * p.y / max(face - 0.03, 0.01);
    float coil = abs(fract(turns + 5.0 * p.x) - 0.5) * (face - 0.03) / 3.0 - 0.0035;
    lay(matte(3.0 * STEEL, ball(vec2(p.x / 0.035, 0.0))) + 0.5 * STEEL, max(coil, box_distance(p - vec2(0.0, 0.5 * face - 0.015), vec2(0.028, 0.5 * face - 0.015))));
    metal(BRASS, ball(vec2(0.8 * p.x / state.x, 0.0)), rounded_box(p + vec2(0.0, 0.008), vec2(state.x + 0.012, 0.02), 0.008));
    vec2 cap = p - vec2(0.0, face - 0.019);
    float beckoning = mix(0.75 + 0.25 * sin(4.0 * time), 1.3, on);
    float gap = rounded_box(cap, vec2(state.x, 0.019), cap.y > 0.0 ? 0.018 : 0.004);
    lay(OUTLINE, gap - 0.005);
    lay(0.5 * wet(tint.rgb, ball(cap / vec2(1.2 * state.x, 0.03))) + beckoning * tint.rgb, gap);
    shine = sqrt(tint.rgb) * (0.3 * beckoning * square(saturate(1.0 - max(gap, 0.0) / 0.06)) * step(0.0, gap));
}
