// Light in the air. state: the radius of a bright core; how much it also dyes what is behind, to show against bright air.
void paint(vec2 p) {
    float range = length(p), fade = saturate(1.0 - range);
    vec3 colour = sqrt(tint.rgb);
    wash(0.3 * tint.rgb, state.y * backlit * fade * fade);
    shine = colour * (fade * fade * (0.45 + 0.55 * fade));
    shine += (0.6 * colour + 0.5 * colour.g) * (saturate(1.5 - 1.5 * range / max(state.x, 1e-4)) * step(1e-3, state.x));
}
