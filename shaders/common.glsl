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
