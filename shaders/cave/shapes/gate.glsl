// In metres, from the foot of the gate. state: 1 or -1 for its heading; its shelf's length and height; its rise.
const vec3 OAK = vec3(0.5, 0.24, 0.08), IRON = vec3(0.2, 0.22, 0.27), PAINT = vec3(1.5, 0.95, 0.15);

void paint(vec2 p) {
    p.x *= state.x;
    vec2 hub = p - vec2(-0.125, 0.5);
    float teeth = length(hub) - 0.08 - 0.012 * clamp(3.0 * sin(10.0 * (atan(hub.y, hub.x + 1e-6) - state.w / 0.08)), -1.0, 1.0);
    lay(matte(1.6 * IRON, ball(hub / 0.14)) + 0.1 * IRON, max(teeth, 0.022 - length(hub)));

    float beckoning = saturate(1.0 - 12.0 * state.w) * step(abs(p.x + 0.5 * state.y), 0.07) * step(abs(p.y - 0.1), 0.085);
    shine = sqrt(PAINT) * (0.3 * beckoning * inside(abs(fract(11.0 * (p.y + abs(p.x + 0.5 * state.y)) - 1.2 * time) - 0.5) - 0.16, 0.1));
    p.y -= state.w;
    float brace = limb(p, vec2(-0.8 * state.y, state.z + 0.03), vec2(0.0, state.z + 0.17), 0.008, 0.008);
    lay(matte(IRON, vec3(0.0, 0.0, 1.0)), brace);
    float door = box_distance(p - vec2(0.0, 0.3), vec2(0.045, 0.34));
    float grain = 0.8 + 0.25 * noise(vec2(110.0, 7.0) * p), band = inside(abs(fract(6.5 * p.y) - 0.5) - 0.12, 0.04);
    lay(vec3(0.01), door - 0.007);
    lay(matte(mix(OAK * grain, IRON, band), ball(vec2(p.x * state.x / 0.06, 0.0))) + 0.12 * OAK, door);
    lay(PAINT * 0.6, max(length(vec2(abs(p.x) - 0.022, (fract(6.5 * p.y) - 0.5) / 6.5)) - 0.007, door));
    float shelf = box_distance(p - vec2(-0.5 * state.y, state.z + 0.0225), vec2(0.5 * state.y, 0.0225));
    lay(vec3(0.01), shelf - 0.007);
    lay(mix(0.2 * OAK, PAINT * (0.35 + 0.35 * light), inside(abs(fract(12.0 * (p.x + p.y)) - 0.5) - 0.27, 0.08)), shelf);
}
