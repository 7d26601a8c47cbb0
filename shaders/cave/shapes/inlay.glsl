// Set in the face of the rock, or painted on it. state.x: its Inlay, as in balloon_app/cave_game/draw/themes.py.
void fossil(float gap) {
    lay(vec3(0.0), gap - 0.035);
    laid *= 0.4;
    lay((0.3 * rock_colour + 0.06) * (0.25 + 0.5 * light), gap);
}

void geode(vec2 p) {
    float range = length(p * vec2(1.0, 1.35)) * (1.0 + 0.12 * sin(3.0 * atan(p.y, p.x + 1e-6) + 20.0 * SEED));
    float facets = chance(9.0 * turned(p, 0.7 + 1.5 * range)), twinkle = square(saturate(sin(time + 40.0 * facets)));
    lay(0.1 * gloom_colour, range - 0.9);
    lay(mix(0.2 * rock_colour, 0.25 * tint.rgb + 0.08, 0.5 + 0.5 * sin(34.0 * range)) * (0.3 + 0.4 * light), range - 0.82);
    lay(tint.rgb * (0.1 + 1.6 * range * range) * (0.25 + 0.4 * facets + 0.35 * twinkle), range - 0.56);
}

void ribbed(vec2 p, bool fish) {
    p.y -= 0.5 * (luck(1.0) - 0.5) * p.x * p.x;
    float ribs = max(abs(fract(6.0 * (p.x + 0.6 * abs(p.y))) - 0.5) / 6.0 - (fish ? 0.022 : 0.05), abs(p.x) - 0.75);
    float gap = min(max(ribs, abs(p.y) - 0.34 + 0.55 * square(p.x - 0.1)), limb(p, vec2(-0.85, 0.0), vec2(0.7, 0.0), 0.025, 0.03));
    float head = max(max(abs(p.y) - 0.6 * (1.02 - p.x), 0.55 - p.x), 0.05 - distance(p, vec2(0.72, 0.05)));
    float tail = max(abs(p.y) + 0.9 * (p.x + 0.68), -p.x - 0.88 - 0.5 * abs(p.y));
    fossil(fish ? min(gap, min(head, tail)) : gap);
}

void ammonite(vec2 p) {
    const float GROWTH = 0.75;  // of the radius's logarithm, in each turn
    float range = length(p) + 1e-4, turn = atan(p.y, p.x + 1e-6) / (2.0 * PI) + 0.5;
    float whorl = log(range) / GROWTH - turn + 1.0, across = 2.0 * fract(whorl) - 1.0;
    float ribs = sin(2.0 * PI * 22.0 * turn + 1.5 * across) * saturate(range / PIXEL / 14.0 - 0.3);
    vec3 normal = ball((0.85 * across * p + 0.35 * ribs * vec2(-p.y, p.x)) / range);
    float gap = 0.5 * whorl * range;
    lay(vec3(0.0), gap - 0.05);
    laid *= 0.45;
    lay(matte(0.4 * rock_colour + 0.04, normal) * (1.0 - 0.8 * square(across * across)) + 0.2 * gloom_colour, gap);
}

void gems(vec2 p) {
    for (int i = 0; i < 4; i++) {
        float size = 0.36 - 0.07 * i;
        vec2 q = turned(turned(p, 2.3 * i) - vec2(0.0, i == 0 ? 0.0 : 0.62), 6.0 * luck(i)) / size;
        float gap = max(abs(q.x) * 1.5, abs(q.y) + 0.7 * abs(q.x)) - 1.0;
        float facet = gap < -0.45 ? 0.55 : 0.5 + 0.3 * sign(q.x) + 0.18 * sign(q.y);
        float twinkle = square(square(saturate(sin(0.9 * time + 40.0 * luck(i + 4.0)))));
        lay(0.15 * gloom_colour, (gap - 0.2) * size);
        lay((tint.rgb + 0.3 * twinkle) * facet * (0.16 + 0.2 * light + 0.6 * twinkle), 0.7 * gap * size);
    }
}

