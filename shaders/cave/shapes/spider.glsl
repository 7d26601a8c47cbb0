// Lengths are in radii of its body. state: the distance walked; its heading; how roused it is; 1 off the ceiling.
void paint(vec2 p) {
    const vec3 SHELL = vec3(0.035, 0.018, 0.05), VENOM = vec3(1.5, 0.13, 0.03), AMBER = vec3(1.6, 0.85, 0.08);
    float roused = state.z, hanging = state.w;
    p.x += 0.05 * roused * (1.0 - hanging) * sin(55.0 * time);
    float side = p.x < 0.0 ? -1.0 : 1.0, legs = 9.0, joints = 9.0;
    vec2 half_p = vec2(abs(p.x), p.y);
    for (int i = 0; i < 4; i++) {
        float beat = 2.6 * state.x + 7.0 * time * hanging + PI * i + 1.3 * side;
        vec2 knee = vec2(1.05 + 0.2 * i, 0.4 - 0.42 * i), foot = vec2(0.95 + 0.42 * i, 1.15 - 0.1 * i);
        float loose = max(hanging, i == 3 ? roused : 0.0);
        knee = mix(knee, vec2(1.5 - 0.1 * abs(i - 1.2), 0.95 - 0.55 * i), loose);
        foot = mix(foot, knee + vec2(0.75 - 0.38 * i, 0.45 - 0.75 * min(i, 2)), loose);
        vec2 swing = vec2(0.22 * sin(beat), -0.16 * max(cos(beat), 0.0));
        knee += 0.5 * swing;
        legs = min(legs, min(limb(half_p, vec2(0.3, -0.2 - 0.08 * i), knee, 0.12, 0.1), limb(half_p, knee, foot + swing, 0.1, 0.03)));
        joints = min(joints, distance(half_p, knee));
    }
    vec3 rim = (0.5 * gleam_colour + 0.15) * light;
    lay(vec3(0.003), legs - 0.07);
    lay(mix(0.7 * VENOM, AMBER, inside(joints - 0.24, 0.1)) * (0.65 - 4.0 * legs), legs);

    vec2 belly = (p - vec2(-0.08 * state.y, 0.25)) / 0.86;
    float stripes = inside(abs(fract(1.9 * (belly.y - 0.7 * abs(belly.x))) - 0.5) - 0.2 + 0.36 * abs(belly.x), 2.0 * PIXEL);
    vec3 normal = ball(belly);
    lay(vec3(0.003), 0.86 * (length(belly) - 1.1));
    vec3 back = mix(VENOM * (0.35 + 0.65 * normal.z) * (1.0 + roused), mix(SHELL, AMBER, roused), stripes);
    lay(back + wet(SHELL, normal), 0.86 * (length(belly) - 1.0));
    vec2 face = p - vec2(0.14 * state.y * (1.0 - hanging), -0.48), mirror = vec2(abs(face.x), face.y);
    lay(vec3(0.8, 0.75, 0.65), limb(mirror, vec2(0.22, -0.35), vec2(0.12 + 0.2 * roused, -0.76), 0.1, 0.01));
    normal = ball(face / vec2(0.62, 0.52));
    lay(matte(2.0 * SHELL, normal) + rim * 0.35 * square(1.0 - normal.z), 0.55 * (length(face / vec2(0.62, 0.52)) - 1.0));
    vec3 glare = mix(vec3(2.2, 2.0, 1.2), vec3(3.5, 1.6, 0.2), roused);
    float brow = mirror.y - 0.2 + roused * (0.3 - 0.7 * mirror.x);
    lay(glare, min(max(distance(mirror, vec2(0.22, -0.02)) - 0.17, brow), distance(mirror, vec2(0.42, 0.2)) - 0.065));
    vec2 gaze = 0.06 * setting.xy;
    lay(vec3(0.0), length(vec2(abs(face.x - gaze.x), face.y - gaze.y) - vec2(0.22, -0.03)) - 0.075);
}
