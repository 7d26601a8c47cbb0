// The exit: a doorway, and the land beyond it. state.x: its Vista, as in balloon_app/cave_game/draw/themes.py.
const vec3 INK = vec3(0.012, 0.01, 0.016);

float opening;  // the distance out from the doorway's edge

// Paint what lies outside.
void beyond(vec3 colour, float gap) { lay(colour, max(gap, opening)); }

float disc(vec2 p, vec2 middle, float radius) { return distance(p, middle) - radius; }

// From 0 in a valley to 1 on a peak.
float zigzag(float x) { return abs(2.0 * fract(x) - 1.0); }

float cloud(vec2 p, vec2 start) {
    p = vec2(mod(p.x - start.x - 0.03 * time + 1.5, 3.0) - 1.5, p.y - start.y);
    return max(min(disc(p, vec2(0.0, 0.05), 0.14), disc(vec2(abs(p.x), p.y), vec2(0.17, 0.0), 0.1)), -p.y - 0.03);
}

// A row of conifers that stands on y = 0.
float conifers(vec2 p, float each) {
    float tall = each * (1.5 + 1.2 * chance(vec2(p.x / each, 2.0))), left = tall - p.y;
    return max(abs(fract(p.x / each) - 0.5) * each - 0.22 * left * (0.75 + 0.5 * fract(left * 2.2 / each)), -0.3 * left);
}

// Wedges of stone round the doorway, each with its own tone and thickness.
void voussoirs(vec2 p, float count, float ragged, vec3 stone) {
    float around = count * (atan(p.x, p.y + 1e-6) / (2.0 * PI) + 0.5), own = chance(vec2(around, 1.0));
    float outer = opening - 0.27 - ragged * own, joint = (0.5 - abs(fract(around) - 0.5)) * 7.0 / count;
    float gap = 0.04 - length(max(vec3(outer, -opening, 0.012 - joint) + 0.04, 0.0));
    lay(INK, max(outer - 0.03, -gap - 0.05));
    lay(INK, opening - 0.2);
    lay(stone * (0.65 + 0.5 * own) * (1.0 + 0.5 * inside(opening - 0.08, PIXEL) - 0.3 * inside(-outer - 0.06, PIXEL)), -gap);
}

void meadow(vec2 p) {
    opening = max(length(vec2(p.x, max(p.y - 0.1, 0.0))) - 0.92, -p.y - 0.85);
    voussoirs(p, 17.0, 0.13, vec3(0.3, 0.25, 0.17));
    beyond(mix(vec3(0.75, 0.92, 1.0), vec3(0.1, 0.42, 1.0), smoothstep(-0.2, 0.9, p.y)), -1.0);
    beyond(vec3(2.4, 1.9, 0.5), disc(p, vec2(0.36, 0.48), 0.17));
    beyond(vec3(1.3), min(cloud(p, vec2(-0.5, 0.45)), cloud(p, vec2(0.9, 0.2))));
    beyond(vec3(0.12, 0.42, 0.25), p.y + 0.08 - 0.12 * sin(2.6 * p.x + 2.6));
    beyond(vec3(0.12, 0.06, 0.02), limb(p, vec2(-0.42, -0.4), vec2(-0.42, -0.05), 0.04, 0.025));
    beyond(vec3(0.04, 0.26, 0.03), min(disc(p, vec2(-0.42, 0.1), 0.16), disc(vec2(abs(p.x + 0.42), p.y), vec2(0.12, -0.02), 0.13)));
    beyond(vec3(0.36, 0.72, 0.06) * (1.2 + 0.7 * p.y), p.y + 0.33 + 0.07 * sin(2.2 * p.x + 0.3));
    beyond(chance(6.0 * p) < 0.5 ? vec3(1.4) : vec3(1.5, 1.0, 0.05), max(length(fract(6.0 * p) - 0.25 - 0.5 * chance(6.0 * p + 9.0)) / 6.0 - 0.024, p.y + 0.5));
    float strand = floor(7.0 * p.x), leaves = abs(fract(7.0 * p.x + 0.08 * sin(1.3 * time + strand)) - 0.5) / 7.0 - 0.012 - 0.04 * abs(sin(20.0 * p.y + strand));
    lay(vec3(0.05, 0.2, 0.02), max(max(leaves, -opening - 0.3 * square(chance(vec2(strand, 3.0)))), max(opening - 0.3, 0.55 - p.y)));
}

