// A look with water in it, or with ink or a face on it.
#if FILLED
#include "balloon/filled.glsl"
#else
#define filled look
#endif
#if !INKED && !FACED
#define decorated filled
#else
#include "balloon/rubber.glsl"
#if INKED
#include "balloon/ink.glsl"
#endif
#if FACED
#include "balloon/face.glsl"
#endif

vec4 decorated(Spot spot) {
    vec3 across = dFdx(home), up = dFdy(home), outward = cross(across, up) * (gl_FrontFacing ? 1.0 : -1.0);
    float span = dot(across, across) + dot(up, up), area = length(outward);
    // The knot and the outline's strip cover no area of the skin, and stay bare.
    float bare = step(area, 2e-3 * span + 1e-11), pixel_size = sqrt(0.25 * span + 0.5 * area + 1e-20);
    float paling = 0.2 * saturate(0.7 * (spot.stretch - 1.0));
    float cover = 0.0, shine = 0.45;
#if INKED
    if (is_inked) {
        vec4 ink = ink_at(outward, pixel_size) * (1.0 - bare);
        colour = mix(colour, mix(ink.rgb, 0.35 + 0.65 * colour, paling), ink.a);
        cover = ink.a * mix(ink_cover, 1.0, 0.75 * card_backdrop.a);  // A softbox in the foil would veil a face.
        spot.blur += ink_haze;
        shine -= ink_haze;
    }
#endif
    vec3 coat = colour;
#if FACED
    if (is_faced) {
        vec4 face = face_at(outward, pixel_size) * (1.0 - bare);
        coat = mix(colour, mix(face.rgb, colour, 0.4 * paling), face.a / max(mix(cover, 1.0, face.a), 1e-3));
        cover = mix(cover, 1.0, face.a);
        spot.blur += 0.3 * (1.0 - smoothstep(0.85, 1.2, length(on_face())));  // A window's panes would pass for an eye.
    }
#endif
    vec4 seen = filled(spot);
    if (cover > 0.0) {
        // It shines a little by itself, so that it still reads in the dark and on the shaded side.
        vec3 light = scattered(spot, coat, 0.3) + coat * (0.14 + 0.12 * card_backdrop.a + 0.4 * (1.0 - daylight));
        seen.rgb /= 1.0 + 1.6 * cover * max(largest(seen.rgb) - largest(coat), 0.0);  // A lamp in the foil would hide a face.
        seen = mix(seen, vec4(glossed(light, shine * gloss(spot, 0.04)), 1.0), cover);
    }
    return seen;
}
#endif