// The point in the frame of the nearest of this many spokes: along it, and its distance to the side.
vec2 spoke(vec2 p, float count) {
    float angle = (fract(atan(p.x, p.y + 1e-6) * count / (2.0 * PI) + 0.5) - 0.5) * 2.0 * PI / count;
    return length(p) * vec2(cos(angle), abs(sin(angle)));
}

void dragonfly(vec2 p) {
    p.x = abs(p.x - 0.25 * (luck(0.0) - 0.5) * square(min(p.y, 0.0)));
    float gap = min(limb(p, vec2(0.0, 0.45), vec2(0.0, -0.9), 0.06, 0.03 + 0.01 * sin(50.0 * p.y)), distance(p, vec2(0.05, 0.6)) - 0.08);
    for (int i = 0; i < 2; i++) {
        float wing = limb(p, vec2(0.1, 0.38 - 0.16 * i), vec2(0.78 - 0.1 * i, 0.55 - 0.5 * i), 0.03, 0.13);
        gap = min(gap, min(abs(wing) - 0.016, max(wing, abs(fract(7.0 * p.x) - 0.5) / 7.0 - 0.012)));
    }
    fossil(gap);
}

void starfish(vec2 p) {
    vec2 q = spoke(turned(p, (luck(0.0) - 0.5) * length(p)), 5.0);
    float gap = limb(q, vec2(0.0), vec2(0.7, 0.0), 0.24, 0.05);
    float studs = inside(length(vec2((fract(7.0 * q.x) - 0.5) / 7.0, q.y)) - 0.03, PIXEL);
    lay(vec3(0.0), gap - 0.05);
    laid *= 0.45;
    lay(mix(vec3(0.26, 0.12, 0.3), vec3(0.4, 0.3, 0.16), luck(1.0)) * (0.2 + 0.4 * light) * (0.6 - 4.0 * gap + studs), gap);
}

void scallop(vec2 p) {
    p.y += 0.7;
    float angle = atan(p.x, p.y + 1e-6), ribs = abs(sin(9.0 * angle));
    float gap = min(max(length(p) - 1.4 + 0.3 * angle * angle - 0.06 * ribs, 0.7 * (abs(p.x) - 1.1 * p.y)), box_distance(p - vec2(0.0, 0.14), vec2(0.36, 0.12)));
    lay(vec3(0.0), gap - 0.06);
    laid *= 0.45;
    lay((0.3 * moss_colour + 0.03) * (0.2 + 0.4 * light) * (0.45 + 0.55 * ribs), gap);
}

void snowflake(vec2 p) {
    vec2 q = spoke(p, 6.0);
    float gap = limb(q, vec2(0.0), vec2(0.85, 0.0), 0.03, 0.015);
    for (int i = 0; i < 3; i++) {
        vec2 root = vec2(0.2 + 0.21 * i, 0.0);
        gap = min(gap, limb(q, root, root + (0.08 + (0.26 - 0.06 * i) * luck(i)) * vec2(0.5, 0.87), 0.025, 0.012));
    }
    lay(tint.rgb * (0.1 + 0.16 * light), gap);
    laid *= 0.75;
}

void lichen(vec2 p) {
    for (int i = 0; i < 7; i++) {
        float range = distance(p, turned(vec2(0.0, 0.29 * sqrt(float(i))), 2.4 * i + luck(i))) / (0.06 + 0.14 * luck(i + 7.0));
        vec3 glow = moss_colour * (0.3 + 0.15 * sin(1.1 * time + 30.0 * luck(i)));
        lay(glow * (0.3 + 0.7 * range * range), 0.12 * (range - 1.0));
        shine += 0.12 * sqrt(glow) * square(saturate(1.0 - range / 1.9));
    }
}

float hand(vec2 p) {
    float gap = min(length((p + vec2(0.0, 0.25)) * vec2(1.0, 0.9)) - 0.25, limb(p, vec2(-0.15, -0.3), vec2(-0.5, -0.03), 0.08, 0.06));
    for (int i = 0; i < 4; i++) {
        float across = i - 1.5;
        gap = min(gap, limb(p, vec2(0.12 * across, -0.1), vec2(0.21 * across, 0.56 - 0.08 * square(across + 0.3)), 0.055, 0.055));
    }
    return gap;
}

