// A pool of mud that lies along the rock, and runs down its face. Lengths are in links of a chain along the ground.
// tint.rgb and state.xyz: the angles of the three links to its left, and of those to its right.
#include "cave/goo.glsl"

float ooze(vec2 p) {
    float gap = length(p * vec2(0.85, 1.0)) - 0.72;
    for (int side = 0; side < 2; side++) {
        vec3 angles = side == 0 ? tint.rgb : state.xyz;
        vec2 from = vec2(0.0);
        for (int i = 0; i < 3; i++) {
            vec2 to = from + vec2(cos(angles[i]), sin(angles[i]));
            float drawn = luck(3.0 * side + i), heave = 0.04 * sin(2.2 * time + 30.0 * drawn);
            gap = flowing(gap, limb(p, from, to, 0.62 - 0.13 * i + heave, 0.49 - 0.13 * i), 0.15);
            vec2 top = mix(from, to, 0.35 + 0.3 * drawn);
            vec2 drop = top - vec2(0.0, 0.55 - 0.1 * i + (1.7 - 0.45 * i) * fract(7.0 * drawn) + 0.1 * sin(0.8 * time + 20.0 * drawn));
            gap = flowing(gap, limb(p, top, drop, 0.13, 0.22 - 0.025 * i), 0.3);
            from = to;
        }
    }
    for (int i = 0; i < 2; i++) {  // Blisters swell, and burst.
        float age = fract(0.45 * time + 0.5 * i + SEED), angle = i == 0 ? tint.r : state.x;
        vec2 middle = (1.05 + 0.2 * i) * vec2(cos(angle), sin(angle)) + vec2(0.0, 0.2 + 0.42 * age);
        gap = flowing(gap, distance(p, middle) - (0.55 - 0.12 * i) * sqrt(age) * step(age, 0.95), 0.1);
    }
    return gap;
}

void paint(vec2 p) {
    float gap = ooze(p);
    vec2 outward = vec2(dFdx(gap), dFdy(gap)) / PIXEL;
    lay(0.1 * MUD, gap - 0.07);
    lay(goo(ball(outward * saturate(1.0 + gap / 0.5)), 1.0), gap);
}
