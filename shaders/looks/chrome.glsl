// Latex with a coat of metal: a tinted, slightly blurred mirror of its surroundings and its neighbours.
#include "balloon/neighbours.glsl"

const float ROUGHNESS = 0.075;  // rad

// The light of the neighbours along a ray, and how much of it they fill.
vec4 mirrored_neighbours(vec3 ray, float blur) {
    vec4 crowd = crowd_towards(ray);
    vec3 sun = main_light(), sky = ambient(-ray), halfway = normalize(light_direction - ray + 1e-6);
    vec4 seen = vec4(crowd.rgb * (0.3 * sky + 0.25 * sun), 1.0) * crowd.a;
    for (int slot = neighbour_count() - 1; slot >= 0; slot--) {
        Neighbour other = neighbour(slot);
        vec3 way = (other.center - point) / other.radius;
        float ahead = dot(way, ray), miss2 = max(dot(way, way) - ahead * ahead, 0.0);
        float edge = 0.05 + 2.2 * blur * max(ahead, 0.0);
        float share = smoothstep(-edge, edge, 0.92 - miss2) * smoothstep(0.0, 0.3, ahead) * other.cover;
        share *= 0.92 / (1.0 + 0.06 * dot(way, way));  // Some of the coat is rough, and loses what is small.
        float travel = max(ahead - sqrt(max(1.0 - miss2, 0.0)), 0.0);
        float open = 0.42 + 0.58 * travel / (travel + 0.25);  // It is in this balloon's shade where it is close.
        vec3 normal = normalize(ray * travel - way);
        float glint = square(square(square(square(square(saturate(dot(normal, halfway)))))));
        vec3 light = other.colour * (sky * (0.58 + 0.2 * normal.y) + sun * relit(normal)) + sun * (0.7 * glint);
        seen = mix(seen, vec4(light * open, 1.0), share);
    }
    return seen;
}

vec4 look(Spot spot) {
    vec3 ray = reflect(-spot.to_eye, spot.normal);
    float blur = ROUGHNESS + spot.blur + saturate(0.48 - spot.stretch);
    // A dye would turn strongly coloured walls to mud.
    vec3 room = mirrored(point, ray, blur);
    room = mix(room, vec3(dot(room, vec3(0.3, 0.5, 0.2))), 0.6) + 0.1 * ambient(ray);
    vec3 lamps = 0.17 * highlights(vantage(point), ray, blur);
    lamps += main_light() * (0.9 * pow(saturate(0.5 + 0.5 * dot(ray, light_direction)), 10.0));
    vec4 others = mirrored_neighbours(ray, blur);
    vec3 light = (room + lamps) * (1.0 - others.a) * (0.5 + 0.5 * spot.open) + others.rgb * (0.6 + 0.4 * spot.open);
    // Silver has no hue to show its form by, so it needs the deeper darks.
    light *= mix(1.0, 0.42 + 0.42 * saturate(light.g), 0.9 * smallest(colour));

    // What is dark has bounced twice and is deeper in hue; what is bright or grazing is paler.
    vec3 metal = 0.025 + 0.92 * max(colour, 0.0);
    metal *= mix(metal / largest(metal), vec3(1.0), 0.72 + 0.28 * saturate(1.3 * light.g));
    metal = mix(metal, vec3(1.0), 0.035 + 0.06 * others.a + 0.45 * fresnel(spot.facing) + 0.22 * saturate(0.5 * light.g - 0.55));
    return vec4(metal * light, 1.0);
}