void seashore(vec2 p) {
    opening = length(p) - 0.9 - 0.08 * abs(sin(5.5 * atan(p.x, p.y + 1e-6) + 0.5 * PI));
    voussoirs(p, 11.0, 0.0, vec3(0.95, 0.5, 0.48));  // the ribs of a shell
    beyond(mix(vec3(1.2, 1.1, 0.8), vec3(0.25, 0.65, 1.1), smoothstep(0.0, 0.8, p.y)), -1.0);
    beyond(vec3(2.5, 2.2, 1.2), disc(p, vec2(-0.35, 0.45), 0.15));
    beyond(vec3(1.4), cloud(p, vec2(0.3, 0.58)));
    for (int i = 0; i < 3; i++) {
        float swell = p.y + 0.15 * i - 0.02 * i * abs(sin((11.0 - 2.0 * i) * p.x + 0.8 * time * (1 - 2 * (i % 2))));
        beyond(vec3(1.2), swell - 0.008 * i);
        beyond(mix(vec3(0.01, 0.14, 0.55), vec3(0.03, 0.6, 0.65), 0.5 * i), swell + 0.006 * i);
    }
    vec2 boat = turned(p - vec2(0.35, -0.04), 0.08 * sin(1.4 * time));
    beyond(boat.x > 0.0 ? vec3(1.4) : vec3(1.3, 0.5, 0.1), max(max(abs(boat.x) + 0.45 * boat.y - 0.18, 0.05 - boat.y), 0.008 - abs(boat.x)));
    beyond(vec3(0.2, 0.05, 0.02), max(abs(boat.y) - 0.03, abs(boat.x) - 0.16 - boat.y));
    float shore = p.y + 0.55 + 0.14 * p.x + 0.03 * sin(5.0 * p.x);
    beyond(vec3(1.4), shore - 0.05 - 0.025 * sin(time + 3.0 * p.x));
    beyond(vec3(1.15, 0.85, 0.42), shore);
}

void desert(vec2 p) {
    opening = max(abs(p.x) - 0.78 + 0.1 * p.y, abs(p.y + 0.02) - 0.86);
    float lintel = box_distance(p - vec2(0.0, 1.02), vec2(1.12 + 0.3 * (p.y - 1.0), 0.18)), frame = opening - 0.28;
    vec3 stone = vec3(0.8, 0.48, 0.17);
    lay(INK, min(frame, lintel) - 0.03);
    lay(stone * (0.7 + 0.4 * chance(vec2(p.x + 5.0, 3.0 * p.y))) * (1.0 - 0.7 * inside(zigzag(3.0 * p.y + 0.5) - 0.06, 6.0 * PIXEL)), frame);
    lay(vec3(0.02, 0.42, 0.42), abs(opening - 0.09) - 0.028);
    lay(1.2 * stone, lintel);
    lay(vec3(0.02, 0.42, 0.42), max(abs(p.y - 1.04) - 0.1 + 0.08 * abs(p.x) + 0.025 * zigzag(8.0 * p.x), abs(p.x) - 0.85));
    lay(vec3(1.6, 0.9, 0.1), disc(p, vec2(0.0, 1.03), 0.125));
    beyond(mix(vec3(1.5, 1.15, 0.6), vec3(0.12, 0.62, 0.9), smoothstep(-0.1, 0.8, p.y)), -1.0);
    beyond(vec3(2.6, 2.3, 1.5), disc(p, vec2(0.36, 0.48), 0.18));
    for (int i = 0; i < 2; i++) {
        vec2 apex = p - (i == 0 ? vec2(0.3, 0.08) : vec2(-0.25, 0.34));
        beyond(apex.x > 0.3 * apex.y ? vec3(1.15, 0.7, 0.24) : vec3(0.42, 0.18, 0.09), 0.7 * (abs(apex.x) + apex.y));
    }
    for (int i = 0; i < 3; i++) {
        float dune = p.y + 0.22 + 0.2 * i - 0.07 * sin(3.0 * p.x + 2.4 * i);
        beyond(mix(vec3(1.2, 0.75, 0.25), vec3(0.8, 0.32, 0.08), saturate(0.2 * i - 3.5 * dune)), dune);
    }
}

void snowfield(vec2 p) {
    vec2 side = vec2(abs(p.x), p.y);
    opening = max(max(dot(side, vec2(0.62, 0.78)) - 0.86, dot(side, vec2(0.98, 0.2)) - 0.88), max(dot(side, vec2(0.9, -0.44)) - 0.98, -p.y - 0.85));
    voussoirs(p, 22.0, 0.3, vec3(0.3, 0.62, 0.95));
    beyond(mix(vec3(1.15, 0.95, 0.9), vec3(0.2, 0.5, 1.05), smoothstep(0.0, 0.9, p.y)), -1.0);
    beyond(vec3(2.4, 2.2, 1.8), disc(p, vec2(0.42, 0.42), 0.11));
    for (int i = 0; i < 2; i++) {
        vec2 peak = p - (i == 0 ? vec2(0.5, 0.2) : vec2(-0.2, 0.46));
        vec3 face = peak.y > -0.3 - 0.1 * zigzag(5.0 * p.x) ? vec3(1.3) : vec3(0.26, 0.34, 0.6);
        beyond(face * (peak.x > 0.06 * zigzag(4.0 * p.y) + 0.2 * peak.y ? vec3(1.0) : vec3(0.42, 0.52, 0.75)), 0.7 * (abs(peak.x) + 0.85 * peak.y));
    }
    beyond(vec3(0.015, 0.12, 0.13), conifers(p + vec2(3.0, 0.52), 0.17));
    beyond(vec3(1.25, 1.3, 1.4) * (1.2 + 0.6 * p.y), p.y + 0.47 - 0.05 * sin(3.0 * p.x + 1.0));
    vec2 falling = 5.0 * p + vec2(0.3, 0.7) * time;
    beyond(vec3(1.5), length(fract(falling) - 0.2 - 0.6 * vec2(chance(falling), chance(falling + 7.0))) / 5.0 - 0.017);
    float icicle = 0.36 * chance(vec2(7.0 * p.x, 4.0)) * (1.0 - zigzag(7.0 * p.x)) * step(0.3, p.y);
    beyond(vec3(0.5, 0.85, 1.2) * (0.7 + 0.7 * fract(7.0 * p.x)), 0.3 * (-opening - icicle));
}

