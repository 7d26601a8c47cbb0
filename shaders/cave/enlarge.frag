#version 330 core
// Stretches a smaller picture over the viewport.
uniform sampler2D picture;
in vec2 screen;
out vec4 pixel;

void main() { pixel = texture(picture, screen); }
