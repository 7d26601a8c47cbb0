// The light on what lies on the room's floor, which takes the floor's shade at this place on the screen.
#include "room/shape.glsl"

uniform sampler2D room_shade;

vec3 lying_light(vec3 point, vec2 screen) {
    vec4 shade = texture(room_shade, screen);
    float travel = (room_low.x - point.x) / light_direction.x;
    float sun = window_glass(point.zy + light_direction.zy * travel, 0.012 + 0.022 * travel, 0.0);
    return 1.15 * shade.rgb + vec3(1.0, 0.9, 0.75) * (shade.a * (0.22 + 0.55 * sun));
}