void moonrise(vec2 p) {
    float around = atan(p.x, p.y + 1e-6);
    opening = length(p * vec2(1.06, 0.96)) - 0.95;
    lay(INK, opening - 0.2);
    beyond(mix(vec3(0.4, 0.75, 0.95), vec3(0.04, 0.1, 0.5), smoothstep(-0.4, 0.9, p.y)), -1.0);
    beyond(vec3(1.5), length(fract(5.0 * p) - 0.2 - 0.6 * chance(5.0 * p)) / 5.0 - 0.016 * sin(time + 30.0 * chance(5.0 * p + 4.0)));
    float craters = min(disc(p, vec2(0.0, 0.38), 0.09), min(disc(p, vec2(0.27, 0.16), 0.11), disc(p, vec2(-0.03, 0.08), 0.05)));
    beyond(vec3(1.7, 1.6, 1.2) * (1.0 - 0.4 * inside(craters, PIXEL)), disc(p, vec2(0.12, 0.25), 0.42));
    beyond(vec3(0.07, 0.16, 0.4), p.y + 0.22 - 0.1 * sin(3.0 * p.x + 4.0));
    beyond(vec3(0.01, 0.035, 0.12), min(conifers(p + vec2(3.0, 0.62), 0.2), p.y + 0.55));
    for (int i = 0; i < 3; i++) {  // Roots are plaited round it.
        float across = opening - 0.13 - 0.11 * sin(5.0 * around + 2.1 * i), gap = abs(across) - 0.065;
        lay(INK, gap - 0.02);
        lay(mix(vec3(0.1, 0.5, 0.4), vec3(0.3, 0.2, 0.5), 0.5 * i) * (0.9 - 7.0 * across), gap);
    }
}

void sunrise(vec2 p) {
    opening = length(p) - 0.97;
    voussoirs(p, 16.0, 0.0, vec3(0.2, 0.17, 0.33));
    lay(vec3(1.5, 0.9, 0.2), opening - 0.05);
    vec2 from_sun = p - vec2(0.0, -0.08);
    float rays = inside(zigzag(2.2 * atan(from_sun.x, from_sun.y + 1e-6) + 0.06 * time) - 0.5, 5.0 * PIXEL / length(from_sun));
    vec3 sky = mix(vec3(1.5, 0.62, 0.16), vec3(0.16, 0.36, 0.95), smoothstep(0.2, 1.1, length(from_sun)));
    beyond(sky + vec3(0.35, 0.25, 0.1) * rays, -1.0);
    beyond(vec3(3.0, 2.5, 1.2), length(from_sun) - 0.3);
    beyond(vec3(1.4, 0.85, 0.75), min(cloud(p, vec2(-0.6, 0.25)), cloud(p, vec2(0.7, 0.5))));
    for (int i = 0; i < 3; i++) {
        float ridge = p.y + 0.22 + 0.24 * i - 0.2 * zigzag((0.85 - 0.15 * i) * p.x + 0.5 + 0.37 * i) - 0.03 * zigzag(4.0 * p.x + 0.3 * i);
        beyond(vec3(0.5, 0.2, 0.36) * exp(-i * vec3(1.2, 0.7, 0.55)) * (1.0 - 1.5 * ridge), 0.9 * ridge);
    }
}

void paint(vec2 p) {
    int vista = int(state.x + 0.5);
    wash(0.3 * seam_colour, 0.55 * backlit * (1.0 - smoothstep(1.0, 1.6, length(p))));  // The wall is in its shade.
    if (vista == 0) meadow(p);
    else if (vista == 1) seashore(p);
    else if (vista == 2) desert(p);
    else if (vista == 3) snowfield(p);
    else if (vista == 4) moonrise(p);
    else sunrise(p);
    // The wall's thickness, seen from below and to the right.
    float reveal = 0.06 + 0.06 * dot(normalize(p + 1e-6), vec2(-0.6, 0.8));
    if (vista != 4) wash(0.25 * rock_colour, 0.75 * inside(abs(opening + 0.5 * reveal) - 0.5 * reveal, PIXEL));
}
