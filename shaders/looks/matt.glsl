// Soft, opaque latex.
#include "balloon/rubber.glsl"

vec4 look(Spot spot) { return vec4(glossed(scattered(spot, colour, 0.8), gloss(spot, 0.5)), 1.0); }
