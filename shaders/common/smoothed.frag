#version 330 core
// Hides the steps of an edge that was drawn with one sample a pixel, by averaging along the edge.
uniform sampler2D picture;
uniform vec2 texel;  // its size
in vec2 screen;
out vec4 pixel;

// The mean of four pixels.
float brightness(vec2 corner) { return dot(textureLod(picture, screen + 0.5 * corner * texel, 0.0).rgb, vec3(0.25, 0.55, 0.2)); }

void main() {
    float rising = brightness(vec2(1.0)) - brightness(vec2(-1.0));
    float falling = brightness(vec2(1.0, -1.0)) - brightness(vec2(-1.0, 1.0));
    vec2 along = vec2(falling - rising, falling + rising);
    // The nearer an edge is to level or upright, the longer its steps are. A faint one is left alone.
    vec2 sizes = abs(along);
    along /= max(min(sizes.x, sizes.y), 0.45 * max(sizes.x, sizes.y)) + 0.025;
    vec2 reach = 0.5 * along * texel;
    pixel = 0.5 * (textureLod(picture, screen + reach, 0.0) + textureLod(picture, screen - reach, 0.0));
}
