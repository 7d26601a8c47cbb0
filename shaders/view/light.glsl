// An open, daylit studio as surroundings for a balloon: see balloon/skin.frag. It has no size of its own.
#include "common/view.glsl"
#include "common/maths.glsl"

uniform float floor_height;  // m; far below everything if there is no floor
uniform float usual_radius;  // m, of the balloons

const vec3 HAZE = vec3(0.72, 0.88, 1.0), ZENITH = vec3(0.20, 0.48, 0.92), NADIR = vec3(1.0, 0.95, 0.88);

vec3 sky(vec3 ray) {
    float away = 1.0 - square(square(1.0 - abs(ray.y)));
    return mix(HAZE, ray.y > 0.0 ? ZENITH : NADIR, away);
}

vec3 main_light() { return vec3(1.0, 0.95, 0.87); }

vec3 ambient(vec3 normal) { return mix(vec3(0.60, 0.53, 0.46), vec3(0.61, 0.64, 0.72), 0.5 + 0.5 * normal.y); }

vec3 confined(vec3 point) { return vec3(point.x, max(point.y, floor_height - 0.02 * usual_radius), point.z); }

float openness(vec3 point, vec3 normal) {
    return 1.0 - 0.55 * saturate(0.25 - 0.75 * normal.y) / (1.0 + 3.0 * max(point.y - floor_height, 0.0) / usual_radius);
}

vec3 vantage(vec3 point) { return point; }

// A window of four panes that goes round with the eye, so that every view has its highlight.
vec3 highlights(vec3 point, vec3 ray, float blur) {
    const vec3 MIDDLE = vec3(-0.60, 0.60, 0.53), ACROSS = vec3(0.66, 0.0, 0.75), UP = vec3(0.45, 0.80, -0.40);
    vec3 seen = vec3(dot(ray, eye_right), dot(ray, eye_up), dot(ray, eye_back));
    float ahead = dot(seen, MIDDLE), width = 0.02 + 1.2 * blur;
    vec2 at = vec2(dot(seen, ACROSS), dot(seen, UP)) / max(ahead, 0.02);
    float bars = inside(min(abs(at.x), abs(at.y)) - 0.014, width) * saturate(0.06 / width);
    float glass = inside(box_distance(at, vec2(0.25, 0.30)), width) * (1.0 - bars) * step(0.02, ahead);
    return vec3(24.0, 24.5, 25.0) * (glass * (0.8 + at.y) / (1.0 + 6.0 * blur * blur));
}

vec3 mirrored(vec3 point, vec3 ray, float blur) {
    return 0.62 * mix(vec3(0.52, 0.47, 0.41), sky(ray), smoothstep(-0.05 - blur, 0.05 + blur, ray.y));
}
