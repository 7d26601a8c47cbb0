// The room's art. Lengths are metres; colours are written in sRGB.
#include "room_shape.glsl"

uniform float texels;  // along each side of a face

struct Paint { vec3 colour, glow; };

Paint paint_face(vec3 point) {
    vec3 c = FACE == 2 ? vec3(0.80, 0.62, 0.43) : FACE == 3 ? vec3(0.95) : vec3(0.60, 0.78, 0.78);
    return Paint(from_srgb(c), vec3(0.0));
}
