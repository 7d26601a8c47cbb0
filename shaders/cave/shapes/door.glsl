// In metres, from where it draws back into the rock. state: half its thickness; its length; how far it has gone; its charge.
#include "cave/brass.glsl"

void paint(vec2 p) {
    const vec3 OAK = vec3(0.5, 0.24, 0.08);
    vec2 q = vec2(p.x, p.y + state.y * (state.z - 0.5));
    float slab = max(rounded_box(q, vec2(state.x, 0.5 * state.y), 0.008), -p.y - 0.01);
    float band = inside(abs(fract(6.0 * q.y) - 0.5) - 0.1, 0.04), grain = 0.8 + 0.3 * noise(vec2(130.0, 8.0) * q);
    lay(OUTLINE, slab - 0.006);
    vec3 colour = mix(OAK * grain, STEEL, band);
    lay(matte(colour, ball(vec2(0.7 * p.x / state.x, 0.0))) + 0.25 * colour, slab);
    metal(BRASS, ball(q / 0.05), max(length(q) - 0.029, slab));
    lay(tint.rgb * (0.5 + state.w), max(length(q) - 0.018, slab));
}
