// What is on each face of the room. A wall's p runs to the right and up, as seen from inside, in metres.
#include "room/shape.glsl"
#include "room/brush.glsl"
#include "room/bunting.glsl"
#include "room/pictures.glsl"

uniform bool cloth_hung;  // The flags and the curtains are real ones, so are left out here.
const float WAINSCOT = 0.30;  // m high

void paint_wall(vec2 p, float panel_width) {
    canvas = vec3(0.545, 0.735, 0.745);
    canvas += 0.016 * inside(abs(fract(p.x / 0.16) - 0.5) * 0.16 - 0.04, 0.008);
    vec2 dots = vec2(p.x / 0.08, p.y / 0.10);
    dots.y = 0.5 * (dots.y + floor(dots.x + 0.5));
    vec2 to_dot = (fract(dots + 0.5) - 0.5) * vec2(0.08, 0.20);
    canvas = mix(canvas, CREAM, 0.30 * inside(disc(to_dot, 0.0055), 0.007));

    fill(p.y - WAINSCOT, CREAM * 0.97);
    panel(vec2((fract(p.x / panel_width + 0.5) - 0.5) * panel_width, p.y - 0.18), vec2(0.5 * panel_width - 0.04, 0.065));
    rail(p.y, WAINSCOT - 0.012, WAINSCOT + 0.016, CREAM);
    rail(p.y, -0.1, 0.07, CREAM * 0.98);
    darken(abs(p.y - 0.073), 0.005, 0.2);
    rail(p.y, room_high.y - 0.06, room_high.y + 0.1, CREAM);
}

// Signed distance to the nearest flag, and its number.
vec2 flag(vec2 p, int row) {
    const float PITCH = 0.11852, LENGTH = 0.115;  // m
    float index = floor(p.x / PITCH + 0.5);
    vec2 top = vec2(index * PITCH, bunting_height(index * PITCH, row));
    vec2 along = normalize(vec2(0.04, bunting_height(top.x + 0.02, row) - bunting_height(top.x - 0.02, row)));
    vec2 hang = normalize(vec2(0.55 * along.y + 0.12 * (chance(vec2(index, row)) - 0.5), -1.0));
    vec2 local = inverse(mat2(along, hang)) * (p - top);
    return vec2(max(-local.y, 0.92 * (abs(local.x) - 0.045 * (1.0 - local.y / LENGTH))), index);
}

void paint_bunting(vec2 p, int row) {
    if (cloth_hung && FACE == 4) {
        fill(abs(bunting_height(p.x, row) - p.y) - 0.0025, CREAM);
        return;
    }
    vec2 thrown = p - 1.3 * SHADOW_THROW;
    darken(min(flag(thrown, row).x, abs(thrown.y - bunting_height(thrown.x, row)) + 0.003), 0.010, 0.17);
    vec2 nearest = flag(p, row);
    float drop = bunting_height(p.x, row) - p.y;
    vec3 cloth = party_colour(nearest.y + 2.0 * row);
    float pattern = mod(nearest.y, 3.0);
    float stripes = inside(abs(fract(drop / 0.03) - 0.5) * 0.03 - 0.005, SOFT);
    float spots = inside(disc((fract(vec2(p.x + drop, p.x - drop) / 0.034) - 0.5) * 0.024, 0.005), SOFT);
    cloth = mix(cloth, cloth == CREAM ? SEA : CREAM, 0.6 * (pattern < 0.5 ? stripes : pattern < 1.5 ? spots : 0.0));
    fill(nearest.x, cloth * (0.95 + 0.5 * drop));
    fill(abs(drop) - 0.0025, CREAM);
}

// The garden, for z and y on either side wall.
vec3 outdoors(vec2 p) {
    canvas = mix(vec3(0.90, 0.95, 0.96), vec3(0.50, 0.76, 0.96), saturate(p.y - 0.75));
    fill(min(cloud(p - vec2(0.30, 1.42), 0.09), cloud(p - vec2(0.80, 1.20), 0.07)), vec3(1.0));
    fill(cloud(p - vec2(-0.50, 1.30), 0.08), vec3(1.0));
    fill(p.y - 0.92 - 0.06 * sin(5.0 * p.x), vec3(0.66, 0.84, 0.70));
    fill(p.y - 0.78 - 0.06 * sin(4.0 * p.x + 2.5), vec3(0.52, 0.76, 0.50));
    return 1.05 * from_srgb(canvas);
}

void glaze(vec2 zy, float opening, float bars) {
    darken(opening - 0.05, 0.02, 0.2);
    fill(opening - 0.05, CREAM);
    darken(abs(opening - 0.008) - 0.002, 0.008, 0.16);
    vec3 wall = canvas;
    float glass = inside(max(opening, -bars), SOFT);
    shine = outdoors(zy) * glass;
    canvas = wall * (1.0 - glass);
}

