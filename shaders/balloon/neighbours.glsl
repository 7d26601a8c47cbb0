// How other balloons shade and tint this one, each taken for a ball. balloon_app/draw/neighbours.py lists them.

struct Neighbour {
    vec3 center, colour;
    float radius;
    float cover;  // the share of the light that it stops
};

int neighbour_count() { return int(from_table(CROWDING_AT + 1).w); }

// The nearest comes first.
Neighbour neighbour(int slot) {
    int its_row = int(from_table(NEIGHBOURS_AT + (slot >> 2))[slot & 3]);
    vec4 place = texelFetch(table, ivec2(PRESENCE_AT, its_row), 0);
    vec4 paint = texelFetch(table, ivec2(PRESENCE_AT + 1, its_row), 0);
    return Neighbour(place.xyz, paint.rgb, place.w, paint.a);
}

// The mean colour of the balloons that are not listed, and the share of the view this way that they fill.
vec4 crowd_towards(vec3 way) {
    vec4 lobe = from_table(CROWDING_AT);
    return vec4(from_table(CROWDING_AT + 1).rgb, 1.0 - exp(-max(0.25 * lobe.w + 0.55 * dot(way, lobe.xyz), 0.0)));
}

// How much of the main light a balloon sends on from the side with this normal. Some comes through it.
float relit(vec3 normal) { return 0.22 + 0.6 * square(saturate(0.6 * dot(normal, light_direction) + 0.4)); }

struct Shading {
    float open, sunlight;  // as in Spot
    vec3 bounce;
};

Shading among_neighbours(vec3 point, vec3 normal, float own_radius) {
    vec4 crowd = crowd_towards(normal);
    Shading left = Shading(1.0 - crowd.a, 1.0 - crowd_towards(light_direction).a, vec3(0.0));
    vec4 seen = vec4(crowd.rgb * 0.6, 1.0) * crowd.a;  // the sum of their light, weighted by how much each hides
    for (int slot = 0, count = neighbour_count(); slot < count; slot++) {
        Neighbour other = neighbour(slot);
        vec3 way = other.center - point;
        float range2 = dot(way, way) + 1e-12, per_range = inversesqrt(range2);
        float reach = NEIGHBOUR_REACH * (other.radius + own_radius) - own_radius;
        float cover = other.cover * saturate(1.6 - 1.6 * range2 / (reach * reach));

        // A ball hides sin^2(its angular radius) * cos(its angle from the normal), and less as it sets.
        float sine = min(0.96 * other.radius * per_range, 1.0), cosine = dot(normal, way) * per_range;
        float risen = cosine > sine ? cosine : square(max(cosine + sine, 0.0)) / (4.0 * sine + 1e-9);
        float hidden = sine * sine * risen * cover;
        left.open *= 1.0 - 0.92 * hidden;
        seen += vec4(other.colour * (0.4 + relit(-way * per_range)), 1.0) * (hidden * hidden + 0.2 * hidden);

        // The main light is wide, so a shadow's edge softens with its length.
        float ahead = dot(way, light_direction), miss = sqrt(max(range2 - ahead * ahead, 0.0));
        float blur = 0.12 * other.radius + 0.45 * max(ahead, 0.0) + 1e-9;
        float shadow = smoothstep(-blur, blur, 0.96 * other.radius - miss) * smoothstep(-0.1, 0.5, ahead * per_range);
        left.sunlight *= 1.0 - 0.9 * shadow * cover;
    }
    // Deep in a crease, the neighbours are in shade too.
    left.bounce = seen.rgb / (seen.a + 1e-6) * (1.0 - left.open) * (0.17 + 0.62 * left.open);
    return left;
}
