#version 330 core
// Four patches for each ball: what it hides of the floor's and the wall's sky, and its shadow on each.
#include "hall/light.glsl"

const float REACH = 4.5, GLOW_REACH = 12.0;  // radii within which it hides some sky, or lights the hall
const float SPREAD = 0.21;  // m of penumbra, to each side, for each metre that its shadow is thrown
const float FAINTEST = 0.02;

in vec4 a;  // centre and radius
in vec4 b;  // colour, and how much light the ball lets through
in vec4 c;  // its sort, as in balloon_app/draw/shadows.py; and in z, the share of the light that it stops
out vec3 point;
out vec3 to_ball;  // in radii
flat out vec3 normal;
flat out vec3 tint;  // the share of each colour that it takes away; negative for a glow
flat out vec3 form;  // 1 for a shadow; its reach in radii; and its strength

void main() {
    bool on_wall = (QUAD_COPY & 1) == 1, is_shadow = QUAD_COPY > 1, glows = c.x == GLOWING;
    normal = on_wall ? vec3(0.0, 0.0, 1.0) : vec3(0.0, 1.0, 0.0);
    vec3 origin = vec3(0.0, 0.0, wall_at);
    float gap = dot(a.xyz - origin, normal);
    if (is_shadow) {
        float penumbra = 0.1 + SPREAD * max(gap, 0.0) / (dot(light_direction, normal) * a.w);
        form = vec3(1.0, 1.0 + penumbra, glows ? 0.0 : c.z * (1.0 / (1.0 + 0.6 * penumbra * penumbra) - FAINTEST));
        vec3 across = normalize(cross(light_direction, normal));
        vec3 aside = (across * QUAD_CORNER.x + cross(across, light_direction) * QUAD_CORNER.y) * form.y;
        point = a.xyz + aside * a.w;
        point -= light_direction * dot(point - origin, normal) / dot(light_direction, normal);
        to_ball = -aside;
    } else {
        float reach = glows ? GLOW_REACH : REACH;
        form = vec3(0.0, reach, gap < reach * a.w ? c.z : 0.0);
        vec2 aside = QUAD_CORNER * sqrt(max(square(reach * a.w) - gap * gap, 0.0));
        point = a.xyz - normal * gap + (on_wall ? vec3(aside, 0.0) : vec3(aside.x, 0.0, aside.y));
        to_ball = (a.xyz - point) / a.w;
    }
    tint = glows ? -14.0 * b.rgb / (largest(b.rgb) + 0.01) : 1.0 - (0.45 + 0.4 * b.a) * b.rgb;
    gl_Position = world_to_clip * vec4(point, 1.0);
    if (form.z <= 0.0 || dot(eye - origin, normal) < 0.0) gl_Position = vec4(0.0, 0.0, 2.0, 1.0);  // cut away
}
