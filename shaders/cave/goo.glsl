// Wet mud, for the shapes that are made of it: dark and lumpy, with a broken sheen.
const vec3 MUD = vec3(0.105, 0.06, 0.026);

// `p` places the lumps, which are about half a unit across.
vec3 goo(vec3 normal, float lightness, vec2 p) {
    vec2 q = turned(p, 0.6);
    vec2 lumps = vec2(noise(2.2 * q + 30.0 * SEED), noise(2.2 * q + 17.0)) + 0.4 * vec2(noise(6.0 * q), noise(6.0 * q + 9.0)) - 0.7;
    normal = normalize(normal + vec3(0.5 * lumps, 0.0));
    float facing = dot(normal, normalize(vec3(-0.45, 0.65, 0.62)));
    float shade = lightness * (0.6 + 0.25 * brightness(light)) * (0.35 + 0.8 * square(saturate(facing)));
    return MUD * shade + vec3(0.3, 0.27, 0.22) * smoothstep(0.965, 0.99, facing);
}

// Joins two shapes as a liquid would.
float flowing(float first, float second, float reach) {
    return min(first, second) - square(max(reach - abs(first - second), 0.0)) / (4.0 * reach);
}
