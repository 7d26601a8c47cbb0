// The hall as surroundings for a balloon: see balloon/skin.frag. It is lit as for a photograph, by a large
// window at the front left and a smaller one at the right. Both are far off, so every place is lit alike.
#include "common/view.glsl"
#include "common/maths.glsl"

uniform float wall_at;      // m along z
uniform vec3 wall_colour;  // linear
const vec3 FLOOR_COLOUR = vec3(0.72, 0.63, 0.53);

float dimmed() { return 0.07 + 0.93 * daylight; }

vec3 main_light() { return vec3(0.69, 0.675, 0.655) * dimmed(); }

vec3 ambient(vec3 normal) {
    vec3 room = mix(vec3(0.80, 0.745, 0.70), vec3(0.97, 0.98, 1.02), 0.5 + 0.5 * normal.y);
    return mix(room, wall_colour, 0.5 * saturate(0.2 - normal.z)) * dimmed();
}

vec3 confined(vec3 point) { return vec3(point.x, max(point.yz, vec2(0.0, wall_at) - 0.003)); }

float openness(vec3 point, vec3 normal) {
    vec2 gaps = max(point.yz - vec2(0.0, wall_at), 0.0);
    vec2 hidden = 0.25 * (1.0 - normal.yz) * (1.0 - normal.yz) / (1.0 + 9.0 * gaps);
    return 1.0 - 0.65 * max(hidden.x, hidden.y);
}

vec3 vantage(vec3 point) { return point; }

// An upright window in the direction `way`. Its light is spread over its edge's blur, and not lost.
float window(vec3 ray, vec3 way, vec2 half_size, float bar, float blur) {
    vec3 across = normalize(vec3(way.z, 0.0, -way.x));
    float ahead = dot(ray, way), width = 0.03 + 1.4 * blur;
    vec2 at = vec2(dot(ray, across), dot(ray, cross(way, across))) / max(ahead, 0.02);
    vec2 glass = smoothstep(-width, width, half_size - at) - smoothstep(-width, width, -half_size - at);
    float mullion = (1.0 - smoothstep(0.0, bar + width, abs(at.x))) * 2.0 * bar / (bar + width);
    return glass.x * glass.y * saturate(1.0 - mullion) * max(1.0 + 0.9 * at.y, 0.0) * step(0.02, ahead);
}

vec3 highlights(vec3 point, vec3 ray, float blur) {
    vec3 light = vec3(17.0, 17.3, 17.8) * window(ray, light_direction, vec2(0.30, 0.36), 0.03, blur);
    light += vec3(5.0, 4.9, 4.7) * window(ray, vec3(0.86, 0.22, 0.46), vec2(0.13, 0.34), 0.0, blur);
    return light * dimmed();
}

// 1 between two angles, whose edges are this blurred.
float between(float angle, float low, float high, float blur) {
    return smoothstep(low - blur, low + blur, angle) - smoothstep(high - blur, high + blur, angle);
}

// The rest of the hall is only ever seen in a mirror, which shows itself by its edges and its darks.
vec3 mirrored(vec3 point, vec3 ray, float blur) {
    blur += 0.02;
    // Behind the photographer is the hall's far end, with a wide, dark opening. A box's edges bow in a ball.
    vec2 at = ray.xy / max(ray.z, 0.02);
    float rise = ray.y / max(max(abs(ray.x), abs(ray.z)), 1e-3);
    vec3 seen = mix(wall_colour, vec3(0.24, 0.225, 0.21), smoothstep(-0.1, 0.9, dot(ray, vec3(0.35, 0.0, 0.937))));
    seen *= 1.0 - 0.5 * between(at.x, 0.1, 1.1, 2.0 * blur) * between(at.y, -0.4, 0.2, 1.5 * blur);
    seen *= 1.0 + 1.1 * square(saturate(dot(ray, vec3(-0.8, 0.2, 0.57))));
    vec3 ceiling = vec3(0.62, 0.62, 0.64) + 0.6 * square(saturate(dot(ray, vec3(-0.4, 0.87, 0.29))));
    seen = mix(seen, ceiling, smoothstep(0.5 - 2.0 * blur, 0.6 + 2.0 * blur, rise));
    float daylit = square(square(saturate(dot(ray, vec3(-0.45, -0.62, 0.64)))));
    vec3 ground = FLOOR_COLOUR * (0.42 + 0.35 * smoothstep(0.2, 0.8, -ray.y) + 0.75 * daylit);
    seen = mix(seen, ground, smoothstep(0.24 - blur, 0.26 + blur, -rise));
    return seen * dimmed();
}
