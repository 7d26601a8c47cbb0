#version 330 core
// The ending: dawn over ranges of hills, which sink as the balloon climbs.
#include "common/view.glsl"
#include "common/maths.glsl"

uniform float climb;  // 0..1
in vec2 screen;
out vec4 pixel;

float ridge(float x, float row) {
    return 0.6 * noise(vec2(x, row)) + 0.28 * noise(vec2(2.3 * x, row + 9.0)) + 0.09 * noise(vec2(6.1 * x, row + 17.0));
}

// How far above the top of a bank of round clouds a point is.
float billows(vec2 p, float row) {
    float gap = p.y;
    for (int i = -1; i < 2; i++) {
        float cell = floor(p.x) + i, luck = chance(vec2(cell, row));
        gap = min(gap, distance(p, vec2(cell + 0.5, 0.9 * sin(0.8 * cell + row) * luck - 0.1)) - 0.6 - 0.45 * luck);
    }
    return gap;
}

void main() {
    vec2 p = (2.0 * screen - 1.0) * half_view / half_view.y;
    float width = pixel_angle / half_view.y, horizon = -0.1 - 0.3 * climb, up = p.y - horizon;
    vec3 dawn = vec3(1.15, 0.66, 0.30);
    vec3 seen = mix(dawn, vec3(0.85, 0.42, 0.42), smoothstep(0.0, 0.45, up));
    seen = mix(seen, vec3(0.10, 0.27, 0.66), smoothstep(0.1, 1.25, up));
    float to_sun = distance(p, vec2(-0.2, horizon + 0.1 + 0.14 * climb));
    vec3 glare = vec3(1.0, 0.62, 0.25) * (0.9 / square(1.0 + 4.5 * to_sun));
    seen += glare + vec3(3.0, 2.5, 1.5) * inside(to_sun - 0.085, 0.012);
    float wisps = noise(vec2(1.3 * p.x + 0.02 * time, 9.0 * up + 0.8 * p.x)) * noise(vec2(2.9 * p.x + 0.03 * time, 23.0 * up));
    seen = mix(seen, vec3(1.1, 0.72, 0.62), 0.6 * smoothstep(0.25, 0.8, wisps) * smoothstep(0.15, 0.5, up));

    for (int i = 0; i < 5; i++) {
        float near = i / 4.0, base = horizon - 0.1 - near * (0.42 + 0.3 * near * climb);
        float top = base + (0.24 + 0.14 * near) * (ridge((2.6 - 1.4 * near) * p.x + 0.012 * time * near + 40.0, 31.0 * i) - 0.2);
        float pines = abs(fract(p.x * (60.0 - 32.0 * near)) - 0.5) - 0.5 * chance(vec2(p.x * (60.0 - 32.0 * near), i));
        float trees = i > 2 ? 0.08 * near * max(-pines, 0.0) : 0.0;
        vec3 land = vec3(0.56, 0.30, 0.44) * exp(-near * vec3(4.2, 2.5, 2.0));
        land = mix(land, vec3(0.8, 0.45, 0.55), 0.55 * exp(-2.8 * near) * saturate((top - p.y) / 0.3)) + glare * (0.5 * exp(-2.5 * near));
        seen = mix(seen, land, inside(p.y - top - trees, 1.5 * width));
        if (i == 1) {
            float gap = billows(vec2(p.x + 0.012 * time + 30.0, p.y - base + 0.07) * 11.0, 5.0) / 11.0;
            seen = mix(seen, mix(vec3(1.15, 0.8, 0.62), vec3(0.72, 0.46, 0.5), saturate(-9.0 * gap)) + 0.4 * glare, 0.85 * inside(gap, 0.008));
        }
    }
    for (int i = 0; i < 5; i++) {
        vec2 bird = (p - vec2(mod(0.05 * time + 0.11 * i + 1.2, 5.0) - 2.5, horizon + 0.42 + 0.05 * sin(2.4 * i))) / 0.022;
        float wing = bird.y - abs(bird.x) * (0.5 + 0.5 * sin(6.0 * time + 2.0 * i)) + 0.5 * bird.x * bird.x;
        seen = mix(seen, vec3(0.1, 0.06, 0.12), inside(abs(wing) - 0.16 * (1.0 - bird.x * bird.x), width / 0.022) * step(abs(bird.x), 1.0));
    }
    pixel = vec4(develop(seen) + dither(), 1.0);
}