void paint_curtains(vec2 zy) {
    vec2 p = vec2(abs(zy.x - WINDOW_MIDDLE.x), zy.y);
    float inner = mix(0.60, 0.44, smoothstep(0.85, 1.9, p.y)) - 0.05 * (1.0 - smoothstep(0.45, 0.85, p.y));
    float across = (p.x - inner) / (0.72 - inner);
    float folds = sin(across * 22.0);
    float gap = max(max(inner - p.x, p.x - 0.72), max(0.42 + 0.008 * folds - p.y, p.y - 1.89));
    darken(gap, 0.03, 0.25);
    gap += cloth_hung ? 9.0 : 0.0;
    fill(box_distance(p - vec2(0.0, 1.885), vec2(0.75, 0.008)), OAK);
    fill(gap, HONEY * (0.93 + 0.07 * folds));
    fill(max(gap - 0.005, abs(p.y - 0.85) - 0.015), CORAL);
    shine = mix(shine, from_srgb(canvas) * (0.22 + 0.08 * folds), inside(gap, SOFT));
}

void paint_door(vec2 p) {
    float gap = box_distance(p - vec2(0.0, 0.7), vec2(0.36, 0.92));
    darken(gap - 0.05, 0.015, 0.25);
    fill(gap - 0.05, CREAM);
    fill(gap, HONEY * 0.95);
    darken(abs(gap), 0.008, 0.5);
    panel(p - vec2(0.0, 1.15), vec2(0.25, 0.36));
    panel(p - vec2(0.0, 0.40), vec2(0.25, 0.27));
    darken(disc(p - vec2(0.30, 0.73) - SHADOW_THROW, 0.025), 0.012, 0.3);
    fill(disc(p - vec2(0.30, 0.73), 0.025), CREAM);
}

void paint_floor(vec2 p) {
    const vec2 BOARD = vec2(0.1333, 1.05);  // m
    float column = floor(p.x / BOARD.x);
    float along = p.y / BOARD.y + chance(vec2(column, 9.0));
    float board = chance(vec2(column, along));
    float wander = noise(vec2(p.x * 12.0, p.y * 2.0) + 40.0 * board);
    float grain = noise(vec2(p.x * 110.0 + 5.0 * wander, p.y * 2.5 + 50.0 * board));
    canvas = mix(vec3(0.73, 0.575, 0.43), vec3(0.84, 0.71, 0.56), 0.55 * board + 0.22 * wander + 0.23 * grain);
    darken((0.5 - abs(fract(p.x / BOARD.x) - 0.5)) * BOARD.x, 0.0035, 0.42);
    darken((0.5 - abs(fract(along) - 0.5)) * BOARD.y, 0.005, 0.30);
}

void paint_ceiling(vec2 p) {
    canvas = CREAM;
    vec2 bay = 0.5 * (room_high.xz - room_low.xz) / vec2(4.0, 3.0);
    panel(mod(p - room_low.xz, 2.0 * bay) - bay, bay - 0.07);
}

void paint_face(vec3 point) {
#if FACE == 0
    paint_wall(vec2(-point.z, point.y), 0.3714);
    rail(abs(point.z - WINDOW_MIDDLE.x) < 0.6 ? point.y : 0.0, 0.545, 0.58, CREAM);
    glaze(point.zy, window_distance(point.zy), bars_distance(point.zy));
    paint_curtains(point.zy);
#elif FACE == 1
    paint_wall(point.zy, 0.3714);
    vec2 from_middle = point.zy - PORTHOLE.xy;
    glaze(point.zy, disc(from_middle, PORTHOLE.z), min(abs(from_middle.x), abs(from_middle.y)) - 0.012);
    paint_picture(point.zy - vec2(0.55, 1.15), vec2(0.17, 0.22), BOAT);
#elif FACE == 2
    paint_floor(point.xz);
#elif FACE == 3
    paint_ceiling(point.xz);
#elif FACE == 4
    paint_wall(point.xy, 0.4571);
    paint_picture(point.xy - vec2(0.0, 1.42), vec2(0.20, 0.255), VOYAGE);
    paint_picture(point.xy - vec2(-0.78, 1.27), vec2(0.21, 0.16), RAINBOW);
    paint_picture(point.xy - vec2(0.78, 1.27), vec2(0.21, 0.16), MOON);
    paint_bunting(point.xy, point.y < 1.2 ? 0 : 1);
#else
    paint_wall(vec2(-point.x, point.y), 0.4571);
    paint_picture(point.xy - vec2(-0.60, 1.15), vec2(0.22, 0.27), VOYAGE);
    paint_door(vec2(0.75 - point.x, point.y));
    paint_bunting(point.xy + vec2(0.0, -0.03), 1);
#endif
}
