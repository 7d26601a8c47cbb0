// A chart, and no balloon's own look. Its stretch runs from 0 to 1 along the scale: see balloon_app/view/stretch.py.
#include "balloon/rubber.glsl"

uniform vec3 stretch_colours[6];  // sRGB

vec4 look(Spot spot) {
    float along = 5.0 * saturate(spot.stretch);
    int stop = min(int(along), 4);
    vec3 dye = from_srgb(mix(stretch_colours[stop], stretch_colours[stop + 1], along - float(stop)));
    spot.stretch = 1.0;
    // Nearly even light, so that a colour can be read off the scale.
    float light = (0.55 + 0.35 * spot.facing + 0.12 * dot(spot.normal, light_direction)) * (0.7 + 0.3 * spot.open);
    return vec4(dye * light + 0.2 * gloss(spot, 0.1), 1.0);
}
