#version 330 core
#include "common/view.glsl"
#include "common/maths.glsl"
#include SURROUNDINGS

uniform vec4 neighbours[NEIGHBOURS];  // centres and radii of other balloons
in vec4 a, b, c;  // the columns that balloon_app/balloon/draw/kernels.py names
in vec3 d, paint;
out vec3 point, smooth_normal, home, seam, bare_colour;
out vec4 state;  // stretch, openness, sunlight, coverage

void main() {
    point = confined(a.xyz);
    smooth_normal = vec3(a.w, b.xy);
    home = c.xyz;
    seam = d;
    bare_colour = paint;
    float hollow = smoothstep(-0.7, 3.5, b.w);
    float open = openness(point, smooth_normal) * (1.0 - 0.5 * hollow);
    float sunlight = 1.0 - 0.35 * hollow;
    for (int i = 0; i < NEIGHBOURS; i++) {
        vec3 to_ball = neighbours[i].xyz - point;
        float radius = neighbours[i].w, range2 = dot(to_ball, to_ball) + 1e-9;
        float facing = saturate(0.15 + 0.85 * dot(smooth_normal, to_ball) * inversesqrt(range2));
        open *= 1.0 - 0.85 * facing * saturate(radius * radius / range2);
        float ahead = dot(to_ball, light_direction);
        float miss = sqrt(max(range2 - ahead * ahead, 0.0));
        float near = saturate(ahead / (radius + 1e-6)) * saturate(9.0 * radius * radius / range2 - 0.3);
        sunlight *= 1.0 - 0.8 * near * (1.0 - smoothstep(0.5, 1.3, miss / (radius + 1e-6)));
    }
    state = vec4(b.z, open, sunlight, c.w);
    gl_Position = world_to_clip * vec4(point, 1.0);
}
