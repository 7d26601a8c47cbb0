#version 330 core
// A tumbling slip of paper, which lies down flat as it reaches the floor. A negative size makes it metal.
#include "common/view.glsl"
#include "common/maths.glsl"

in vec4 a;  // position, red
in vec4 b;  // green, blue, size, angle
out vec2 corner;
out vec4 paper;  // its colour on screen, and whether it is round

void main() {
    vec3 colour = vec3(a.w, b.xy);
    float luck = fract(dot(colour, vec3(917.0, 431.0, 653.0)));  // No two slips have quite one colour.
    float heading = 40.0 * luck + 0.23 * b.w;
    float aloft = saturate(abs(a.y - 0.002) / 0.02);
    vec3 hinge = normalize(vec3(cos(heading), aloft * (luck - 0.5) * 1.6, sin(heading)));
    vec3 level = vec3(-sin(heading), 0.0, cos(heading));
    float tilt = (mod(b.w + 0.5 * PI, PI) - 0.5 * PI) * aloft;
    vec3 flap = level * cos(tilt) + cross(level, hinge) * sin(tilt);
    vec3 normal = cross(hinge, flap);

    bool round_slip = fract(7.0 * luck) < 0.4;
    corner = QUAD_CORNER * 1.3;  // with room for the soft edge
    vec2 reach = corner * b.z * (round_slip ? vec2(0.85) : vec2(1.15, 0.62));
    gl_Position = world_to_clip * vec4(a.xyz + hinge * reach.x + flap * reach.y, 1.0);

    float glint = pow(abs(dot(normal, normalize(light_direction + normalize(eye - a.xyz)))), 30.0);
    vec3 light = from_srgb(colour) * (0.55 + 0.65 * abs(dot(normal, light_direction))) + 0.35 * glint;
    if (b.z < 0.0) {  // A mirror is dark until it faces a lamp, and a slip curls, so it flashes from one end.
        vec3 curled = normalize(normal + 0.25 * hinge * corner.x);
        float flash = abs(dot(curled, normalize(eye_back + 0.35 * eye_up - 0.35 * eye_right)));
        light = from_srgb(colour) * (0.42 + 0.6 * flash * flash + 2.2 * pow(flash, 16.0)) + 0.5 * pow(flash, 60.0);
    }
    paper = vec4(develop(light * (0.25 + 0.75 * daylight)), round_slip);
}
