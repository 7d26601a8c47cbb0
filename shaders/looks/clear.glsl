// Latex with next to no dye.
#include "balloon/rubber.glsl"

vec4 look(Spot spot) {
    vec3 shine = gloss(spot, 0.02);
    return vec4(glossed(scattered(spot, colour, 1.0), shine), saturate(0.4 + square(1.0 - spot.facing) + shine.g));
}
