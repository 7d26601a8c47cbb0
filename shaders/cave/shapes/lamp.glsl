// The lantern that the balloon carries, in radii of its paper globe.
void paint(vec2 p) {
    float flicker = 1.0 + 0.08 * sin(11.0 * time) * sin(4.7 * time), range = length(p * vec2(1.0, 1.08));
    lay(vec3(0.09, 0.04, 0.02), box_distance(p, vec2(0.42, 1.14)));
    float ribs = smoothstep(0.75, 1.0, cos(11.0 * p.x / sqrt(max(1.05 - p.y * p.y, 0.05))));
    lay(mix(vec3(3.0, 2.2, 0.9), vec3(1.3, 0.4, 0.05), range * range) * flicker * (1.0 - 0.3 * ribs), range - 1.0);
    lay(vec3(1.0, 0.6, 0.1), limb(p, vec2(0.0, -1.15), vec2(0.1 * sin(3.0 * time), -1.7), 0.06, 0.16));
}