float deer(vec2 p) {
    float gap = min(limb(p, vec2(-0.42, 0.0), vec2(0.25, 0.0), 0.15, 0.18), limb(p, vec2(0.3, 0.05), vec2(0.5, 0.36), 0.11, 0.06));
    gap = min(gap, min(limb(p, vec2(0.5, 0.37), vec2(0.72, 0.3), 0.075, 0.04), limb(p, vec2(-0.5, 0.08), vec2(-0.68, 0.22), 0.04, 0.02)));
    for (int i = 0; i < 4; i++) {
        vec2 hip = vec2(i < 2 ? -0.42 : 0.27, -0.08), fork = vec2(0.48 - 0.07 * i, 0.42 + 0.1 * i);
        gap = min(gap, limb(p, hip, hip + vec2(0.22 * (i - 1.5) + 0.2 * (luck(i) - 0.5), -0.52), 0.06, 0.022));
        gap = min(gap, min(limb(p, fork, fork + vec2(-0.07, 0.1), 0.02, 0.02), limb(p, fork, fork + vec2(0.1, 0.12), 0.02, 0.012)));
    }
    return gap;
}

float sun(vec2 p) {
    float rays = limb(spoke(p, 9.0 + floor(5.0 * luck(0.0))), vec2(0.52, 0.0), vec2(0.8, 0.0), 0.045, 0.02);
    return min(min(rays, abs(length(p) - 0.34) - 0.04), length(p) - 0.14);
}

// Someone has seen one go by before.
float balloon(vec2 p) {
    float body = length((p - vec2(0.0, 0.52)) * vec2(1.0, 0.9)) - 0.3;
    float gap = min(body, max(abs(p.x - 0.04 * sin(14.0 * p.y)) - 0.018, abs(p.y) - 0.25));
    vec2 q = vec2(abs(abs(p.x) - 0.45), p.y + 0.5);
    gap = min(gap, min(distance(q, vec2(0.0, 0.3)) - 0.075, limb(q, vec2(0.0, 0.2), vec2(0.0, -0.08), 0.035, 0.03)));
    return min(gap, min(limb(q, vec2(0.0, 0.12), vec2(0.21, 0.32), 0.025, 0.02), limb(q, vec2(0.0, -0.08), vec2(0.13, -0.36), 0.028, 0.022)));
}

float birds(vec2 p) {
    float gap = 9.0;
    for (int i = 0; i < 3; i++) {
        vec2 q = (p - vec2(0.55 * (i - 1), 0.9 * (luck(i) - 0.5))) / (0.3 + 0.15 * luck(i + 3.0));
        q.x = abs(q.x);
        gap = min(gap, 0.3 * max(abs(q.y - q.x * (1.2 - q.x)) - 0.16 * (1.1 - q.x), q.x - 1.0));
    }
    return gap;
}

// In chalk on dark rock and ochre on pale, which has worn away in patches.
void painting(vec2 p, int kind) {
    p.x *= luck(9.0) < 0.5 ? -1.0 : 1.0;
    p += 0.012 * sin(17.0 * p.yx + 30.0 * SEED);
    float gap = kind == 10 ? hand(p) : kind == 11 ? deer(p) : kind == 12 ? sun(p) : kind == 13 ? balloon(p) : birds(p);
    lay(mix(vec3(0.14, 0.015, 0.005), vec3(0.5, 0.42, 0.32), backlit) * (0.25 + 0.45 * light), gap);
    laid *= 0.4 + 0.45 * noise(9.0 * p + 40.0 * SEED);
}

void paint(vec2 p) {
    int kind = int(state.x + 0.5);
    if (kind == 0) ammonite(p);
    else if (kind == 1) gems(p);
    else if (kind == 2) geode(p);
    else if (kind < 5) ribbed(p, kind == 3);
    else if (kind == 5) dragonfly(p);
    else if (kind == 6) starfish(p);
    else if (kind == 7) scallop(p);
    else if (kind == 8) snowflake(p);
    else if (kind == 9) lichen(p);
    else painting(p, kind);
    laid.rgb *= kind < 10 ? mix(2.4, 1.0, backlit) : 1.0;  // In pale rock they would be stains.
}
