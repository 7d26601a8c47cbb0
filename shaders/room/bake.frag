#version 330 core
// Paints and lights one FACE of the room, once.
#include "common/view.glsl"
#include "room/paint.glsl"

in vec2 screen;
out vec4 pixel;

const vec3 SUNLIGHT = vec3(1.55, 1.40, 1.15);
const vec3 OPEN_FRONT = vec3(0.0, 0.0, 9.0);  // No shade there, since the room is seen to go on.

void main() {
    vec3 normal = face_normal(FACE), axis = face_axis(FACE);
    vec3 point = mix(mix(room_low, room_high, spread_on_face(FACE, screen)), vec3(face_level(FACE)), axis);
    paint_face(point);
    vec3 paint = from_srgb(canvas);

    // Light from all round, which fades into the corners.
    vec3 gaps = min(point - room_low, room_high - point + OPEN_FRONT) + 9.0 * axis;
    vec3 open = 1.0 - 0.20 / (1.0 + 7.0 * gaps) - 0.14 / (1.0 + 60.0 * gaps);
    vec3 around = mix(vec3(0.70, 0.66, 0.63), vec3(0.64, 0.68, 0.74), point.y / room_high.y);
    around *= open.x * open.y * open.z;
    vec3 to_patch = vec3(0.1, -0.3, -0.3) - point;  // The sunlit floor warms what is above it.
    around += vec3(0.42, 0.29, 0.17) * saturate(dot(normal, normalize(to_patch))) / (1.0 + 0.6 * dot(to_patch, to_patch));

    around *= FACE == 0 ? 1.28 : 1.0;  // The window's own wall has no other light.

    // The sky through the window, and the sun's picture of the panes.
    vec3 to_window = vec3(room_low.x - 0.3, WINDOW_MIDDLE.yx) - point;
    float sky = saturate(dot(normal, normalize(to_window))) * 1.5 / (1.0 + 0.35 * dot(to_window, to_window));
    float travel = (room_low.x - point.x) / light_direction.x;
    float sun = window_glass(point.zy + light_direction.zy * travel, 0.012 + 0.022 * travel, 0.0);
    vec3 direct = sky * vec3(1.0, 0.98, 0.95) + SUNLIGHT * (sun * saturate(dot(normal, light_direction)));

    vec3 light = paint * (around + direct) + shine;
    float share = paint.g * direct.g / max(light.g, 1e-4);
    pixel = vec4(sqrt(light / ART_RANGE), share) + dither();
}
