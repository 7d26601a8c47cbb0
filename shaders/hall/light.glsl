// The hall as surroundings for a balloon: see balloon/skin.frag. It is lit as for a photograph, by a large
// window at the front left and a smaller one at the right. Both are far off, so every place is lit alike.
#include "common/view.glsl"
#include "common/maths.glsl"

uniform float wall_at;      // m along z
uniform vec3 wall_colour;  // linear
const vec3 FLOOR_COLOUR = vec3(0.66, 0.58, 0.49);

float dimmed() { return 0.07 + 0.93 * daylight; }

vec3 main_light() { return vec3(0.70, 0.685, 0.66) * dimmed(); }

vec3 ambient(vec3 normal) {
    vec3 room = mix(vec3(0.78, 0.73, 0.69), vec3(0.92, 0.93, 0.97), 0.5 + 0.5 * normal.y);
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

vec3 mirrored(vec3 point, vec3 ray, float blur) {
    // The far end of the hall, behind the photographer, is its darkest part.
    float far_end = smoothstep(0.0, 0.95, dot(ray, vec3(0.3, 0.0, 0.954)));
    vec3 walls = mix(wall_colour, vec3(0.17, 0.16, 0.155), far_end);
    vec3 seen = mix(walls, vec3(0.98, 0.98, 1.0), smoothstep(0.25 - blur, 0.7 + blur, ray.y));
    vec3 ground = FLOOR_COLOUR * (0.55 + 0.6 * smoothstep(0.1, 0.75, -ray.y));
    return mix(seen, ground, smoothstep(0.12 - blur, 0.2 + blur, -ray.y)) * dimmed();
}
