// In metres, from the middle of its pan. state: half its width; unused; its load, 0..1; above 0 while it is on.
#include "cave/brass.glsl"

void paint(vec2 p) {
    // Until it is loaded, a ring of dashes shows what belongs on it.
    vec2 hole = p - vec2(0.0, 0.075 + 0.008 * sin(3.0 * time));
    float dashes = step(0.0, sin(10.0 * atan(hole.y, hole.x + 1e-6) + 2.0 * time));
    lay(1.2 * tint.rgb, max(abs(length(hole) - 0.052) - 0.004, max(0.5 - dashes, state.z - 0.1)));

    vec2 dial = p + vec2(0.0, 0.075);
    metal(BRASS, ball(dial / 0.1), rounded_box(dial, vec2(0.07, 0.055), 0.025));
    float around = atan(dial.x, dial.y + 1e-6), marks = step(0.033, length(dial)) * step(0.6, cos(8.0 * around));
    lay(OUTLINE, length(dial) - 0.047);
    lay(mix(mix(vec3(1.0, 0.95, 0.8), tint.rgb, step(1e-3, state.w)), OUTLINE, marks), length(dial) - 0.043);
    lay(vec3(0.7, 0.03, 0.02), limb(dial, vec2(0.0), turned(vec2(0.0, 0.037), 1.2 - 2.4 * state.z), 0.006, 0.002));

    float across = p.x / state.x, lip = 0.045 * square(square(across));
    float pan = max(abs(p.y + 0.008 - lip) / (1.0 + 0.8 * lip / 0.045) - 0.009, abs(p.x) - state.x);
    metal(BRASS, ball(vec2(0.6 * across, 0.4)), pan);
}
