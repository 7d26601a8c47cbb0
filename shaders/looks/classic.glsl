// Opaque, glossy rubber.
#include "balloon/rubber.glsl"

vec4 look(Spot spot) {
    vec3 dye = mix(colour, sqrt(abs(colour)), 0.12 * saturate(spot.stretch - 1.0));
    return vec4(glossed(scattered(spot, dye, 0.6), gloss(spot, 0.02)), 1.0);
}
