// The room's box and windows. Faces are numbered 2 * axis, plus 1 for the high side.
#include "common/maths.glsl"

uniform vec3 room_low, room_high;  // m

const float ART_RANGE = 2.5;  // the light that 1 stands for in the baked art, which holds square roots
const vec2 WINDOW_MIDDLE = vec2(0.52, 1.22);  // z and y on the left wall
const vec2 WINDOW_HALF = vec2(0.52, 0.60);
const float HALF_BAR = 0.018;
const vec3 PORTHOLE = vec3(-0.45, 1.25, 0.30);  // z, y and radius on the right wall

vec3 face_axis(int face) { return vec3(equal(ivec3(face / 2), ivec3(0, 1, 2))); }
vec3 face_normal(int face) { return face_axis(face) * (face % 2 == 0 ? 1.0 : -1.0); }
float face_level(int face) { return dot(face_axis(face), face % 2 == 0 ? room_low : room_high); }

// The point whose two coordinates along a face are `along`, with 0 for the third.
vec3 spread_on_face(int face, vec2 along) {
    return face < 2 ? vec3(0.0, along.y, along.x) : face < 4 ? vec3(along.x, 0.0, along.y) : vec3(along, 0.0);
}

// Signed distance to the arched window's opening, from z and y.
float window_distance(vec2 p) {
    p -= WINDOW_MIDDLE;
    float arch = length(vec2(p.x, max(p.y - WINDOW_HALF.y + WINDOW_HALF.x, 0.0))) - WINDOW_HALF.x;
    return max(arch, -p.y - WINDOW_HALF.y);
}

// Signed distance to the bars between its six panes.
float bars_distance(vec2 p) {
    p -= WINDOW_MIDDLE;
    return min(abs(p.x), abs(abs(p.y + 0.02) - 0.20)) - HALF_BAR;
}

// The share of glass round a point, with the bars thickened by `bolder` metres on each side.
float window_glass(vec2 p, float blur, float bolder) {
    float bar = bars_distance(p) - bolder;
    return inside(window_distance(p), blur) * (1.0 - inside(bar, blur) + inside(bar + 2.0 * (HALF_BAR + bolder), blur));
}
