// A glassy shell round slowly turning veils of light. A touch sends rings across it.

const int VEILS = 4;

// A wave like a sine of period 1, made of a few multiplications.
vec3 wave(vec3 x) {
    x = abs(fract(x) * 2.0 - 1.0);
    return x * x * (6.0 - 4.0 * x) - 1.0;
}

// Space wound into a whirlpool and folded over itself. Veils lie where x is near zero; y thins them.
vec2 swirl(vec3 p) {
    vec2 turn = wave(vec3(0.0, 0.25, 0.0) + 0.06 * time - 0.62 * length(p.xy) + 0.16 * p.z + seed).xy;
    p.xy = mat2(turn.x, turn.y, -turn.y, turn.x) * p.xy;
    p += 0.16 * wave(0.75 * p.yzx + time * vec3(0.070, 0.045, 0.055));
    p += 0.06 * wave(1.9 * p.yxy - time * vec3(0.110, 0.145, 0.085));
    return vec2(3.2 * p.x * p.y, wave(0.6 * p + 0.4 * p.yzx).x);
}

// Specks of light that drift round inside.
float motes(vec3 p, float width) {
    vec2 turn = wave(vec3(0.0, 0.25, 0.0) + 0.025 * time).xy;
    vec2 cell = mat2(turn.x, turn.y, -turn.y, turn.x) * p.xy * 6.0;
    float luck = chance(cell);
    vec2 off = fract(cell) - 0.2 - 0.6 * fract(luck * vec2(37.0, 91.0));
    float twinkle = saturate(wave(vec3(0.3 * time + 9.0 * luck)).x);
    return twinkle * square(saturate(1.0 - length(off) / min(0.05 + 0.09 * luck + 2.0 * width, 0.2))) * saturate(1.2 - 8.0 * width);
}

// The light of the rings, and their slope.
vec2 ripples() {
    vec2 sum = vec2(0.0);
    vec4 strengths = from_table(TOUCH_STRENGTHS_AT);
    for (int i = 0; i < RIPPLES; i++) {
        vec4 touch = from_table(TOUCHES_AT + i);
        float age = touch.w, away = distance(home, touch.xyz);
        float behind = 0.12 + 1.7 * age - away;
        float swell = saturate(14.0 * behind) * square(saturate(1.0 - behind / 0.9)) * square(saturate(1.0 - age / 1.6));
        float ring = wave(vec3(4.2 * behind - 0.3)).x;
        sum += (0.4 + 0.6 * strengths[i]) * step(1e-3, strengths[i]) * swell * vec2(square(square(0.5 + 0.5 * ring)), ring);
    }
    return sum;
}

// A pure colour some way round the wheel, towards blue and violet.
vec3 neighbour_hue(vec3 hue) {
    vec3 mixed = hue.r >= hue.g && hue.g > hue.b + 0.1 ? hue * vec3(1.0, 0.15, 1.0) + vec3(0.0, 0.0, 0.04)
               : hue.g > hue.r ? hue * vec3(1.0, 0.3, 1.0) + vec3(0.08, 0.0, 0.6)
                               : hue.bgr * vec3(1.0, 0.5, 1.0) + vec3(0.25, 0.0, 0.1);
    return mixed / largest(mixed);
}

vec4 look(Spot spot) {
    vec2 rings = ripples();
    vec3 hue = colour / max(largest(colour), 0.01);
    vec3 second_hue = neighbour_hue(hue);

    mat3 to_camera = mat3(eye_right, eye_up, eye_back);  // The whirlpool always faces the eye.
    vec3 ray = refract(-spot.to_eye, spot.normal, 0.80 + 0.10 * rings.y) * to_camera;
    vec3 start = (point - ball.xyz) * to_camera / ball.w;
    float chord = 1.5 * max(-dot(ray, spot.normal * to_camera), 0.0);
    vec3 light = hue * second_hue * 0.06 + vec3(0.002, 0.002, 0.012);
    for (int i = 0; i < VEILS; i++) {
        float depth = (i + 0.4) / VEILS;
        vec2 field = swirl(start + ray * (chord * depth * 0.8));
        float softness = 0.004 + 0.35 * depth * depth * depth + 0.15 * spot.blur;
        float veil = square(softness / (softness + field.x * field.x)) * square(0.6 + 0.4 * field.y);
        light += mix(hue, second_hue, saturate(1.1 * depth - 0.4 * field.y)) * (veil * (1.15 - 0.9 * depth));
        light += 0.30 * veil * veil * square(1.0 - depth);
    }
    light += (hue + 0.8) * (1.6 * motes(start + 0.35 * ray, spot.blur));
    float miss2 = dot(start, start) - square(dot(start, ray));  // from the centre, squared
    float heart = square(0.05 / (0.05 + miss2)) * (1.0 + 0.12 * sin(2.2 * time + 6.0 * seed));
    light += (hue * 2.0 + 1.8 * heart) * heart;
    light *= 0.25 + 0.75 * spot.open;
    light += mix(hue, second_hue, 0.5 + 0.5 * spot.normal.y) * (1.5 * square(1.0 - spot.facing) * (1.0 - spot.facing));
    light += (hue + 0.1) * (1.5 * saturate(length(start) - 1.05)) + 0.8 * fresnel(spot.facing);
    light += (hue + 0.35) * (2.0 * rings.x);
    light += (0.03 + 0.06 * hue) * highlights(vantage(point), reflect(-spot.to_eye, spot.normal), 0.02 + spot.blur) / (1.0 + 3.0 * daylight);
    vec3 ember = mix(0.12 * second_hue, 1.6 * hue + 0.3, square(1.0 - spot.facing));
    return vec4(mix(light, ember, torn * saturate(2.5 - 2.5 * spot.stretch)), 1.0);
}
