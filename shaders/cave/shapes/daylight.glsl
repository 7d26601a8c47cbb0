// The exit: a short tunnel, in rings of stone that catch more and more of the day, and the land beyond it.
float mouth(vec2 p, float size, float ring) {
    p.y += 0.12 * ring - 0.25;
    float angle = atan(p.y, p.x + 1e-6), ragged = 0.05 * sin(5.0 * angle + 2.0 * ring) + 0.025 * sin(11.0 * angle + 5.0 * ring);
    return max(length(p * vec2(1.0, 0.88)) - size * (1.0 + ragged), -p.y - 0.8 * size + 0.05 * sin(4.0 * p.x + ring));
}

void paint(vec2 p) {
    for (int ring = 0; ring < 3; ring++) {
        float gap = mouth(p, 1.55 - 0.2 * ring, 2.0 - ring), grain = noise(vec2(4.0, 7.0) * p + 9.0 * ring);
        vec3 stone = mix(seam_colour, rock_colour, grain) * vec3(1.0, 0.85, 0.6);
        lay(stone * (0.25 + 0.4 * ring) * (0.45 - 3.2 * max(gap, -0.25)), gap);
        if (ring == 0) laid *= 1.0 - smoothstep(-0.3, 0.0, gap);  // It grows out of the wall.
    }
    float gap = mouth(p, 0.97, 0.0), to_sun = distance(p, vec2(0.36, 0.62));
    vec3 seen = mix(vec3(0.95, 0.72, 0.42), vec3(0.12, 0.38, 0.85), smoothstep(-0.1, 1.0, p.y));
    float cloud = noise(vec2(2.2, 6.0) * p + vec2(0.1 * time, 3.0)) + 0.25 * noise(9.0 * p + 0.15 * time);
    seen = mix(seen, vec3(1.0, 0.92, 0.85), 0.8 * smoothstep(0.72, 0.9, cloud) * smoothstep(0.1, 0.4, p.y));
    seen += vec3(1.0, 0.7, 0.3) * (0.5 / square(1.0 + 3.0 * to_sun) + inside(to_sun - 0.11, 0.03));
    lay(seen, gap);
    lay(vec3(0.3, 0.36, 0.55), max(p.y - 0.02 - 0.3 * noise(vec2(3.0 * p.x + 7.0, 1.0)), gap));
    lay(vec3(0.2, 0.4, 0.2), max(p.y + 0.08 - 0.09 * sin(2.8 * p.x + 1.0), gap));
    lay(vec3(0.2, 0.42, 0.05) * (1.5 + 1.4 * p.y), max(p.y + 0.28 + 0.07 * sin(2.2 * p.x + 0.3), gap));
    float strand = floor(9.0 * p.x), sway = 0.015 * sin(1.3 * time + strand);
    float leaves = abs(fract(9.0 * (p.x + sway)) - 0.5) / 9.0 - 0.012 - 0.022 * abs(sin(26.0 * p.y + strand));
    float hangs = -gap - 0.42 * square(chance(vec2(strand, 3.0))) * smoothstep(0.3, 0.8, p.y);
    lay(vec3(0.025, 0.085, 0.02), max(max(leaves, hangs), max(gap - 0.05, 0.4 - p.y)));
}
