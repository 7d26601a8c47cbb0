#version 330 core
// A sheet of rock. All lamps are summed here into one light from one direction, so that pixels are cheap.
// ROLE is 0 for the front, 1 for the passage walls, 2 for a parallax layer and 3 for the distance.
#include "cave/air.glsl"

in vec4 a, b, c;  // the columns that balloon_app/cave_game/draw/sheets.py names
out vec4 place;   // in the stone texture; metres inside the outline; moss
out vec4 light;   // and, for the front, how brightly its veins glow
out vec3 towards, air;
out vec2 slope;
out vec2 strata;  // for the front: the tone of the bed that it lies in, and how rich it is in ore

uniform vec2 slabs;  // how much wider and taller than usual they are in this cave

const float STONE_TILE = 3.6;  // m

void main() {
    vec3 point = a.xyz;
    gl_Position = world_to_clip * vec4(point, 1.0);
    float dim = vignette(gl_Position), depth = -point.z;
    vec2 uv = point.xy + vec2(0.0, 0.16 * point.x + 0.1 * sin(0.9 * point.x));  // The strata dip and fold.
    slope = b.xy;
    strata = vec2(sin(5.3 * uv.y + 1.2 * sin(2.3 * uv.y) + 0.5 * sin(1.7 * uv.x)), sin(1.5 * uv.x + 2.0 * sin(1.1 * uv.y)) * sin(1.9 * uv.y + 1.0));

#if ROLE == 0
    uv /= slabs;
    // The rock takes little of the air's colour, and lamps never bring the two to the same lightness.
    vec3 leak = (0.14 * gleam_colour + 0.14 * haze_colour + 0.6) * (0.85 + 0.22 * b.w) * weather.x + 1.8 * c.rgb;
    towards = normalize(vec3(b.zw + vec2(-0.15, 0.45), 0.55)) * brightness(leak);
    vec3 lit = leak + 0.9 * lamplight(point - vec3(0.0, 0.0, 0.1), towards);
    air = (mix(0.16, 0.07, backlit) * seam_colour + vec3(0.001, 0.0, 0.002)) * dim;
    float since = bloomed(point.xy), reach = 1.0 / (1.0 + square(square(distance(point.xy, bloom.xy) / 0.75)));
    float wave = 1.6 * exp(-2.6 * max(since, 0.0)) * reach;
    light = vec4(lit * dim, bloom.w * saturate(8.0 * since) * (wave + reach * (0.6 + 0.15 * sin(2.0 * time))));
#else
    vec3 leak = 0.2 * gleam_colour + 0.55 * haze_colour + 1.1 * c.rgb;
    towards = normalize(vec3(0.8 * b.zw + vec2(-0.4, 0.6), 0.45)) * brightness(leak);
    vec3 lit = leak + 0.9 * lamplight(point * vec3(1.0, 1.0, ROLE == 1 ? 0.6 : 1.3), towards);
    towards /= 1.0 + 0.22 * brightness(lit);  // However it is lit, it must not pass for the front.
    float fog = ROLE == 3 ? 1.0 : ROLE == 1 ? 0.05 + 0.26 * depth : 1.0 - exp(-0.2 * depth);
    air = (mix(gloom_colour, haze(point), fog) * min(0.6 + 0.25 * backlit + 2.0 * fog, 1.0) + halos(point) + 0.04 * c.rgb) * dim;
    light = vec4(lit * (square(1.0 - fog) * dim * (ROLE == 1 ? 0.36 : 0.6) * mix(0.1, 0.5, backlit)), 0.0);
    uv = ROLE == 1 ? uv.yx * vec2(0.9, 1.5) + 0.25 * depth * b.wz : uv.yx * vec2(0.55, 0.9) + depth;
    // Whatever stands in the passage is in front of its walls.
    vec4 pushed = world_to_clip * vec4(point.xy, point.z - 0.4, 1.0);
    gl_Position.z = pushed.z / pushed.w * gl_Position.w;
#endif
    towards /= brightness(lit) + 1e-4;
#if ROLE == 3 || ROLE == 2 && DETAIL == 0
    float facing = saturate(0.1 + 0.95 * dot(normalize(vec3(slope, 1.0)), towards));
    air = exposed(air + light.rgb * mix(seam_colour, rock_colour, 0.5) * (facing * facing));
#endif
    place = vec4(uv / STONE_TILE, a.w, c.w);
}
