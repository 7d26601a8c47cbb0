// A dark studio as surroundings for a balloon: see balloon/skin.frag. Its lamps go round with the camera.
#include "common/view.glsl"
#include "common/maths.glsl"

uniform vec4 subject;  // the middle and the radius of what is filmed

vec3 to_camera(vec3 v) { return vec3(dot(v, eye_right), dot(v, eye_up), dot(v, eye_back)); }

vec3 main_light() { return vec3(1.30, 1.24, 1.15); }

// Little fill, and two lamps behind that draw the edges: a cool one on the right, and a weaker warm one.
vec3 ambient(vec3 normal) {
    vec3 n = to_camera(normal);
    float right = saturate(dot(n, vec3(0.80, 0.20, -0.56)) + 0.12), left = saturate(dot(n, vec3(-0.66, -0.30, -0.68)));
    return vec3(0.10, 0.11, 0.14) + vec3(3.0, 3.6, 4.4) * right * right + vec3(2.6, 1.9, 1.3) * left * left;
}

vec3 confined(vec3 point) { return point; }

float openness(vec3 point, vec3 normal) { return 1.0; }

vec3 vantage(vec3 point) { return point; }

float studio_lamp(vec3 ray, vec3 middle, vec2 half_size, float blur) {
    vec3 across = normalize(cross(vec3(0.0, 1.0, 0.0), middle));
    vec2 at = vec2(dot(ray, across), dot(ray, cross(middle, across))) / max(dot(ray, middle), 0.02);
    float gap = length(max(abs(at) - half_size, 0.0)) - 0.06;
    return inside(gap, 0.05 + 2.0 * blur) * step(0.02, dot(ray, middle)) / (1.0 + 12.0 * blur * blur);
}

vec3 highlights(vec3 point, vec3 ray, float blur) {
    vec3 r = to_camera(ray);
    return vec3(26.0, 25.0, 24.0) * studio_lamp(r, vec3(-0.61, 0.61, 0.51), vec2(0.22, 0.16), blur)
         + vec3(12.0, 15.0, 19.0) * studio_lamp(r, vec3(0.90, 0.15, -0.41), vec2(0.04, 0.75), blur);
}

// A black cloth with a glow behind the subject, and a pool of light on the floor below it.
vec3 mirrored(vec3 point, vec3 ray, float blur) {
    float behind = saturate(-dot(ray, eye_back)), glow = 1.0 / (1.0 + 42.0 * (1.0 - behind));
    vec3 cloth = vec3(0.002, 0.003, 0.005) + vec3(0.020, 0.034, 0.058) * glow * glow;
    vec2 on_floor = point.xz - ray.xz * (point.y / min(ray.y, -1e-3)) - subject.xz;
    float pool = exp(-dot(on_floor, on_floor) / square(1.5 * subject.w)) * step(ray.y, 0.0);
    return cloth + vec3(0.045, 0.060, 0.085) * pool;
}
