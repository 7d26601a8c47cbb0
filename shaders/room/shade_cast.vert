#version 330 core
// One body's shadow tile, thrown along the light onto the plane of one face of the room.
#include "common/view.glsl"
#include "room/shape.glsl"

uniform mat3 light_axes;
in vec4 a;  // the tile's middle and half size as the light sees it, and its number: -1 for a ball
in vec4 b;  // the colour let through, and the share of the light that is stopped
in vec4 c;  // how far the shadow is thrown, and how blurred a ball's is
out vec3 point;
out vec2 tile;
out vec3 disc;  // from a ball's middle, and its blur; or 0
flat out vec4 tint;

void main() {
    int face = 1 << QUAD_COPY;  // 1, 2 and 4: the right wall, the floor and the back wall
    vec3 axis = face_axis(face);
    point = light_axes * vec3(a.xy + QUAD_CORNER * a.z, 0.0);
    point += light_direction * (face_level(face) - dot(point, axis)) / dot(light_direction, axis);
    tile = (0.5 + 0.5 * QUAD_CORNER + vec2(0.0, a.w)) / vec2(1.0, TILE_COUNT);
    disc = vec3(QUAD_CORNER, c.y);
    tint = vec4(b.rgb * daylight, b.a / (1.0 + 0.12 * c.x));
    gl_Position = world_to_clip * vec4(point, 1.0);
    if (dot(eye - point, face_normal(face)) < 0.0) gl_Position = vec4(0.0, 0.0, 2.0, 1.0);  // cut away
}
