#version 330 core
// Painted wood and cloth; a rug or a plate, which takes the floor's light and shade; or glass.
#include SURROUNDINGS
#include LYING_LIGHT

uniform int finish;
uniform vec2 screen_size;
in vec3 point, smooth_normal;
in vec4 surface;
out vec4 pixel;

const int LYING = 1, GLASS = 2;

void main() {
    if (finish == LYING) {
        float pile = surface.a > 0.5 ? 0.75 + 0.25 * smooth_normal.y : 0.93 + 0.1 * noise(point.xz * vec2(90.0, 45.0));
        vec3 light = lying_light(point, gl_FragCoord.xy / screen_size);
        pixel = vec4(develop(surface.rgb * light * pile), 1.0);
        return;
    }
    vec3 to_eye = normalize(eye - point), normal = normalize(smooth_normal + 1e-12);
    normal *= dot(normal, to_eye) < -0.15 ? -1.0 : 1.0;
    float rim = square(1.0 - saturate(dot(normal, to_eye)));
    float lit = square(saturate(0.6 * dot(normal, light_direction) + 0.45));
    vec3 light = surface.rgb * (ambient(normal) * openness(point, normal) + 0.75 * main_light() * lit);
    if (finish == GLASS) {
        float glint = saturate(0.03 * highlights(vantage(point), reflect(-to_eye, normal), 0.04).g);
        float cover = saturate(0.05 + 0.6 * rim * rim + 0.5 * glint);
        pixel = vec4(develop(light + glint + 0.4 * dimmed()), 1.0) * cover;
        return;
    }
    float sheen = pow(saturate(dot(normal, normalize(light_direction + to_eye))), 40.0);
    pixel = vec4(develop(light + main_light() * (surface.a * (0.5 * sheen + 0.12 * rim))), 1.0);
}
