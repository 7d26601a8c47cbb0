// The framed prints on the walls. Each is painted round its own middle, in metres.
#include "room/brush.glsl"

const int VOYAGE = 0, RAINBOW = 1, MOON = 2, BOAT = 3;

void paint_voyage(vec2 p) {
    canvas = mix(CREAM, SKY, saturate(0.6 + 2.5 * p.y));
    fill(min(cloud(p - vec2(-0.11, -0.05), 0.032), cloud(p - vec2(0.13, 0.13), 0.026)), vec3(1.0));
    fill(p.y + 0.16 - 0.02 * sin(16.0 * p.x), LEAF + 0.14);
    fill(p.y + 0.19 - 0.02 * sin(13.0 * p.x + 3.0), LEAF);
    p -= vec2(0.01, 0.075);
    float taper = 0.1 * smoothstep(-0.175, 0.0, p.y);
    float width = p.y > 0.0 ? sqrt(max(0.01 - p.y * p.y, 1e-6)) : taper;
    float gores = smoothstep(-0.3, 0.3, cos(8.0 * p.x / (width + 1e-3)));
    fill(box_distance(vec2(abs(p.x) - 0.016, p.y + 0.14), vec2(0.001, 0.02)), NAVY);
    fill(p.y > 0.0 ? disc(p, 0.1) : max(abs(p.x) - taper, -p.y - 0.125), mix(CREAM, CORAL, gores));
    fill(box_distance(p + vec2(0.0, 0.168), vec2(0.018, 0.012)), OAK);
}

void paint_rainbow(vec2 p) {
    canvas = CREAM;
    p.y += 0.07;
    for (int band = 0; band < 4; band++) {
        vec3 colour = band == 0 ? CORAL : band == 1 ? HONEY : band == 2 ? LEAF : SEA;
        fill(max(abs(length(p) - 0.125 + 0.025 * band) - 0.010, -p.y), colour);
    }
    fill(cloud(vec2(abs(p.x) - 0.09, p.y + 0.012), 0.04), SKY);
}

void paint_moon(vec2 p) {
    canvas = NAVY;
    vec2 cell = p / 0.045;
    vec2 star = fract(cell) - 0.2 - 0.6 * vec2(chance(cell), chance(cell + 17.0));
    fill(disc(star * 0.045, 0.0035 * chance(cell + 5.0)), CREAM);
    fill(max(disc(p, 0.07), -disc(p - vec2(0.034, 0.02), 0.06)), HONEY);
}

void paint_boat(vec2 p) {
    canvas = BLUSH;
    fill(disc(p - vec2(0.07, 0.11), 0.035), HONEY);
    fill(max(max(0.003 - abs(p.x), -p.y - 0.05), abs(p.x) * (p.x > 0.0 ? 1.7 : 2.4) + p.y - 0.10), CREAM);
    fill(max(p.y + 0.06, abs(p.x) - 0.14 - 0.8 * p.y), NAVY);
    fill(p.y + 0.095 - 0.006 * sin(110.0 * p.x), SEA);
}

void paint_picture(vec2 p, vec2 half_size, int subject) {
    float gap = box_distance(p, half_size);
    darken(box_distance(p - 1.5 * SHADOW_THROW, half_size), 0.016, 0.28);
    fill(gap, OAK * 1.08);
    fill(gap + 0.014, vec3(0.99, 0.98, 0.95));
    vec3 mount = canvas;
    if (subject == VOYAGE) paint_voyage(p);
    if (subject == RAINBOW) paint_rainbow(p);
    if (subject == MOON) paint_moon(p);
    if (subject == BOAT) paint_boat(p);
    fill(-gap - 0.034, mount);
}
