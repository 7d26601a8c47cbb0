// The flood, in metres. tint.xy: where the sprite's middle is. state: where the field's first texel is, and their spacing.
uniform sampler2D field;  // the depth, the distance to rock, and a Sounding's white and run: see balloon_app/cave_game/draw/water.py

// Like a sine, from 0 to 1, of period 1. It covers many pixels, so it does without real ones.
float swell(float x) { return smoothstep(0.0, 1.0, abs(2.0 * fract(x) - 1.0)); }

vec4 sounding(vec2 at) {
    return textureLod(field, (vec2(at.x - state.x, state.y - at.y) / state.z + 0.5) / vec2(textureSize(field, 0)), 0.0);
}

void paint(vec2 p) {
    vec2 at = p + tint.xy;
    vec4 here = sounding(at);
    float depth = here.x, cover = saturate(1.0 + here.y / 0.03);
    if (depth < -0.05 || cover == 0.0) return;

    float deep = 1.0 - 1.0 / (1.0 + 1.8 * max(depth, 0.0));
    vec3 body = mix(vec3(0.0, 0.42, 0.55), vec3(0.0, 0.02, 0.24), deep);
    vec2 net = vec2(3.1, 4.3) * at + 0.4 * vec2(swell(2.3 * at.y + 0.3 * time), swell(1.9 * at.x - 0.37 * time));
    float caustic = square(square(1.0 - abs(swell(net.x + 0.2 * time) - swell(net.y - 0.5 * time))));
    float beams = swell(1.3 * (at.x + 0.3 * at.y) + 0.1 * time) * swell(2.9 * (at.x + 0.3 * at.y) - 0.17 * time);
    body += vec3(0.12, 0.3, 0.26) * (square(1.0 - deep) * (0.7 * caustic * caustic + 0.9 * beams));
    float clear = saturate(1.0 - (distance(at, player.xy) - player.w) / 0.09) * step(1e-3, player.w);  // The balloon must show.
    wash(body * (1.0 - vec3(0.6, 0.6, 0.3) * clear), (0.74 + 0.18 * deep - 0.48 * clear) * inside(-depth, PIXEL));

    // Bubbles climb in lanes, each at its own speed.
    float lane = chance(vec2(6.0 * at.x, 1.0));
    vec2 cell = vec2(6.0 * at.x, 6.0 * (at.y - (0.5 + 0.6 * lane) * time));
    float own = chance(cell), bubble = length(fract(cell) - vec2(0.3 + 0.4 * swell(0.4 * at.y / 0.12 + lane), 0.5)) / 6.0 - 0.09 * (own - 0.78);
    wash(vec3(0.7, 1.0, 1.0), 0.6 * step(0.85, own) * inside(abs(bubble) - 0.0015, PIXEL) * step(0.03, depth));

    // More boil off a balloon that is right under.
    if (distance(at, player.xy) < 3.0 * player.w && sounding(player.xy).x > player.w) {
        for (int i = 0; i < 9; i++) {
            float age = fract(1.3 * time + 0.618 * i);
            vec2 way = turned(vec2(0.0, 1.0), 2.4 * i + floor(1.3 * time + 0.618 * i));
            float gap = distance(at, player.xy + player.w * (way * (1.0 + 0.7 * age) + vec2(0.0, age * age))) - 0.012 - 0.02 * age;
            wash(vec3(1.0, 1.3, 1.3), (1.0 - age * age) * inside(gap, PIXEL) * (0.2 + 0.8 * inside(-gap - 0.006, PIXEL)));
        }
    }

    // A stream is streaked along its course.
    if (here.z > 0.0) {
        vec2 course = vec2(here.w - 2.2 * time, depth + 0.012 * swell(1.7 * here.w - 1.3 * time));
        float streaks = 0.65 * noise(course * vec2(2.6, 42.0)) + 0.35 * noise(course * vec2(7.0, 80.0));
        float within = here.z * (1.0 - 0.85 * clear) * inside(-depth, PIXEL);
        wash(vec3(0.1, 0.7, 0.85), within * 0.5 * smoothstep(0.35, 0.55, streaks));
        wash(vec3(1.2, 1.4, 1.4), within * 0.9 * smoothstep(0.6, 0.68, streaks + 0.6 * here.z * (1.0 - here.z)));
    }
    // The surface has a frill of foam, which is thicker at the rock.
    if (depth < 0.16) {
        float froth = noise(vec2(19.0 * at.x + 3.0 * time, 19.0 * at.y - 5.0 * time));
        float lather = 0.008 + 0.022 * froth + 0.03 * saturate(1.0 - here.y / 0.14);
        wash(vec3(0.25, 0.9, 0.95), (0.45 - 0.35 * clear) * inside(abs(depth - lather - 0.01) - lather - 0.01, PIXEL));
        lay(vec3(1.25, 1.4, 1.4), abs(depth - 0.1 * lather) - 0.5 * lather);
    }
    laid *= cover;
}
