// A mud pot: a heap with a level pool in its crater, which soaks into the rock. Lengths are in links of a chain along the ground.
// tint.rgb and state.xyz: the angles of the three links to its left, and of those to its right.
#include "cave/goo.glsl"

const vec2 CRATER = vec2(1.75, 0.4);  // its half width and half height
const float BRIM = 0.55;               // above the ground

// How far a point is from the chain; and how far above the ground, which is negative in the rock.
vec2 from_the_ground(vec2 p) {
    vec2 nearest = vec2(99.0);
    for (int side = 0; side < 2; side++) {
        vec3 angles = side == 0 ? tint.rgb : state.xyz;
        vec2 from = vec2(0.0);
        for (int i = 0; i < 3; i++) {
            vec2 link = vec2(cos(angles[i]), sin(angles[i])), off = p - from;
            float gap = limb(off, vec2(0.0), link, 0.0, 0.0);
            if (gap < nearest.x) nearest = vec2(gap, (2.0 * side - 1.0) * (link.x * off.y - link.y * off.x));
            from += link;
        }
    }
    return nearest;
}

void paint(vec2 p) {
    vec2 ground = from_the_ground(p), top = p - vec2(0.0, BRIM);
    float lumps = noise(1.1 * p + 20.0 * SEED) - 0.5, rim = (length(top / (CRATER + vec2(0.25, 0.16))) - 1.0) * 0.55;
    float bank = max(max(0.5 * (abs(p.x) - CRATER.x) + 0.85 * top.y, top.y), max(ground.x - 1.5, length(p) - 2.9));
    float heap = flowing(flowing(bank, ground.x - 0.55 + 0.2 * length(p), 0.7), rim, 0.3) + 0.25 * lumps;
    float splashed = noise(turned(2.1 * p, 0.5) + 40.0 * SEED) + 0.45 * noise(turned(5.0 * p, 1.1)) - 0.7;
    float hem = -ground.y - 0.75 + 0.2 * abs(p.x) + 0.7 * splashed;

    // Below the heap the rock is stained and spattered.
    float stain = saturate(1.0 - length(p) / 3.4) * (1.0 - smoothstep(-0.1, 0.1, ground.y));
    wash(0.3 * MUD, 0.9 * stain);
    lay(0.8 * MUD, 0.25 * (0.62 - splashed - 0.9 * stain) + step(stain, 0.12));
    float gap = ground.y > 0.0 || rim < 0.0 ? heap : max(hem, length(p) - 2.9);
    vec2 creeping = vec2(0.8 * p.x, 1.1 * p.y + 0.1 * time);
    lay(0.15 * MUD, heap - 0.05 + step(ground.y, 0.0));
    lay(goo(ball(vec2(0.2 * p.x, 0.55 + 0.35 * top.y)), 1.5 + 0.5 * backlit, creeping), gap);
    lay(goo(ball(top / CRATER * 0.6), 2.2 + backlit, p), rim + 0.15 * lumps);

    float out_from_middle = length(top / CRATER) + 0.2 * lumps, rings = sin(9.0 * out_from_middle - 2.6 * time + 4.0 * lumps);
    vec3 pool = MUD * (0.75 + 0.2 * rings - 0.9 * top.y) + vec3(0.2, 0.19, 0.16) * smoothstep(0.85, 1.0, rings) * saturate(-p.x);
    lay(pool, (out_from_middle - 1.0) * CRATER.y);
    for (int i = 0; i < 3; i++) {  // Blisters swell, burst, and spit.
        float age = fract(0.5 * time + 0.37 * i + SEED), swollen = 0.55 * sqrt(age / 0.7), flown = (age - 0.7) / 0.3;
        vec2 off = top - vec2(0.9 * (i - 1), -0.12 * (i % 2));
        if (flown < 0.0) lay(goo(ball(off / swollen), 1.9, 0.3 * p), max(length(off) - swollen, -off.y - 0.05));
        else lay(MUD, distance(vec2(abs(off.x), off.y), vec2(0.5 * flown, 0.2 + 4.0 * flown * (1.0 - flown))) - 0.11);
    }
}
