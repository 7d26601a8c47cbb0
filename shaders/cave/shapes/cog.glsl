// In metres, from its hub. SEED: its angle. state: its radius; its teeth; how far it is wound, 0..1; above 0 once it is.
#include "cave/brass.glsl"

void paint(vec2 p) {
    float pitch = 2.0 * PI / state.y, around = atan(p.y, p.x + 1e-6), out_ = length(p);
    vec2 tooth = turned(p, -SEED - pitch * floor((around - SEED) / pitch + 0.5));
    float wheel = 0.56 * state.x;
    metal(BRASS, ball(turned(vec2(0.0, tooth.y / 0.03), around)), rounded_box(tooth, vec2(state.x, 0.0175), 0.008));
    vec2 hole = vec2(tooth.x, abs(tooth.y)) - turned(vec2(0.76 * wheel, 0.0), 0.5 * pitch);
    metal(BRASS, ball(p / (1.5 * wheel)), max(out_ - wheel, 0.12 * wheel - length(hole)));
    // A ring on its hub fills clockwise as it is wound.
    float wound = step(fract(0.25 - around / (2.0 * PI)), state.z - 1e-3);
    lay(OUTLINE, out_ - 0.54 * wheel);
    lay(mix(0.25 * STEEL, vec3(0.15, 1.3, 0.7), wound), abs(out_ - 0.39 * wheel) - 0.1 * wheel);
    metal(2.0 * STEEL, ball(p / (0.25 * wheel)), out_ - 0.2 * wheel);
}
