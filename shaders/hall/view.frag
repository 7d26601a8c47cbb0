#version 330 core
// The hall behind everything: a painted wall, a skirting and a floor of pale boards, or a photo of a real wall.
#include "hall/light.glsl"
#include "hall/lying.glsl"

uniform sampler2D photo;
uniform vec3 plaster;      // linear
uniform vec4 photo_edges;  // m on the wall: left, bottom, right and top
in vec2 screen;
out vec4 pixel;

const vec3 GLOSS_PAINT = vec3(0.88, 0.87, 0.85);
const float SKIRTING = 0.11;  // m high
const vec2 BOARD = vec2(1.9, 0.19);  // m long and wide

// 1 on a line that is this many metres wide, which fades rather than thins below a pixel.
float line(float off, float width, float pixel_size) {
    return saturate(1.0 - abs(off) / (width + pixel_size)) * width / (width + pixel_size);
}

vec3 wall(vec2 at, float pixel_size) {
    vec3 paint = mix(plaster, GLOSS_PAINT, inside(at.y - SKIRTING, pixel_size));
    paint *= 1.0 - 0.3 * line(at.y - SKIRTING - 0.002, 0.004, pixel_size) - 0.16 * line(at.y - SKIRTING + 0.024, 0.006, pixel_size);
    return paint * (1.0 - 0.09 / (1.0 + 5.0 * at.y) - 0.45 * line(at.y, 0.006, pixel_size));
}

// `at` is along the wall, and out from it.
vec3 boards(vec2 at, vec2 pixel_size) {
    float row = floor(at.y / BOARD.y), along = at.x / BOARD.x + 0.382 * row * row;
    vec2 from_joint = (fract(vec2(along, at.y / BOARD.y) + 0.5) - 0.5) * BOARD;
    float shade = (chance(vec2(along, row)) - 0.5) * saturate(1.0 - 1.5 * pixel_size.y / BOARD.y);
    float joints = line(from_joint.x, 0.002, pixel_size.x) + line(from_joint.y, 0.002, pixel_size.y);
    return FLOOR_COLOUR * (1.0 + shade * vec3(0.07, 0.085, 0.11) - 0.3 * joints - 0.14 / (1.0 + 5.0 * abs(at.y)));
}

void main() {
    vec2 centred = screen * 2.0 - 1.0;
    vec3 ray = eye_right * (centred.x * half_view.x) + eye_up * (centred.y * half_view.y) - eye_back;
    // From behind, the wall is left out. A ray that meets nothing goes a long way.
    vec2 travels = max(eye.yz - vec2(0.0, wall_at), 0.0) / max(-ray.yz, 1e-4);
    travels = mix(travels, vec2(1e4), equal(travels, vec2(0.0)));
    vec2 on_floor = eye.xz + ray.xz * travels.x - vec2(0.0, wall_at), on_wall = eye.xy + ray.xy * travels.y;
    float pixel_size = pixel_angle * travels.y;
    float floor_share = travels.y < 1e3 ? inside(on_wall.y, pixel_size) : 1.0;
    vec3 paint = mix(wall(vec2(on_wall.x, max(on_wall.y, 0.0)), pixel_size), boards(on_floor, fwidth(on_floor)), floor_share);
    paint = mix(paint, plaster, smoothstep(40.0, 120.0, min(travels.x, travels.y)));
    // The window is at the left, and a lens is darker towards its corners.
    paint *= 1.0 - 0.035 * centred.x - 0.035 * dot(centred, centred);
#if PHOTO
    vec2 size = photo_edges.zw - photo_edges.xy, place = (on_wall - photo_edges.xy) / size;
    vec3 shown = texture(photo, vec2(place.x, 1.0 - place.y)).rgb;
    paint = mix(paint, shown, inside(box_distance((place - 0.5) * size, 0.5 * size), pixel_size) * step(travels.y, 1e3));
#endif

    vec3 light = lying_light(vec3(on_wall, wall_at), screen);
    pixel = vec4(to_srgb(min(paint * light, 1.0)) + dither(), 1.0);
}
