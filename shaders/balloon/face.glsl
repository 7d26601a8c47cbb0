// A face, drawn on a disc of radius 1 that is projected onto the skin at rest.

mat3x4 to_face;      // from home space: right, up and out
vec4 expression[4];  // the fields of Expression, in balloon_app/scene/face.py

#define GAZE expression[0].xy
#define WIDE expression[0].z
#define LIDS expression[0].w
#define SCREWED expression[1].x
#define BEAMING expression[1].y
#define WORRY expression[1].z
#define SMILE expression[1].w
#define GAPE expression[2].x
#define MOUTH_WIDTH expression[2].y
#define QUIVER expression[2].z
#define TEETH expression[2].w
#define PUFF expression[3].x
#define SWEAT expression[3].y
#define SHAKE expression[3].zw

const vec3 DARK = vec3(0.016, 0.008, 0.026), WHITE = vec3(1.25, 1.27, 1.4);
const float PEN = 0.021;  // half the width of a line

vec4 features;    // premultiplied linear colour, as drawn so far
float face_pixel;
vec3 pen_colour;

void fill(float distance_out, vec3 paint) {
    features = mix(features, vec4(paint, 1.0), inside(distance_out, face_pixel));
}

float oval(vec2 p, vec2 radii) {
    float scaled = length(p / radii);
    return (scaled - 1.0) * (scaled + 1e-6) / (length(p / (radii * radii)) + 1e-6 / min(radii.x, radii.y));
}

// The distance to y = slope * x + bend * x^2, for x from -reach to reach.
float curve(vec2 p, float reach, float slope, float bend) {
    float x = clamp(p.x, -reach, reach);
    vec2 along = vec2(1.0, slope + 2.0 * bend * x);
    x = clamp(x + dot(p - vec2(x, x * (slope + bend * x)), along) / dot(along, along), -reach, reach);
    return distance(p, vec2(x, x * (slope + bend * x)));
}

// `p` is from the eye's middle, with x away from the nose; `side` is 1 for the eye on the right.
void draw_eye(vec2 p, float side) {
    float shut = max(SCREWED, BEAMING);
    vec2 radii = vec2(0.165, 0.205) * (1.0 + 0.17 * WIDE);
    float lift = radii.y + 0.105 + 0.025 * WORRY - 0.11 * SCREWED - 0.05 * LIDS + 0.015 * GAZE.y;
    float brow = curve(p - vec2(0.015, lift), 0.085, -0.1 - 0.42 * WORRY, -2.6 + 3.4 * abs(WORRY));
    fill(brow - 0.9 * PEN, pen_colour);
    if (shut > 0.6) {
        float arch = curve(p - vec2(0.0, 0.055), 0.125, 0.0, -7.0);
        float chevron = curve(vec2(p.x, abs(p.y)) - vec2(0.0, 0.05), 0.115, 0.05 / 0.115, 0.0);
        fill((SCREWED > BEAMING ? chevron : arch) - 1.4 * PEN, pen_colour);
        return;
    }
    if (LIDS > 0.92) {
        fill(curve(p + vec2(0.0, 0.09), 0.14, 0.0, 3.4) - 1.2 * PEN, pen_colour);
        return;
    }
    radii.y *= 1.0 - shut;
    float lid = radii.y * (1.1 - 1.55 * LIDS) - 0.7 * WORRY * LIDS * p.x - (1.0 - LIDS) * p.x * p.x;
    float edge = max(oval(p, radii), p.y - lid);
    fill(edge - PEN * (0.62 + 0.5 * saturate(p.y / radii.y + LIDS)), DARK);
    fill(edge, WHITE * mix(vec3(1.0), vec3(0.68, 0.70, 0.86), smoothstep(-0.09, 0.0, edge) * saturate(0.3 + 4.0 * p.y)));

    float size = 0.118 * (1.0 - 0.42 * WIDE);
    vec2 iris = vec2(side * (p.x + 0.018), p.y + 0.01) - GAZE * (radii - size * vec2(0.8, 0.95));
    iris /= vec2(1.0, 1.13);
    vec3 brown = vec3(0.20, 0.07, 0.03) * saturate(-1.3 * iris.y / size) * smoothstep(0.5, 0.7, length(iris) / size);
    fill(max(length(iris) - size, edge), DARK + brown);
    float glints = min(distance(iris, size * vec2(-0.33, 0.36)) - 0.33 * size,
                       distance(iris, size * vec2(0.38, -0.36)) - 0.14 * size);
    fill(max(glints, edge), 1.4 * WHITE);
}

