// Free water. No balloon wears this. Its stretch is 1 plus its depth, and the whiter its colour the rougher it is.

vec3 ruffle(vec3 p) {
    return vec3(noise(p.yz + 0.6 * p.x), noise(p.zx + 0.6 * p.y + 17.0), noise(p.xy + 0.6 * p.z + 41.0)) - 0.5;
}

vec4 look(Spot spot) {
    const vec3 BLUE = vec3(0.10, 0.48, 1.0), CLEAR = vec3(0.62, 0.88, 1.0);
    float depth = spot.stretch - 1.0, body = smoothstep(0.3, 1.0, depth);
    if (depth < 0.005) discard;
    float foam = saturate((colour.r - 0.34) / 0.66);
    vec3 grain = mix(point * 22.0 + vec3(0.0, 0.7 * time, 0.0), home * 9.0, body);
    vec3 ripples = ruffle(grain) + 0.6 * foam * ruffle(2.7 * grain);
    vec3 normal = normalize(spot.normal + ripples * (0.16 - 0.14 * body + 0.75 * foam));
    float facing = saturate(dot(normal, spot.to_eye)), blur = 0.03 + 0.5 * spot.blur;

    // A body bends the scenery, once on each side, and gathers the lamps on the side away from them.
    vec3 above = point + vec3(0.0, 0.01, 0.0), bounced = reflect(-spot.to_eye, normal);
    vec3 onward = normalize(2.0 * refract(-spot.to_eye, normal, 0.75) + spot.to_eye);
    float gathered = square(square(saturate(0.3 - 0.75 * dot(normal, normalize(light_direction - 0.9 * spot.to_eye)))));
    gathered = square(gathered) * (0.6 + 1.6 * saturate(0.5 + 2.5 * ripples.z));
    vec3 through = mirrored(above, onward, blur) * CLEAR * (0.25 + 0.75 * facing);
    through += main_light() * (BLUE * 0.07 + CLEAR * 0.6 * gathered) + ambient(normal) * CLEAR * 0.1;
    through += highlights(vantage(point), onward, blur + 0.1) * CLEAR * 0.02;
    vec3 film = main_light() * mix(BLUE, CLEAR, smoothstep(0.08, 0.2, ripples.x) * 0.55) * 0.8;

    float mirror = 0.04 + 0.45 * fresnel(facing);
    vec3 light = mix(mix(film, through, body), 1.3 * mirrored(above, bounced, blur), mirror);
    float froth = smoothstep(0.5, 0.95, foam + 0.35 * ripples.y);
    vec3 glints = highlights(vantage(point), bounced, blur) * 0.06;
    light = mix(light, main_light() * vec3(0.85, 0.97, 1.15), 0.8 * froth) + glints;
    float opacity = mix(0.42 + 0.4 * froth + 0.3 * mirror + glints.g, 1.0, body);
    return vec4(light, saturate(opacity) * smoothstep(0.0, 0.25, depth));
}
