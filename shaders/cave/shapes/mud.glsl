// state.x: 0 for a bubble of mud, 1 for a splat on the balloon.
#include "cave/goo.glsl"

// Strings of mud that run down from a blob, each with a drop at its end.
float dripping(vec2 p, float gap, float longest) {
    for (int i = 0; i < 3; i++) {
        float age = fract(0.7 * time + luck(i)), across = 0.55 * (i - 1);
        vec2 drop = vec2(across, -0.95 + 0.3 * abs(across) - longest * age * (i == 1 ? 1.0 : 0.65));
        gap = flowing(gap, min(limb(p, vec2(across, -0.4), drop, 0.14, 0.05), distance(p, drop) - 0.17 * sin(PI * age)), 0.25);
    }
    return gap;
}

void bubble(vec2 p) {
    p *= 1.0 + 0.11 * sin(7.0 * time + 30.0 * SEED) * vec2(1.0, -1.0);
    float gap = dripping(p, length(p) - 1.0 + 0.04 * (noise(2.0 * p + vec2(9.0 * SEED, time)) - 0.5), 1.2);
    lay(0.1 * MUD, gap - 0.07);
    lay(goo(ball(p), 1.9 + 0.25 * sin(5.0 * p.y + 3.0 * sin(3.0 * p.x + 2.0 * time)), 0.7 * p + vec2(0.0, 0.5 * time)), gap);
    // It is thin and wet on top, where it catches the light.
    vec2 glint = turned(p - vec2(-0.36, 0.5), -0.65);
    wash(vec3(0.75, 0.68, 0.55), 0.7 * inside(length(vec2(glint.x, 2.6 * (glint.y + 0.7 * glint.x * glint.x))) - 0.3, 2.0 * PIXEL));
}

void splat(vec2 p) {
    float angle = atan(p.y, p.x + 1e-6);
    float gap = dripping(p, length(p) - 0.8 - 0.13 * sin(5.0 * angle + 20.0 * SEED) - 0.07 * sin(8.0 * angle), 0.9);
    lay(0.15 * MUD, gap - 0.05);
    lay(goo(ball(p), 1.3, p), gap);
}

void paint(vec2 p) {
    if (state.x > 0.5) splat(p); else bubble(p);
}
