// The point of view and the main light, from balloon_app/render/view.py.
uniform mat4 world_to_clip;
uniform vec3 eye, eye_right, eye_up, eye_back;
uniform vec2 half_view;        // m, of what is seen one metre ahead
uniform float pixel_angle;     // m, the width of a pixel one metre ahead
uniform float time;            // s
uniform vec3 light_direction;  // towards the light
uniform float daylight;        // 1 by day, 0 at night

// The corner of a quad, from -1 to 1; and which of an instance's quads it is.
#define QUAD_CORNER (vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * 2.0 - 1.0)
#define QUAD_COPY (gl_VertexID >> 2)
uniform vec4 card_backdrop;  // the linear colour that a card's balloons hang before, and 1; or 0 in any other place