void draw_mouth(vec2 p) {
    float reach = 0.17 * MOUTH_WIDTH, happy = saturate(SMILE), height = 0.15 * GAPE;
    float bend = SMILE * (0.47 - 0.46 * saturate(GAPE) * happy) / reach;
    p.y += 0.5 * bend * reach * reach - 0.09 * GAPE * happy;
    p.y -= 0.010 * QUIVER * cos(44.0 * p.x) * (1.0 - TEETH);
    float line = curve(p, reach, 0.0, bend);
    p.y -= bend * p.x * p.x;
    float above = height * (1.0 - 0.93 * happy), below = height * (1.0 + 0.75 * happy);
    float hole = oval(p, vec2(reach, max(p.y > 0.0 ? above : below, 0.004)));
    hole = mix(hole, length(vec2(max(abs(p.x) + height - reach, 0.0), p.y)) - height, TEETH);
    fill(min(line, GAPE > 0.05 ? hole : 1.0) - PEN, pen_colour);
    hole = max(hole, 0.02 - height);
    fill(hole, vec3(0.09, 0.004, 0.02));
    fill(max(hole, oval(p + vec2(0.0, below), vec2(0.68 * reach, 0.55 * below + 1e-3))), vec3(1.0, 0.2, 0.27));
    float upper_teeth = max(above - 0.045 * happy - p.y, 0.01 - happy * height);
    fill(max(hole, TEETH > 0.5 ? -1.0 : upper_teeth), WHITE);
    float gaps = min(abs(p.y), abs(fract(p.x / 0.1 + 0.5) - 0.5) * 0.1) - 0.3 * PEN;
    fill(TEETH > 0.5 ? max(hole, gaps) : 1.0, DARK);
}

void draw_cheek(vec2 p) {
    float blush = 1.0 - smoothstep(0.45, 1.1, length(p / (vec2(0.135, 0.09) * (1.0 + 0.6 * PUFF))));
    vec3 pink = mix(vec3(1.0, 0.16, 0.25), vec3(1.0, 0.42, 0.45), saturate(3.0 * (colour.r - 2.0 * colour.g)));
    features = vec4(pink, 1.0) * (blush * (0.6 + 0.25 * PUFF));
    // Puffed out, it folds over the corner of the mouth.
    float fold = curve(p.yx + vec2(0.125, 0.33), 0.085 * saturate(2.0 * PUFF - 1.0), 0.0, 6.0);
    fill(fold - PEN * min(6.0 * PUFF - 3.6, 0.9) + face_pixel * step(PUFF, 0.6), pen_colour);
}

void draw_sweat(vec2 p) {
    float fall = fract(0.55 * time), size = 0.058 * SWEAT * smoothstep(0.0, 0.15, fall) * (1.0 - smoothstep(0.85, 1.0, fall));
    p.y += 0.22 * fall * fall;
    float drop = distance(p, vec2(0.0, clamp(p.y + 0.5 * abs(p.x), 0.0, 2.3 * size)));
    drop -= size - 0.42 * clamp(p.y + 0.5 * abs(p.x), 0.0, 2.3 * size);
    if (size > 0.008) {
        fill(drop - 0.4 * PEN, WHITE);
        fill(drop, vec3(0.22, 0.62, 1.1));
        fill(distance(p, vec2(-0.3, 0.1) * size) - 0.24 * size, WHITE);
    }
}

vec3 on_face() { return vec4(home, 1.0) * to_face; }

// Linear colour and opacity. `outward` is this face's normal at rest, and `pixel_size` is in home space.
vec4 face_at(vec3 outward, float pixel_size) {
    for (int i = 0; i < 3; i++) to_face[i] = from_table(TO_FACE_AT + i);
    for (int i = 0; i < 4; i++) expression[i] = from_table(EXPRESSION_AT + i);
    vec3 p = on_face();
    features = vec4(0.0);
    if (dot(p.xy, p.xy) < 0.8 && abs(p.z) < 0.9 && dot(outward, to_face[2].xyz) > 0.0) {
        face_pixel = 1.2 * pixel_size * length(to_face[0].xyz);
        pen_colour = dot(colour, vec3(0.3, 0.55, 0.15)) < 0.035 ? 0.8 * WHITE : DARK;
        // It turns a little towards what it looks at.
        vec2 at = p.xy - SHAKE - 0.06 * GAZE, mirrored = vec2(abs(at.x), at.y);
        draw_cheek(mirrored - vec2(0.47, -0.155));
        if (at.y > -0.12) draw_eye(mirrored - vec2(0.255, 0.15), at.x < 0.0 ? -1.0 : 1.0);
        else draw_mouth(at + vec2(0.0, 0.28));
        if (SWEAT > 0.1) draw_sweat(at - vec2(0.58, 0.36));
    }
    return vec4(features.rgb / max(features.a, 1e-3), features.a);
}
