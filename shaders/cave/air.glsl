// The cave's colours, lamps and haze, in linear light. See balloon_app/cave_game/draw/themes.py.
#include "common/view.glsl"
#include "common/maths.glsl"

const int LAMPS = 4;
const vec3 GOLD = vec3(1.0, 0.48, 0.07);

uniform vec3 rock_colour, seam_colour, moss_colour, gloom_colour, haze_colour, gleam_colour, crystal_colour;
uniform float backlit;  // 1 for dark rock against bright air; 0 for bright rock against dark air
uniform vec3 weather;  // how bright the rock is; and how strongly water ripples its light, and beams cross its air
uniform vec4 lamp_places[LAMPS];  // and the distance at which each has fallen to a quarter
uniform vec4 lamp_colours[LAMPS];
uniform vec4 bloom;   // the nearest lit checkpoint: x, y, seconds since it lit, and its strength
uniform vec4 player;  // the balloon's centre and radius

float brightness(vec3 light) { return dot(light, vec3(0.35, 0.5, 0.15)); }

// What the lamps cast on a point. `towards` gains their directions, each in proportion to its brightness.
vec3 lamplight(vec3 point, inout vec3 towards) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < LAMPS; i++) {
        vec3 to_lamp = lamp_places[i].xyz - point;
        float range2 = dot(to_lamp, to_lamp) + 1e-4;
        vec3 light = lamp_colours[i].rgb / square(1.0 + range2 / square(lamp_places[i].w));
        towards += to_lamp * (inversesqrt(range2) * brightness(light));
        sum += light;
    }
    return sum;
}

// Seconds since a checkpoint's wave of light passed this point; negative until it does.
float bloomed(vec2 point) { return bloom.z - distance(point, bloom.xy) / 2.4; }

// The light in the air along the line of sight to a point: pools of mist, slanting beams and the lamps' halos.
vec3 haze(vec3 point) {
    vec3 ray = (point - eye) / (eye.z - point.z);
    vec2 far = eye.xy + ray.xy * (eye.z + 5.0);
    float pool = 0.5 + 0.28 * sin(0.62 * far.x + 1.4 * sin(0.45 * far.y)) + 0.75 * ray.y;
    float across = far.x + 0.42 * far.y;
    float beams = saturate(0.5 * sin(2.1 * across + 0.11 * time) + 0.35 * sin(4.3 * across - 0.17 * time) + 0.25);
    vec3 air = mix(gloom_colour, haze_colour, saturate(0.35 + 0.9 * pool));
    air += gleam_colour * ((0.6 + 0.4 * backlit) * square(saturate(pool)) * (0.26 + weather.z * beams * beams));
    return air;
}

// The lamps' light that the air scatters towards the eye, in front of a point.
vec3 halos(vec3 point) {
    vec2 in_plane = eye.xy + (point.xy - eye.xy) * (eye.z / (eye.z - point.z));
    vec3 sum = vec3(0.0);
    for (int i = 0; i < LAMPS; i++) {
        vec2 off = (in_plane - lamp_places[i].xy) / lamp_places[i].w;
        sum += lamp_colours[i].rgb / square(1.0 + 5.0 * dot(off, off));
    }
    return (0.03 + 0.03 * backlit) * sum;
}

// Close to `develop`, at a third of its cost in software.
vec3 exposed(vec3 light) { return sqrt(light * (1.35 / (1.0 + 0.62 * largest(light)))); }

float vignette(vec4 clip) {
    vec2 screen = clip.xy / clip.w;
    return 1.0 - (0.3 + 0.12 * backlit) * smoothstep(0.25, 2.1, dot(screen, screen));
}
