// state.x: 0 for a simmering pool, 1 for one of its bubbles, 2 for a splat on the balloon.
const vec3 MUD = vec3(0.46, 0.22, 0.035);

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

void pool(vec2 p) {
    float top = 0.3 - 0.11 * p.x * p.x + 0.05 * sin(5.0 * p.x + 2.5 * time), gap = p.y - top;
    vec3 normal = vec3(0.0, 0.0, 1.0);
    for (int i = 0; i < 3; i++) {
        float age = fract(0.55 * time + luck(i)), size = 0.5 * sqrt(age) * step(age, 0.93) + 1e-3;
        vec2 blister = (p - vec2(0.95 * (i - 1), 0.2 + 0.15 * age)) / size;
        gap = flowing(gap, (length(blister) - 1.0) * size, 0.2);
        if (length(blister) < 1.0 && p.y > top - 0.1) normal = ball(blister);
    }
    float runs = 0.4 * smoothstep(0.1, 1.0, sin(4.5 * p.x + 30.0 * SEED)) * (1.0 + 0.2 * sin(time + p.x));
    gap = max(gap, length((p - vec2(0.0, 0.2)) / vec2(1.95, 0.8 + runs)) - 1.0);
    lay(0.08 * MUD, gap - 0.07);
    float sheen = inside(abs(top - p.y - 0.14) - 0.035 * sin(3.0 * p.x - time), 2.0 * PIXEL);
    lay(goo(normal, 1.25 - 0.7 * (top - p.y) + 1.6 * sheen), gap);
}

void paint(vec2 p) {
    if (state.x > 1.5) splat(p); else if (state.x > 0.5) bubble(p); else pool(p);
}
