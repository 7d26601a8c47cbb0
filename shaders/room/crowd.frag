#version 330 core
// The latex look, for a balloon of a crowd. What shows through it is taken to be more of the same.
#include "room/light.glsl"
#include "balloon/spot.glsl"

uniform float radius;
in vec3 point, smooth_normal;
in vec2 lighting;
flat in vec3 bare_colour;
out vec4 pixel;
const float torn = 0.0;

#include "looks/latex.glsl"

void main() {
    Spot spot;
    spot.to_eye = normalize(eye - point);
    spot.normal = normalize(smooth_normal);
    float pixel_in_radii = pixel_angle * distance(eye, point) / radius;
    spot.facing = min(sqrt(square(dot(spot.normal, spot.to_eye)) + 2.5 * pixel_in_radii), 1.0);
    spot.blur = 2.0 * pixel_in_radii / spot.facing;
    spot.stretch = 1.0;
    spot.open = lighting.x;
    spot.sunlight = lighting.y;
    colour = bare_colour;
    pixel = vec4(develop(look(spot).rgb), 1.0);
}
