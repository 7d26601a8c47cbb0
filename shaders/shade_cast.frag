#version 330 core
// Takes the window's light away, and adds a little of the colour that shines through the rubber.
#include "room_shape.glsl"

uniform sampler2D tiles;
in vec3 point;
in vec2 tile;
flat in vec4 tint;
out vec4 pixel;

void main() {
    float in_room = step(largest(max(room_low - point, point - room_high)), 1e-3);
    float shadow = smoothstep(0.02, 0.92, texture(tiles, tile).r) * in_room * tint.a;
    pixel = vec4(tint.rgb * (0.22 * shadow), 1.0 - shadow);
}
