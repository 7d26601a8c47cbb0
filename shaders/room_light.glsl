// The room as surroundings for a balloon: see balloon.frag.
#include "view.glsl"
#include "room_art.glsl"

float dimmed() { return 0.07 + 0.93 * daylight; }

vec3 main_light() { return vec3(1.0, 0.93, 0.82) * dimmed(); }

vec3 ambient(vec3 normal) {
    return mix(vec3(0.50, 0.36, 0.25), vec3(0.52, 0.58, 0.62), 0.5 + 0.5 * normal.y) * dimmed();
}

float openness(vec3 point, vec3 normal) {
    vec3 gaps = max(mix(point - room_low, room_high - point, step(0.0, normal)), 0.0);
    return 1.0 - 0.6 * largest(abs(normal) / (1.0 + 22.0 * gaps));
}

vec3 highlights(vec3 point, vec3 ray, float blur) {
    // Seen from nearer the middle of the room, the windows show on every balloon, wherever it is.
    point = mix(point, vec3(-0.25, 0.36, -0.25), 0.8);
    float travel = (ray.x < 0.0 ? point.x - room_low.x : room_high.x - point.x) / max(abs(ray.x), 0.02);
    vec2 at = point.zy + ray.zy * travel;
    float width = blur * travel;
    float window = window_glass(at, width) * (0.25 + 0.6 * saturate(at.y - 0.6));
    float porthole = 0.3 * inside(distance(at, PORTHOLE.xy) - PORTHOLE.z, width + 0.1);
    return vec3(0.95, 0.98, 1.0) * (36.0 * dimmed() * (ray.x < 0.0 ? window : porthole));
}

vec3 mirrored(vec3 point, vec3 ray) {
    ray += 1e-7;
    return room_seen(point, ray, room_exits(point, ray)).rgb * dimmed();
}
