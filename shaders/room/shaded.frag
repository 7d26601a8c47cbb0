#version 330 core
// The room behind everything: the view of the empty room, times this frame's shadows and glow.
#include "room/shape.glsl"

uniform sampler2D room_view, room_shade;
in vec2 screen;
out vec4 pixel;

const vec3 SUN_TINT = vec3(1.06, 1.0, 0.88);

void main() {
    vec4 art = texture(room_view, screen);
    vec4 shade = texture(room_shade, screen);
    shade.rgb += dither();
    vec3 light = mix(2.0 * shade.rgb, vec3(shade.a), min(art.a * SUN_TINT, 1.0));
    pixel = vec4(develop(art.rgb * art.rgb * ART_RANGE * light), 1.0);
}
