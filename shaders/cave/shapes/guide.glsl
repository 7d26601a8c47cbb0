// A light that leads out of a dead end: an arrowhead. state.x: how far it has faded in.
void paint(vec2 p) {
    float gap = limb(vec2(abs(p.x), p.y), vec2(0.0, 0.4), vec2(0.62, -0.4), 0.22, 0.07);
    lay(vec3(0.02, 0.04, 0.14), gap - 0.11);
    lay(1.6 * tint.rgb, gap);
    laid *= state.x;
}
