// A banded river stone, in radii. It is pale, so that it shows against any look.
void paint(vec2 p) {
    vec3 normal = ball(p);
    float bands = sin(7.0 * p.y + 2.5 * normal.z + 2.0 * noise(2.0 * p + 5.0));
    vec3 stone = mix(vec3(0.5, 0.62, 0.8), vec3(1.0, 0.96, 0.88), smoothstep(0.1, 0.6, bands)) * (0.85 + 0.25 * noise(14.0 * p));
    lay(vec3(0.01), length(p) - 1.08);
    lay(0.8 * wet(stone, normal) + 0.22 * stone * (0.6 + 0.5 * dot(normal.xy, setting.xy)), length(p) - 1.0);
}
