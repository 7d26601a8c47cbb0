// state.x: 0 for a simmering pool, 1 for one of its bubbles, 2 for a splat on the balloon.
const vec3 MUD = vec3(0.3, 0.17, 0.015);

vec3 goo(vec3 normal, float lightness) {
    float window = smoothstep(0.9, 0.93, dot(normal, normalize(vec3(-0.5, 0.6, 0.62))));
    float rim = smoothstep(0.5, 0.9, dot(normal.xy, vec2(0.6, -0.8)));
    return MUD * (lightness * (0.45 + 0.45 * light) + 1.1 * rim) + vec3(1.3, 1.15, 0.8) * window;
}

// Joins two shapes as a liquid would.
float flowing(float first, float second, float reach) {
    return min(first, second) - square(max(reach - abs(first - second), 0.0)) / (4.0 * reach);
}

// Strings of mud that run down from a blob, each with a drop at its end.
float dripping(vec2 p, float gap, float longest) {
    for (int i = 0; i < 3; i++) {
        float age = fract(0.7 * time + luck(i)), across = 0.55 * (i - 1);
        vec2 drop = vec2(across, -0.7 + 0.2 * abs(across) - longest * age * age * (i == 1 ? 1.0 : 0.65));
        gap = flowing(gap, min(limb(p, vec2(across, -0.4), drop, 0.14, 0.05), distance(p, drop) - 0.17 * sin(PI * age)), 0.25);
    }
    return gap;
}

void bubble(vec2 p) {
    p *= 1.0 + 0.11 * sin(7.0 * time + 30.0 * SEED) * vec2(1.0, -1.0);
    float gap = dripping(p, length(p) - 1.0, 1.2), film = saturate(length(p));
    lay(0.1 * MUD, gap - 0.07);
    lay(goo(ball(p), 0.7 + 1.0 * film + 0.25 * sin(5.0 * p.y + 3.0 * sin(3.0 * p.x + 2.0 * time))), gap);
    laid *= 0.55 + 0.45 * smoothstep(0.55, 0.9, film + 0.5 * max(-p.y, 0.0));  // It is hollow.
}

void splat(vec2 p) {
    float angle = atan(p.y, p.x + 1e-6);
    float gap = dripping(p, length(p) - 0.8 - 0.13 * sin(5.0 * angle + 20.0 * SEED) - 0.07 * sin(8.0 * angle), 0.9);
    lay(0.15 * MUD, gap - 0.05);
    lay(goo(ball(p), 0.8), gap);
}

// A round pond, seen from a little above, with rings that spread from the blisters in it.
void pool(vec2 p) {
    vec2 q = (p - vec2(0.0, 0.02)) / vec2(1.85, 0.62);
    float range = length(q) * (1.0 + 0.04 * sin(7.0 * q.x + 30.0 * SEED));
    lay(matte(0.25 * seam_colour, ball(0.75 * q)), 0.6 * (length((p + vec2(0.0, 0.12)) / vec2(2.05, 0.88)) - 1.0));
    float ring = smoothstep(0.75, 0.95, sin(11.0 * range - 3.0 * time)) * (1.0 - range);
    float sheen = inside(length((q - vec2(-0.5, -0.35)) * vec2(1.0, 2.2)) - 0.22, 0.12);
    lay(MUD * (0.5 + 0.4 * light) * (1.25 - 0.7 * q.y + 4.0 * ring) + 0.45 * sheen * vec3(1.0, 0.85, 0.5), 0.6 * (range - 1.0));
    for (int i = 0; i < 2; i++) {
        float age = fract(0.5 * time + 0.5 * i + SEED), size = (0.62 - 0.22 * i) * sqrt(age) * step(age, 0.94) + 1e-3;
        vec2 blister = (p - vec2(1.3 * i - 0.35, 0.1 - 0.1 * i)) / size;
        float gap = size * max(length(blister) - 1.0, -blister.y - 0.3 * sqrt(saturate(1.0 - blister.x * blister.x)));
        lay(0.15 * MUD, gap - 0.04);
        lay(goo(ball(blister), 1.9), gap);
    }
}

void paint(vec2 p) {
    if (state.x > 1.5) splat(p); else if (state.x > 0.5) bubble(p); else pool(p);
}
