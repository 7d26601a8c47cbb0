// What a look is told of one point of a skin.
#include "common/maths.glsl"

vec3 colour;  // linear, with any ink

struct Spot {
    vec3 normal, to_eye;
    float facing;    // the cosine between those two
    float blur;      // radians that a reflection turns through in one pixel
    float stretch;   // 1 at normal inflation
    float open;      // the share of the ambient light that arrives
    float sunlight;  // the share of the main light that arrives
    vec3 bounce;     // the light that comes from other balloons
};

float fresnel(float facing) { return (1.0 - facing) * square(square(1.0 - facing)); }
