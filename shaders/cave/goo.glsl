// Wet mud, for the shapes that are made of it.
const vec3 MUD = vec3(0.15, 0.058, 0.018);

vec3 goo(vec3 normal, float lightness) {
    float window = smoothstep(0.92, 0.95, dot(normal, normalize(vec3(-0.45, 0.65, 0.62))));
    float rim = smoothstep(0.5, 0.9, dot(normal.xy, vec2(0.6, -0.8)));
    return MUD * (lightness * (0.55 + 0.3 * brightness(light)) * (1.0 + 0.6 * normal.y) + 1.3 * rim) + vec3(1.0, 0.85, 0.65) * window;
}

// Joins two shapes as a liquid would.
float flowing(float first, float second, float reach) {
    return min(first, second) - square(max(reach - abs(first - second), 0.0)) / (4.0 * reach);
}
