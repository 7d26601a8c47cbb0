// What a puzzle room's switches are made of. Their tint is the colour of their lamp.
const vec3 BRASS = vec3(0.95, 0.55, 0.12), STEEL = vec3(0.24, 0.26, 0.32), OUTLINE = vec3(0.012, 0.008, 0.006);

// A polished part with a dark edge. It keeps some light of its own, so that it stands out in the dimmest look.
void metal(vec3 colour, vec3 normal, float gap) {
    lay(OUTLINE, gap - 0.005);
    lay(wet(colour, normal) + 0.3 * colour * (0.6 + 0.6 * dot(normal.xy, setting.xy)), gap);
}

float rounded_box(vec2 p, vec2 half_size, float radius) {
    vec2 beyond = abs(p) - half_size + radius;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;
}
