#version 330 core
// SHAPE names a file that defines `void paint(vec2 p)`, which calls `lay` and adds to `shine`.
#include "cave/air.glsl"

in vec2 local;
in vec3 light;
in vec4 fog;
flat in vec4 tint, state, setting;
flat in vec2 stirred;
out vec4 pixel;

vec4 laid = vec4(0.0);   // linear light times coverage, and coverage
vec3 shine = vec3(0.0);  // added to the screen's own colours

#define SEED tint.a
#define PIXEL setting.w

// Paint over what is there, and hide this much of it.
void wash(vec3 colour, float opacity) { laid = mix(laid, vec4(colour, 1.0), opacity); }

// Paint over what is there, wherever `gap` is negative.
void lay(vec3 colour, float gap) { wash(colour, inside(gap, 1.2 * PIXEL)); }

// The normal of a ball, at this offset in radii from its middle.
vec3 ball(vec2 offset) { return normalize(vec3(offset, sqrt(saturate(1.0 - dot(offset, offset))) + 0.05)); }

vec3 matte(vec3 colour, vec3 normal) {
    return colour * light * (0.1 + square(saturate(0.3 + 0.7 * dot(normal, setting.xyz))));
}

vec3 wet(vec3 colour, vec3 normal) {
    float glint = smoothstep(0.955, 0.985, dot(normal, normalize(setting.xyz + vec3(0.0, 0.0, 0.7))));
    return matte(colour, normal) + 0.55 * glint * light + 0.3 * haze_colour * square(1.0 - normal.z);
}

// The distance to a line from a to b whose half width changes along it.
float limb(vec2 p, vec2 a, vec2 b, float from, float to) {
    float along = saturate(dot(p - a, b - a) / dot(b - a, b - a));
    return distance(p, mix(a, b, along)) - mix(from, to, along);
}

vec2 turned(vec2 p, float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * p; }

float luck(float which) { return fract((SEED + 0.31) * (17.13 + 29.71 * which) + 0.618 * which); }

// What grows far off fades into the haze, and rises out of it.
void recede(vec2 p) {
    laid.rgb = mix(laid.rgb, fog.rgb * laid.a, fog.a) * (1.0 - 0.15 * fog.a);
    laid *= fog.a > 0.0 ? smoothstep(-0.05, 0.25, p.y) : 1.0;
}

#include SHAPE

void main() {
    paint(local);
    pixel = vec4(exposed(max(laid.rgb, 0.0) / max(laid.a, 1e-4)) * laid.a + shine, laid.a);
}
