#version 330 core
// Takes the window's light away, and adds a little of the colour that shines through the rubber.
#include "common/view.glsl"
#include "room/shape.glsl"

uniform sampler2D tiles;
in vec3 point;
in vec2 tile;
in vec3 disc;
flat in vec4 tint;
out vec4 pixel;

void main() {
    float in_room = step(largest(max(room_low - point, point - room_high)), 1e-3);
    float covered = disc.z > 0.0 ? (1.0 - length(disc.xy)) / disc.z : texture(tiles, tile).r;
    float shadow = smoothstep(0.02, 0.92, covered) * in_room * tint.a;
    float travel = (room_low.x - point.x) / light_direction.x;
    float sun = inside(window_distance(point.zy + light_direction.zy * travel), 0.1);
    pixel = vec4(tint.rgb * ((0.035 + 0.2 * sun) * shadow), 1.0 - shadow);
}
