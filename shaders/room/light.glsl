// The room as surroundings for a balloon: see balloon/skin.frag.
#include "common/view.glsl"
#include "room/art.glsl"

float dimmed() { return 0.07 + 0.93 * daylight; }

vec3 main_light() { return vec3(1.0, 0.93, 0.82) * dimmed(); }

vec3 ambient(vec3 normal) {
    return mix(vec3(0.50, 0.36, 0.25), vec3(0.52, 0.58, 0.62), 0.5 + 0.5 * normal.y) * dimmed();
}

vec3 confined(vec3 point) { return mix(clamp(point, room_low - 0.003, room_high + 0.003), point, card_backdrop.a); }

float openness(vec3 point, vec3 normal) {
    vec3 gaps = max(mix(point - room_low, room_high - point, step(0.0, normal)), 0.0);
    return 1.0 - 0.6 * (1.0 - card_backdrop.a) * largest(abs(normal) / (1.0 + 22.0 * gaps));
}

// Seen from nearer to one good spot, the window shows on every balloon, wherever it is.
vec3 vantage(vec3 point) { return mix(point, vec3(-0.50, 0.50, -0.25), 0.8); }

vec3 highlights(vec3 point, vec3 ray, float blur) {
    float travel = (ray.x < 0.0 ? point.x - room_low.x : room_high.x - point.x) / max(abs(ray.x), 0.02);
    vec2 at = point.zy + ray.zy * travel;
    float width = blur * travel;
    float window = window_glass(at, width, 0.012) * (0.42 + 1.1 * square(saturate(at.y - 0.65)));
    float porthole = 0.06 * (1.0 - smoothstep(0.0, 1.1 + width, distance(at, PORTHOLE.xy)));
    return vec3(0.95, 0.98, 1.0) * (36.0 * dimmed() * (ray.x < 0.0 ? window : porthole) / (1.0 + width * width));
}

vec3 mirrored(vec3 point, vec3 ray, float blur) {
    ray += 1e-7;
    vec3 exits = room_exits(point, ray);
    vec3 seen = room_seen(point, ray, exits, blur * smallest(exits)).rgb;
    // Faces fade to one colour where they meet, which hides the stairs there.
    vec3 closing = 1.0 - smallest(exits) / exits + 9.0 * step(exits, vec3(smallest(exits)));
    float corner = saturate(1.0 - smallest(closing) * abs(dot(ray, step(exits, vec3(smallest(exits))))) / (1.2 * blur));
    seen = mix(seen, vec3(0.42, 0.41, 0.36), corner) * (0.68 + 0.30 * smoothstep(-0.8, 0.1, ray.y));
    return seen * dimmed();
}
