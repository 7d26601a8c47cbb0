// Soft, solid latex: light spreads a long way inside it, and its surface has a broad sheen.
#include "balloon/rubber.glsl"
#include "balloon/dyed.glsl"

vec4 look(Spot spot) {
    vec3 dye = 0.004 + 0.95 * dyed(spot, 0.5);
    vec3 light = 0.96 * scattered(spot, dye, 0.45) + inner_glow(spot, dye);
    vec3 ray = reflect(-spot.to_eye, spot.normal);
    vec3 lamps = 0.03 * highlights(vantage(point), ray, 0.18 + spot.blur);
    lamps /= 1.0 + 2.2 * lamps;  // However bright a window is, it only raises a bloom.
    lamps *= 1.0 + 1.3 * smallest(dye);  // A pale balloon is near the top of the screen's range, which flattens it.
    lamps += main_light() * (0.07 * pow(saturate(0.5 + 0.5 * dot(ray, light_direction)), 9.0));
    vec3 sky = ambient(ray) * (0.012 + 0.012 * ray.y + 0.3 * square(1.0 - spot.facing) * (1.0 - spot.facing));
    vec3 sheen = lamps * spot.sunlight + sky * square(spot.open);
    return vec4(light * (1.0 - 0.3 * saturate(sheen.g)) + sheen, 1.0);
}
