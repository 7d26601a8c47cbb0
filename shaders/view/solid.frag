#version 330 core
// Obstacles and bodies, with the shadows that fall on them. PLANE is 1 for those that have no edge.
#include "view/light.glsl"

uniform bool glass;  // Draw only what is seen through, in place of all but that.
uniform vec3 subject;
uniform float view_radius, grid;  // m
uniform sampler2DShadow shadow_map;
uniform mat4 world_to_shadow;
uniform float shadow_blur;   // m
uniform vec4 shadow_bounds;  // the lowest and the highest corner of the part of the map that has any
// Rounded boxes that hide the sky: centre and radius, and then each axis with half the length along it.
uniform vec4 occluders[4 * OCCLUDERS];
uniform int occluder_count;

in vec3 point, smooth_normal, own_point;
flat in vec4 colour;
flat in float clearness;
out vec4 pixel;

// The taps lie in the surface's own plane, so that it does not shade itself however wide they spread.
float sunlight(vec3 normal) {
    vec3 across = normalize(cross(normal, abs(normal.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    vec3 middle = (world_to_shadow * vec4(point + normal * (0.35 * shadow_blur), 1.0)).xyz * 0.5 + 0.5;
    mat2x3 spread = mat3(world_to_shadow) * mat2x3(across, cross(normal, across)) * (0.5 * shadow_blur);
    // Software GL runs both sides of a branch, but does leave a loop early.
    int taps = middle.xy == clamp(middle.xy, shadow_bounds.xy, shadow_bounds.zw) ? TAPS : 0;
    float hidden = 0.0;
    vec2 way = vec2(1.0, 0.0);
    for (int i = 0; i < taps; i++) {
        vec3 tap = middle + spread * (way * sqrt((float(i) + 0.5) / float(TAPS)));
        hidden += 1.0 - textureLod(shadow_map, vec3(tap.xy, min(tap.z, 1.0)), 0.0);
        way = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * way;  // by the golden angle
    }
    return 1.0 - hidden / float(TAPS) * (1.0 - smoothstep(0.44, 0.5, box_distance(middle.xy - 0.5, vec2(0.0))));
}

float skylight(vec3 normal) {
    float left = 1.0;
    for (int i = 0; i < occluder_count; i++) {
        vec4 ball = occluders[4 * i], x = occluders[4 * i + 1], y = occluders[4 * i + 2], z = occluders[4 * i + 3];
        mat3 axes = mat3(x.xyz, y.xyz, z.xyz);
        vec3 core = vec3(x.w, y.w, z.w), own = (point - ball.xyz) * axes;
        vec3 way = axes * (clamp(own, -core, core) - own);
        float range = length(way) + 1e-9, size = ball.w + min(smallest(core), 0.15 * view_radius);
        float near = size / (size + max(range - ball.w, 0.0));
        left *= 1.0 - 0.72 * near * near * saturate(0.4 + 0.7 * dot(normal, way) / range);
    }
    return left;
}

// How much of a pixel the lines of a grid cover. They fade out as they crowd together.
float lines(vec2 cells) {
    vec2 grain = fwidth(cells) + 1e-9;
    vec2 cover = clamp(1.0 - abs(fract(cells + 0.5) - 0.5) / grain, 0.0, 1.0);
    return max(cover.x, cover.y) * (1.0 - smoothstep(0.03, 0.25, max(grain.x, grain.y)));
}

void main() {
    vec3 normal = normalize(smooth_normal), to_eye = normalize(eye - point), dye = colour.rgb;
#if PLANE
    float ruled = max(0.45 * lines(own_point.xy / grid), lines(own_point.xy / (10.0 * grid)));
    float haze = 1.0 - 1.0 / (1.0 + square(square(distance(point, subject) / (5.5 * view_radius))));
    if (glass) {  // From behind, only its lines show.
        pixel = vec4(0.35, 0.38, 0.48, 1.0) * (0.3 * ruled * (1.0 - smoothstep(0.5, 1.6, length(point - subject) / view_radius)));
        return;
    }
    dye *= 1.0 - 0.36 * ruled;
#else
    vec3 sides = clamp(own_point / (fwidth(own_point) + 1e-12), -1.0, 1.0);
    dye = mix(dye, 0.3 + 0.6 * dye, colour.a * (0.5 + 0.5 * sides.x * sides.y * sides.z));
    if (glass != (clearness > 0.0 && dot(normal, subject - point) < 0.0)) discard;
#endif
    float facing = saturate(dot(normal, to_eye)), sunward = saturate(dot(normal, light_direction));
    float sun = sunlight(normal), open = skylight(normal);
    vec3 light = dye * main_light() * (0.54 * sunward * sun * (0.5 + 0.5 * open));
#if PLANE
    light += dye * ambient(normal) * (open * (1.22 - 0.22 * normal.y));
    pixel = vec4(develop(mix(light, sky(-to_eye), haze)), 1.0);
#else
    light += dye * (ambient(normal) * (0.80 + 0.16 * normal.y - 0.08 * normal.x) + 0.16 * facing) * (open * openness(point, normal));
    light += 0.10 * sun * pow(saturate(dot(normal, normalize(to_eye + light_direction))), 40.0);
    pixel = vec4(develop(light), 1.0) * (glass ? mix(1.0, 0.2 + 0.3 * square(square(1.0 - facing)), clearness) : 1.0);
#endif
}
