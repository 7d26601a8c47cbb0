// Water behind the skin: it gathers the light on the far side, and a bubble of air rocks at the top.

vec4 filled(Spot spot) {
    vec4 dry = look(spot);
    if (!is_filled) return dry;
    vec3 light = dry.rgb, dye = sqrt(abs(colour));
    float away = dot(spot.normal, normalize(0.9 * spot.to_eye - light_direction - vec3(0.0, 0.5, 0.0)));
    vec3 wet = light * (0.50 + 0.45 * spot.facing) + main_light() * dye * dye * (0.85 * pow(saturate(away), 5.0));
    wet += main_light() * dye * (0.22 * pow(saturate(away), 14.0));
    float rocking = slosh * (dot(spot.normal, eye_right) + 0.2 * sin(7.0 * spot.normal.x));
    float above = (point.y - ball.y) / ball.w - 0.62 + rocking;
    float waterline = 1.0 - smoothstep(0.0, 0.035, abs(above));
    wet = mix(wet, light * 1.08 + 0.05 * dye, smoothstep(-0.01, 0.01, above));
    return vec4(wet + main_light() * dye * (0.22 * waterline), dry.a);
}
