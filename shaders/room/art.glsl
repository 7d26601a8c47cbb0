// Looks up the baked room: three columns of faces, with the high side of each axis above the low.
#include "room/shape.glsl"

uniform sampler2D room_art;
uniform float room_texels;  // along each side of a face
const float SEAM = 0.004;  // of the room's width

// How far a ray goes before it leaves through each pair of faces.
vec3 room_exits(vec3 origin, vec3 ray) {
    return (mix(room_low, room_high, greaterThan(ray, vec3(0.0))) - origin) / ray;
}

// Linear light where a ray leaves the room, blurred over `width` metres.
// Alpha is the share of it that comes straight from the window.
vec4 room_seen(vec3 origin, vec3 ray, vec3 exits, float width) {
    float travel = smallest(exits);
    float texels = clamp(width * room_texels / (room_high.z - room_low.z), 1.0, 32.0);
    float margin = texels / room_texels;
    vec3 at = (origin + ray * travel - room_low) / (room_high - room_low);
    // Seen from outside, the room goes on towards the eye as its own mirror image, short of the dark corner.
    vec2 start = ((origin - room_low) / (room_high - room_low)).xz;
    vec2 low = step(start, vec2(-0.01)) * SEAM, high = 1.0 - step(1.01, start) * SEAM;
    at.xz = high - abs(mod(at.xz - low, 2.0 * (high - low)) - (high - low));
    at = clamp(at, margin, 1.0 - margin);
    vec3 side = step(0.0, ray);
    vec2 tile = exits.x == travel ? vec2(at.z, at.y + side.x)
              : exits.y == travel ? vec2(at.x + 1.0, at.z + side.y)
                                  : vec2(at.x + 2.0, at.y + side.z);
    vec4 art = textureLod(room_art, tile * vec2(1.0 / 3.0, 0.5), log2(texels));
    return vec4(art.rgb * art.rgb * ART_RANGE, art.a);
}
