#version 330 core
// SURROUNDINGS names a file that defines, in linear light:
//   vec3 main_light()                                 the light from light_direction
//   vec3 ambient(vec3 normal)                         the light from all round
//   float openness(vec3 point, vec3 normal)           how little of that the scenery hides
//   vec3 highlights(vec3 point, vec3 ray, float blur) the lamps and windows along a ray; blur is in radians
//   vec3 mirrored(vec3 point, vec3 ray, float blur)   the scenery along a ray
//   vec3 vantage(vec3 point)                          where rubber at this point takes its reflections from
//   vec3 confined(vec3 point)                         the nearest point not in the scenery, for knots that dip in
// LOOK names one that defines `vec4 look(Spot)`: light and opacity.
#include "common/view.glsl"
#include "common/maths.glsl"
#include "balloon/table.glsl"
#include SURROUNDINGS

uniform float dimming;  // 0..1, towards the slate that the lab draws springs on
// A program may hold code that this draw call has no use for: see Variant in balloon_app/draw/batches.py.
uniform bool is_filled, is_creased, is_inked, is_faced;
flat in int row;        // in the table
flat in vec4 ball;      // centre and radius
flat in vec4 mood;
flat in vec2 kind;
flat in mat3 rotation;  // from the skin's axes to the world's
in vec3 point, smooth_normal, bare_colour, bounce;
in vec3 home;  // where this point of the skin lies at rest, in radii
in vec3 seam;  // the nearest point of its seam, and the signed distance from there: see Topology.seam
in vec4 state;
out vec4 pixel;

#define throb mood.x    // 0..1, as it nears bursting
#define seed mood.y     // 0..1, different for each balloon
#define limp mood.z     // 0..1: how far from holding a shape it is
#define slosh mood.w    // the slope of the water in it
#define torn (CROWDED == 1 ? 0.0 : kind.x)  // 1 for scraps
#define sewn sign(kind.y)  // 1 if the skin really is two sheets

#include "balloon/spot.glsl"
#include LOOK
#include "balloon/decorated.glsl"
#if CREASED
#include "balloon/creases.glsl"
#endif

void main() {
    Spot spot;
    spot.to_eye = normalize(eye - point);
    spot.normal = normalize(smooth_normal + 1e-9);
    float facing = dot(spot.normal, spot.to_eye);
    spot.normal *= facing * torn < 0.0 ? -1.0 : 1.0;
    // What changes within the outline's last pixel would sparkle, so it takes that pixel's average.
    float pixel_in_radii = pixel_angle * distance(eye, point) / ball.w;
    spot.facing = min(sqrt(facing * facing + 2.5 * pixel_in_radii), 1.0);
    spot.blur = 2.0 * max(CROWDED == 1 ? 0.0 : length(fwidth(spot.normal)), pixel_in_radii / spot.facing);
    spot.stretch = state.x;
    float inner = saturate(-5.0 * facing * torn) * smoothstep(0.35, 0.7, spot.stretch);  // of a bursting skin
    spot.open = state.y * (1.0 - 0.4 * inner);
    spot.sunlight = state.z * (1.0 - 0.62 * inner);
    spot.bounce = bounce;
#if CREASED
    if (is_creased) crease(spot);
#endif
    colour = bare_colour;
    vec4 seen = decorated(spot);
#if !CROWDED
    seen = mix(seen, vec4(vec3(0.012, 0.016, 0.026), 1.0), dimming);
#endif

    float rim = square(1.0 - spot.facing);
    seen.rgb += throb * (vec3(0.22, 0.10, 0.06) + rim * vec3(2.2, 0.7, 0.25));
    pixel = vec4(develop(seen.rgb), 1.0) * (OPAQUE == 1 ? 1.0 : seen.a * saturate(state.w));
}
