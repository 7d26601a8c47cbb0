#version 330 core
// The on-screen controls: imgui's triangles, in pixels from the top left.

uniform vec4 view;  // the left, top, width and height of what is being drawn

in vec2 position;
in vec2 uv;
in vec4 tint;

out vec2 v_uv;
out vec4 v_tint;

void main() {
    v_uv = uv;
    v_tint = tint;
    gl_Position = vec4((2.0 * (position - view.xy) / view.zw - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
