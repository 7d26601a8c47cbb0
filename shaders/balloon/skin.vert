#version 330 core
// Bends a template (see balloon_app/draw/templates.py) into one instance (see calls.py there).
#include "common/view.glsl"
#include "common/maths.glsl"
#include "balloon/table.glsl"
#include SURROUNDINGS

uniform isampler2D instances;
uniform int first_instance;
uniform sampler2D states, rests;  // two texels for each vertex, in the columns that records.py names
in vec3 corners, shares;
in vec3 hem;  // mean radii out from the rim; 1 where it has faded; 1 on its front and -1 on its back

out vec3 point, smooth_normal, home, seam, bare_colour, bounce;
out vec4 state;  // stretch, openness, sunlight, coverage
flat out int row;
flat out vec4 ball, mood;
flat out vec2 kind;
flat out mat3 rotation;

#include "balloon/neighbours.glsl"

ivec2 texel_at(int index) { return ivec2(index & (LINE - 1), uint(index) / uint(LINE)); }

// One of the two texels of each of three vertices.
mat3x4 fetch(sampler2D from, ivec3 vertices, int which) {
    ivec3 at = 2 * vertices + which;
    return mat3x4(texelFetch(from, texel_at(at.x), 0), texelFetch(from, texel_at(at.y), 0), texelFetch(from, texel_at(at.z), 0));
}

vec3 unpacked(float paint) { return from_srgb(vec3(ivec3(paint) >> ivec3(16, 8, 0) & 255) / 255.0); }

vec3 unit(vec3 v) { return v * inversesqrt(dot(v, v) + 1e-30); }

// For each corner, how far its normal faces away from the origin that `points` are measured from.
vec3 heights(mat3 points, mat3 normals) {
    return vec3(dot(points[0], normals[0]), dot(points[1], normals[1]), dot(points[2], normals[2]));
}

// From a flat face to the curve that its corners' normals describe. On a ball, this reaches the sphere.
vec3 bulge(mat3 points, mat3 normals, vec3 weights) {
    normals = mat3(unit(normals[0]), unit(normals[1]), unit(normals[2]));
    float agreement = max(length(normals * weights), 0.8);
    vec3 to_tangent_planes = heights(points, normals) - (points * weights) * normals;
    return normals * (weights * to_tangent_planes) / (agreement * (1.0 + agreement));
}

void main() {
    ivec4 instance = texelFetch(instances, texel_at(first_instance + gl_InstanceID), 0);
    row = instance.x >> 2;
    int part = PARTS_AT + 4 * (instance.x & 3);
    bool is_end = part > PARTS_AT, is_outline = CROWDED == 0 && corners.x < 0.0;
    mat3x4 placing = mat3x4(from_table(part), from_table(part + 1), from_table(part + 2));
    vec4 source = from_table(part + 3);
    ball = from_table(BALL_AT);
    mood = from_table(MOOD_AT);
    mood.x *= 0.6 + 0.4 * sin(25.0 * time);
    kind = CROWDED == 0 ? from_table(KIND_AT).xy : vec2(0.0);
    rotation = mat3(from_table(ROTATION_AT).xyz, from_table(ROTATION_AT + 1).xyz, from_table(ROTATION_AT + 2).xyz);

    ivec3 vertices = is_outline ? max(instance.yzw, 0) : ivec3(corners);
    mat3x4 places = fetch(states, int(source.x) + vertices, 0), bends = fetch(states, int(source.x) + vertices, 1);
    mat3 points = mat3(places), normals = mat3(bends);
#if !CROWDED
    for (int i = 0; i < 3; i++) points[i].x += source.w * square(max(points[i].z, 0.0));  // Gas flaps an open neck.
#endif
    vec3 weights = shares;
    bool along_edge = is_outline && instance.w < 0;
    if (is_outline) {
        // It runs from where the normal turns away from the eye on one edge to where it does on the next.
        vec3 facing = (eye - ball.xyz) * normals - heights(points, normals);
        vec2 turns = clamp(facing.x / (facing.x - facing.yz + 1e-20), 0.0, 1.0);
        weights.yz = along_edge ? vec2(shares.x, 0.0) : turns * vec2(1.0 - shares.x, shares.x);
        weights.x = 1.0 - weights.y - weights.z;
    }
    vec4 bend = bends * weights;
    vec3 rise = along_edge ? vec3(0.0) : bulge(points, normals, weights);
    point = vec4(points * weights + rise, 1.0) * placing;
    smooth_normal = unit(bend.xyz * mat3(placing));
    float stretch = (places * weights).w, hollowness = bend.w, coverage = 1.0;
    stretch = is_end ? mix(source.z, SLACK, stretch) : stretch;

#if !CROWDED
    vec3 to_eye = unit(eye - point), outward = unit(smooth_normal - to_eye * dot(smooth_normal, to_eye));
    float pixel_width = pixel_angle * distance(eye, point);
    if (is_outline) {  // The strip reaches from the flat face, which is surely covered, to a pixel past the curve.
        outward = along_edge ? unit(cross((points[1] - points[0]) * mat3(placing), to_eye)) : outward;
        float gap = max(dot(rise, outward), 0.0) + (along_edge ? 0.0 : 0.5 * pixel_width);
        point += shares.y > 0.5 ? outward * pixel_width : -outward * gap;
        // Smoothed normals may turn away where the skin does not. Such a false outline sinks out of sight.
        point -= to_eye * (along_edge ? 0.0 : 6.0 * pixel_width);
        coverage = shares.y > 0.5 ? 0.0 : 1.0 + gap / pixel_width;
    } else if (hem.z != 0.0) {
        // A long word has no wider a hem than one letter, or it would fill the gaps between strokes.
        point += bend.xyz * (hem.x * min(kind.y, min(ball.w, 0.06))) + outward * (hem.y * pixel_width);
        smooth_normal = hem.z * unit(cross(bend.xyz, points[1] - points[0]));
        stretch = 1.0;
        hollowness = -1.0;
        coverage = 1.0 - hem.y;
    }
#endif
    point = confined(point);

    vertices = int(source.y) + (is_end ? ivec3(0) : vertices);  // An end is painted as the vertex that it is on.
    mat3x4 homes = fetch(rests, vertices, 0);
    home = mat3(homes) * weights;
    seam = mat3(fetch(rests, vertices, 1)) * weights;
    vec4 colour = from_table(COLOUR_AT);
    bare_colour = colour.rgb;
#if !CROWDED
    if (colour.a > 0.5) bare_colour = mat3(unpacked(homes[0].w), unpacked(homes[1].w), unpacked(homes[2].w)) * weights;
#endif

    float hollow = smoothstep(-0.7, 3.5, hollowness);
    vec2 lit = vec2(openness(point, smooth_normal) * (1.0 - 0.5 * hollow), 1.0 - 0.35 * hollow);
    Shading left = among_neighbours(point, smooth_normal, ball.w);
    bounce = left.bounce * lit.x * (0.3 * ambient(smooth_normal) + 0.55 * main_light());
    state = vec4(stretch, lit * vec2(left.open, left.sunlight), coverage);
    gl_Position = world_to_clip * vec4(point, 1.0);
}
