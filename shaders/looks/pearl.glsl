// Latex with flakes of mica in it.
#include "balloon/rubber.glsl"

vec4 look(Spot spot) {
    vec3 light = scattered(spot, colour, 0.4) * (0.7 + 0.5 * spot.facing * spot.facing);
    return vec4(glossed(light, 2.0 * gloss(spot, 0.5)), 1.0);
}
