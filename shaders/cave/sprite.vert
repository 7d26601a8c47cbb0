#version 330 core
// A quad that faces the eye. balloon_app/cave_game/draw/sprites.py lays out its row.
#include "cave/air.glsl"

in vec4 a;  // place and angle
in vec4 b;  // half width, above and below, in units of its size; and that size in metres
in vec4 c;  // colour and seed
in vec4 d;  // state
out vec2 local;
out vec3 light;
out vec4 fog;  // its light, and how much it hides
flat out vec4 tint, state;
flat out vec4 setting;  // the way to the light, in its own frame; and the size of a pixel
flat out vec2 stirred;  // how far the balloon pushes it aside; how far a checkpoint has made it flower

void main() {
    vec2 corner = QUAD_CORNER;
    local = vec2(corner.x * b.x, corner.y > 0.0 ? b.y : -b.z);
    mat2 turn = mat2(cos(a.w), sin(a.w), -sin(a.w), cos(a.w));
    gl_Position = world_to_clip * vec4(a.xy + turn * local * b.w, a.z, 1.0);

    vec3 middle = vec3(a.xy + turn[1] * (0.5 * (b.y - b.z) * b.w), a.z - 0.1);
    vec3 towards = 0.7 * light_direction;
    light = (0.5 + 0.25 * gleam_colour + 0.2 * haze_colour + 0.8 * lamplight(middle, towards)) * vignette(gl_Position);
    towards = normalize(towards);
    setting = vec4(towards.xy * turn, towards.z, pixel_angle * (eye.z - a.z) / max(b.w, 1e-6));

    vec2 away = (middle.xy - player.xy) * turn / (player.w + 0.12);
    float flowering = saturate(2.5 * bloomed(a.xy)) * saturate(4.0 - 3.0 * distance(a.xy, bloom.xy));
    stirred = vec2(2.0 * away.x * exp(-dot(away, away)) * step(1e-3, player.w), flowering * step(1e-3, bloom.w));
    float hidden = a.z < -0.6 ? 0.8 : 0.0;
    fog = vec4((mix(gloom_colour, haze(middle), 0.3) + halos(middle)) * vignette(gl_Position), hidden);
    tint = c;
    state = d;
    gl_Position.z += 1e-30 * (c.x + d.x);  // Keeps these inputs in the programs of shapes that ignore them.
}
