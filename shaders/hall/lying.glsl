// The light on the hall's wall and floor, and on what lies there, from what hall/shade.frag has added up.

uniform sampler2D hall_shade;

const vec3 NIGHT = vec3(0.018, 0.024, 0.06);  // what is left of the light while orbs shine

vec3 lying_light(vec3 point, vec2 screen) {
    vec4 depths = texture(hall_shade, screen), shade = max(depths, 0.0);
    vec4 left = exp(-shade / (1.0 + 0.22 * shade));  // What the balloons pass on keeps the deepest from black.
    vec3 light = 0.62 * left.rgb + 0.38 * mix(vec3(0.16, 0.13, 0.12) * left.rgb, vec3(1.0), left.a);
    vec3 glow = shade.rgb - depths.rgb;
    return light * mix(NIGHT, vec3(1.0), daylight) + glow / (2.0 + largest(glow)) * (1.0 - 0.85 * daylight);
}
