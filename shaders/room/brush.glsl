// Painting flat shapes, given by signed distance in metres, onto one canvas. Colours are sRGB.
#include "common/maths.glsl"

const float SOFT = 0.005;  // m, the width of an edge
const vec2 SHADOW_THROW = vec2(0.007, -0.008);  // m

const vec3 CREAM = vec3(0.97, 0.94, 0.87), NAVY = vec3(0.17, 0.29, 0.40), OAK = vec3(0.74, 0.54, 0.35);
const vec3 CORAL = vec3(0.95, 0.52, 0.45), HONEY = vec3(0.98, 0.79, 0.36), SEA = vec3(0.27, 0.60, 0.64);
const vec3 BLUSH = vec3(0.97, 0.76, 0.73), LEAF = vec3(0.42, 0.66, 0.47), SKY = vec3(0.66, 0.84, 0.93);

vec3 canvas = vec3(0.0);  // the paint so far
vec3 shine = vec3(0.0);   // linear light that it gives off

void fill(float distance_out, vec3 colour) { canvas = mix(canvas, colour, inside(distance_out, SOFT)); }
void darken(float distance_out, float width, float amount) {
    canvas *= 1.0 - amount * smoothstep(-width, width, -distance_out);
}

vec3 party_colour(float index) {
    float k = mod(index, 5.0);
    return k < 0.5 ? CORAL : k < 1.5 ? CREAM : k < 2.5 ? HONEY : k < 3.5 ? NAVY + 0.12 : BLUSH;
}

float disc(vec2 p, float radius) { return length(p) - radius; }

// A cloud with a flat base, about three sizes wide.
float cloud(vec2 p, float size) {
    p /= size;
    float puffs = min(disc(p - vec2(-0.25, 0.45), 0.62), disc(p - vec2(0.55, 0.32), 0.46));
    float base = disc(vec2(max(abs(p.x) - 1.1, 0.0), p.y - 0.1), 0.3);
    return min(max(puffs, -p.y - 0.1), base) * size;
}

// A sunken panel, lit from the upper left.
void panel(vec2 p, vec2 half_size) {
    float gap = box_distance(p, half_size);
    vec2 beyond = abs(p) - half_size;
    float lit = beyond.x > beyond.y ? sign(p.x) : -sign(p.y);
    canvas *= 1.0 + inside(abs(gap) - 0.005, SOFT) * (0.075 * lit - 0.055) - 0.02 * inside(gap, SOFT);
}

// A moulding that stands out from the wall between two heights.
void rail(float y, float bottom, float top, vec3 colour) {
    darken(abs(y - bottom + 0.002) - 0.004, 0.012, 0.20);
    float up = (y - bottom) / (top - bottom);
    fill(max(bottom - y, y - top), colour * (0.95 + 0.05 * up + 0.05 * inside(top - y - 0.006, SOFT)));
}
