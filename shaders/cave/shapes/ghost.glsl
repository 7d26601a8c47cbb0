// The best flight's balloon, in its radii.
void paint(vec2 p) {
    float range = length(p), body = inside(range - 1.0, 1.5 * PIXEL);
    float eyes = inside(length(vec2(abs(p.x) - 0.3, 0.6 * (p.y - 0.15))) - 0.12, 1.5 * PIXEL);
    float tail = inside(limb(p, vec2(0.0, -1.0), vec2(0.15 * sin(4.0 * time + 5.0 * p.y), -1.7), 0.1, 0.01), PIXEL);
    float shown = max(body * (0.13 + 0.45 * square(square(range))) * (1.0 - eyes), 0.3 * tail);
    wash(vec3(0.0, 0.02, 0.1), backlit * max(0.5 * shown, 0.4 * eyes));
    shine = vec3(0.55, 0.75, 0.9) * shown;
}
