#version 330 core
// One vertex of one balloon of a crowd: see balloon_app/toy/draw/crowd.py.
#include "room/light.glsl"

uniform sampler2D surfaces;  // a row for each balloon: each vertex's position, then its normal
in vec3 parents, shares;
in vec3 offset, facing;
in vec4 dye;       // linear colour, and the balloon's row
in vec4 crowding;  // the way to its neighbours, and how many there are
out vec3 point, smooth_normal;
out vec2 lighting;  // openness and sunlight
flat out vec3 bare_colour;

vec3 fetch(float vertex, int part) { return texelFetch(surfaces, ivec2(2 * int(vertex) + part, dye.w), 0).xyz; }

void main() {
    mat3 corners = mat3(fetch(parents.x, 0), fetch(parents.y, 0), fetch(parents.z, 0));
    mat3 normals = mat3(fetch(parents.x, 1), fetch(parents.y, 1), fetch(parents.z, 1));
    vec3 at = corners * shares, outward = normalize(normals * shares);
    // Half way to the corners' tangent planes lies the ball that they were taken from.
    vec3 gaps = vec3(dot(corners[0], normals[0]), dot(corners[1], normals[1]), dot(corners[2], normals[2])) - at * normals;
    at += normals * (0.53 * shares * gaps);
    vec3 side = normalize(cross(outward, vec3(0.31, 0.12, 0.94)));
    mat3 axes = mat3(side, cross(outward, side), outward);
    point = confined(at + axes * offset);
    smooth_normal = axes * facing;
    float hidden = saturate(0.035 * crowding.w + 0.1 * dot(smooth_normal, crowding.xyz));
    float shadowed = saturate(0.14 * dot(light_direction + 0.5 * smooth_normal, crowding.xyz));
    lighting = vec2(openness(point, smooth_normal) * (1.0 - 0.6 * hidden), 1.0 - 0.5 * shadowed);
    bare_colour = dye.rgb;
    gl_Position = world_to_clip * vec4(point, 1.0);
}
