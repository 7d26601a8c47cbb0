const float PI = 3.14159265;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float smallest(vec3 v) { return min(v.x, min(v.y, v.z)); }

// 1 inside a shape and 0 outside, given the signed distance to its edge and the edge's width.
float inside(float distance_out, float width) { return saturate(0.5 - distance_out / width); }

float box_distance(vec2 p, vec2 half_size) {
    vec2 beyond = abs(p) - half_size;
    return max(beyond.x, beyond.y);
}

vec3 from_srgb(vec3 c) { return c * (c * (c * 0.305 + 0.683) + 0.012); }

// Within one level of the sRGB curve, without pow, which is slow in software.
vec3 to_srgb(vec3 c) {
    vec3 root = sqrt(c);
    return max(0.8164 * root + 0.3129 * sqrt(root) - 0.0496 * c - 0.0801, min(12.92 * c, 0.04));
}

// Leaves colours below the knee as they are; brighter ones keep their hue, then pale towards white.
vec3 tone_map(vec3 c) {
    const float KNEE = 0.7;
    float peak = max(largest(c), KNEE);
    float mapped = 1.0 - square(1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    float paling = 0.14 * (peak - mapped);
    return (c / peak + paling) * (mapped / (1.0 + paling));
}

// From linear light to the screen.
vec3 develop(vec3 light) { return to_srgb(tone_map(max(light, 0.0))); }

// Half a level of an 8-bit buffer either way, which breaks up bands. A macro, as only fragments have it.
#define dither() ((fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5) / 255.0)

// A number from 0 to 1 that seems random. It needs no sine, so every driver agrees on it.
float chance(vec2 cell) {
    uvec2 bits = uvec2(ivec2(floor(cell)) + 4096);
    uint mixed = bits.x * 0x9E3779B1u ^ bits.y * 0x85EBCA77u;
    mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6Du;
    return float(mixed >> 8) / 16777216.0;
}

float noise(vec2 p) {
    vec2 t = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(chance(p), chance(p + vec2(1.0, 0.0)), t.x),
               mix(chance(p + vec2(0.0, 1.0)), chance(p + 1.0), t.x), t.y);
}
