// The cave, or the sky above it, as surroundings for a balloon: see balloon/skin.frag. The balloon is a lantern here.
#include "cave/air.glsl"

uniform float outdoors;  // 1 under the open sky

vec3 main_light() { return vec3(1.0, 0.92, 0.8); }

vec3 ambient(vec3 normal) {
    vec3 round_about = mix(0.25 + 0.4 * gleam_colour, vec3(0.8, 0.62, 0.6), outdoors);
    return round_about + vec3(0.9, 0.8, 0.5) * (square(square(normal.z)) * (1.0 - 0.6 * outdoors));
}

float openness(vec3 point, vec3 normal) { return 1.0; }

vec3 confined(vec3 point) { return point; }

vec3 vantage(vec3 point) { return point; }

vec3 highlights(vec3 point, vec3 ray, float blur) {
    float key = inside(distance(ray, normalize(light_direction * vec3(1.0, 1.0, 0.4))) - 0.24, 0.16 + blur);
    float bounce = inside(distance(ray, vec3(0.62, -0.62, -0.48)) - 0.42, 0.5 + blur);
    return vec3(22.0, 21.0, 19.0) * key + (0.8 + 3.5 * gleam_colour * (1.0 - outdoors)) * bounce;
}

vec3 mirrored(vec3 point, vec3 ray, float blur) {
    return 0.12 + ambient(ray) * (0.15 + 0.35 * smoothstep(-0.2 - blur, 0.2 + blur, ray.y + 0.2 * sin(6.0 * ray.x)));
}
