// The world outside, seen through the exit.
void paint(vec2 p) {
    vec3 sky = mix(vec3(1.9, 1.6, 1.0), vec3(0.35, 0.75, 1.5), smoothstep(-0.5, 0.9, p.y));
    float cloud = noise(vec2(1.8, 4.0) * p + vec2(0.12 * time, 3.0));
    lay(mix(sky, vec3(1.8), smoothstep(0.55, 0.8, cloud)), length(p) - 1.85);
    lay(vec3(0.55, 0.85, 0.6), max(p.y + 0.32 - 0.12 * sin(2.8 * p.x + 1.0), length(p) - 1.85));
    lay(vec3(0.3, 0.62, 0.16), max(p.y + 0.58 + 0.13 * sin(2.2 * p.x + 0.3), length(p) - 1.85));
}
