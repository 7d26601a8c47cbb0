#version 330 core
// Bakes a tile of fractured rock: the slope in x and y, the height above the cracks, and each slab's own tone.
#include "common/maths.glsl"

in vec2 screen;
out vec4 pixel;

vec3 luck(vec2 cell, vec2 period) {
    cell = mod(cell, period);
    return vec3(chance(cell), chance(cell + 71.0), chance(cell + 193.0));
}

// Noise from -0.5 to 0.5 that repeats with the tile.
vec3 wobble(vec2 period) {
    vec2 p = screen * period, cell = floor(p), t = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(luck(cell, period), luck(cell + vec2(1.0, 0.0), period), t.x),
               mix(luck(cell + vec2(0.0, 1.0), period), luck(cell + 1.0, period), t.x), t.y) - 0.5;
}

struct Slab {
    vec3 luck;
    vec2 outward;  // towards the nearest crack
    float edge;    // the distance to it
};

// Voronoi cells of uneven sizes.
Slab slab(vec2 uv, vec2 period) {
    vec2 p = uv * period, home = floor(p), sites[9], own = vec2(0.0);
    float powers[9], least = 9.0;
    Slab found;
    for (int i = 0; i < 9; i++) {
        vec2 cell = home + vec2(i % 3 - 1, i / 3 - 1);
        vec3 drawn = luck(cell, period);
        sites[i] = cell + 0.1 + 0.8 * drawn.xy - p;
        powers[i] = dot(sites[i], sites[i]) - 0.3 * drawn.z;
        if (powers[i] < least) { least = powers[i]; own = sites[i]; found.luck = fract(drawn * 37.0); }
    }
    float weights = 1e-20;
    found.outward = vec2(0.0);
    for (int i = 0; i < 9; i++) {
        float apart = distance(sites[i], own);
        float weight = apart > 1e-4 ? exp(-30.0 * (powers[i] - least) / (2.0 * apart)) : 0.0;
        found.outward += weight * (sites[i] - own) / max(apart, 1e-4);
        weights += weight;
    }
    found.outward /= weights;
    found.edge = max(-log(weights) / 30.0, 0.0);  // A soft minimum rounds the corners.
    return found;
}

void main() {
    vec3 broad = wobble(vec2(7.0)), fine = wobble(vec2(45.0)), grain = wobble(vec2(150.0, 260.0));
    vec2 uv = screen + 0.035 * broad.xy + 0.0035 * fine.xy;
    Slab large = slab(uv, vec2(8.0, 15.0));
    Slab chip = slab(uv + 0.3 * floor(large.luck.xy * 9.0), vec2(21.0, 33.0));

    float open = smoothstep(-0.32, 0.12, wobble(vec2(11.0, 13.0)).z);  // Some cracks have healed.
    float bevel = 1.0 - smoothstep(0.06, 0.10, large.edge - 0.13 * chip.luck.z * chip.luck.z);
    vec2 slope = (large.luck.xy - 0.5) * 0.55 + large.outward * (0.62 * bevel * (0.3 + 0.7 * open));
    slope += (chip.luck.xy - 0.5) * 0.42 * smoothstep(0.0, 0.03, chip.edge) + 0.16 * grain.xy + 0.1 * fine.yz;
    float height = mix(1.0, saturate(large.edge / 0.11), 0.25 + 0.75 * open);
    height -= 0.22 * (1.0 - smoothstep(0.0, 0.035, chip.edge)) * smoothstep(0.0, 0.3, broad.z);
    float tone = 0.72 * large.luck.z + 0.2 * chip.luck.x + 0.14 * grain.z + 0.04;
    pixel = vec4(0.5 + 0.42 * slope, height, tone);
}
