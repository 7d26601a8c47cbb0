// Coloured metal film: a mirror, crinkled beside the seam where its two sheets are welded.

// The slope across creases that run away from the seam. Each has its own place, depth and length.
float creases(float along, float depth, float reach) {
    float cell = floor(along), across = 2.0 * fract(along) - 1.0;
    float own = noise(vec2(7.0 * cell, 3.0)), left = 1.0 - depth / (reach * (0.4 + 0.7 * own));
    // It narrows to a point, and is sharp at the bottom.
    float within = across / max(sqrt(max(left, 0.0)), 1e-3);
    return clamp(within / (0.12 + 2.0 * fwidth(along)), -1.0, 1.0) * saturate(1.0 - abs(within)) * saturate(3.0 * left);
}

// The slope of soft folds that do the same.
float crinkles(vec2 foot, float depth, float reach) {
    float fold = noise(foot + 0.9 * depth);
    return (2.0 * fold - 1.0) * (1.0 - smoothstep(0.0, reach * (0.4 + noise(0.6 * foot + 9.0)), depth));
}

// The slope of facets that meet in long ridges.
vec2 crumple(vec2 at) {
    vec2 slope = vec2(0.0);
    for (float i = 1.0; i < 6.0; i++) {
        vec2 way = vec2(cos(2.4 * i), sin(2.4 * i));
        float wave = sin((3.0 + 2.1 * i) * dot(way, at) + 1.6 * abs(sin(2.0 * dot(way, vec2(at.y, -at.x)) + i)) + 5.0 * i);
        slope += way * clamp(wave / (0.45 + fwidth(wave)), -1.0, 1.0);
    }
    return 0.24 * slope;
}

// Metal looks bright only beside dark, and a room is too even: so these lamps and shades go with the eye.
float studio(vec3 ray, float blur) {
    vec3 r = vec3(dot(ray, eye_right), dot(ray, eye_up), dot(ray, eye_back));
    float key = smoothstep(0.84 - blur, 0.93 + blur, dot(r, vec3(-0.55, 0.56, 0.62)));
    float side = smoothstep(0.86 - blur, 0.93 + blur, dot(r, vec3(0.99, 0.10, -0.05)));
    float bounce = smoothstep(0.75 - blur, 0.98 + blur, dot(r, vec3(-0.35, -0.88, -0.32)));
    float front = smoothstep(0.25, 1.0, dot(r, vec3(-0.22, 0.30, 0.93)));
    // A dark band between the lamps draws a line along every stroke.
    float band = 1.0 - smoothstep(0.10 - blur, 0.34 + blur, abs(dot(r, vec3(0.62, -0.55, -0.56)) - 0.22));
    float back = smoothstep(0.3, 0.95, -r.z);
    return (0.42 + 1.3 * front * front + 0.9 * back) * (1.0 - 0.72 * band) + 4.6 * key + 2.6 * side + 0.9 * bounce;
}

// A rectangle of light in the direction `way`, this many radians wide and tall, and brighter towards its top.
float softbox(vec3 r, vec3 way, vec2 size, float blur) {
    vec3 across = normalize(vec3(way.z, 0.0, -way.x));
    vec2 at = vec2(dot(r, across), dot(r, cross(way, across))) / max(dot(r, way), 0.05);
    vec2 edges = smoothstep(-0.03 - 1.5 * blur, 0.03 + 1.5 * blur, 0.5 * size - abs(at));
    return edges.x * edges.y * (1.0 + 0.9 * at.y / size.y) * step(0.05, dot(r, way));
}

// What a card's foil mirrors: a photographer's lamps and white boards, with dark between, and the backdrop.
vec3 card_studio(vec3 ray, float blur) {
    vec3 r = vec3(dot(ray, eye_right), dot(ray, eye_up), dot(ray, eye_back));
    float lamps = 5.0 * softbox(r, vec3(-0.56, 0.50, 0.66), vec2(1.15, 0.95), blur);
    lamps += 2.6 * softbox(r, vec3(0.95, 0.12, 0.29), vec2(0.42, 1.9), blur);
    lamps += 1.5 * softbox(r, vec3(0.2, 0.97, 0.12), vec2(1.5, 0.45), blur);
    float board = square(smoothstep(0.3, 1.0, dot(r, vec3(-0.3, 0.3, 0.905))));
    float table = smoothstep(0.72 - blur, 0.92 + blur, dot(r, vec3(-0.15, -0.98, 0.1)));
    float behind = smoothstep(0.05 - blur, 0.6 + blur, -r.z);
    // The dark between the boards has an edge, for a mirror shows itself by its edges.
    float flag = smoothstep(0.72 - blur, 0.80 + blur, dot(r, vec3(0.52, -0.47, 0.71)));
    vec3 light = vec3((0.2 + 1.4 * board) * (1.0 - 0.55 * flag) + lamps) + table * mix(vec3(1.0), card_backdrop.rgb, 0.3);
    // Just behind a balloon lies its own shadow.
    return light + behind * (0.16 + 0.5 * card_backdrop.rgb) * (1.0 - 0.6 * smoothstep(0.8, 1.0, -r.z));
}

vec3 room_light(Spot spot, vec3 ray, float blur) {
    vec3 scenery = mirrored(point, ray, 0.05 + blur);
    scenery = mix(scenery, vec3(dot(scenery, vec3(0.3, 0.5, 0.2))), 0.95 - 0.3 * smallest(colour));  // or a red foil would turn teal walls grey
    vec3 light = (0.75 * scenery + 0.16 * largest(main_light()) * spot.sunlight) * (1.25 * studio(ray, blur));
    return light + highlights(point, ray, blur) * (0.12 * spot.sunlight);
}

vec4 look(Spot spot) {
    // An unsewn skin may have a flat face in the plane of its seam, which stays smooth.
    float depth = sewn > 0.5 ? abs(seam.z) : 0.55 * max(abs(seam.z), abs(dot(spot.normal, rotation[2])));
    float grain = length(fwidth(seam));
    // Where the skin has less room than film, the rest is in folds too fine for its mesh.
    float slack = sewn * saturate(4.5 * (1.0 - spot.stretch));
    float taut = square(square(max(spot.stretch, 1.0)));
    vec2 foot = seam.xy + 17.0 * seed + 0.37 * sign(seam.z);
    float around = 13.0 * noise(0.6 * foot);
    float slope = (0.45 + 0.7 * slack) * crinkles(5.5 * foot, depth, 0.85 + 0.35 * slack) * saturate(1.6 - 5.0 * grain);
    slope += 0.6 * crinkles(14.0 * foot, depth, 0.6) * saturate(1.6 - 11.0 * grain);
    slope += (0.5 + 0.7 * slack) * creases(around + 0.7 * noise(3.0 * foot + 1.5 * depth), depth, 0.72) * saturate(1.8 - 6.0 * grain);
    // Along the crest of a stroke the nearest point of the seam jumps from side to side.
    slope *= 1.0 - sewn * (1.0 - slack * slack * 0.3) * smoothstep(0.6, 0.92, abs(dot(spot.normal, rotation[2])));
    vec3 along_seam = cross(rotation[2], spot.normal);
    along_seam *= mix(1.0, inversesqrt(length(along_seam) + 0.05), sewn);
    vec3 normal = spot.normal + along_seam * (slope / taut);
    if (limp > 0.0) normal += limp * (rotation * vec3(crumple(home.xy), 0.0));
    normal = normalize(normal);

    float blur = 0.01 + 0.8 * length(fwidth(normal));
    vec3 ray = reflect(-spot.to_eye, normal);
    vec3 light = card_backdrop.a > 0.5 ? card_studio(ray, blur) : room_light(spot, ray, blur);
    float weld = inside(depth - 0.012, 0.01 + fwidth(depth)) * (1.0 - torn);
    light = mix(light, ambient(normal).ggg * (1.5 - 1.2 * slope), 0.7 * weld) * spot.open + spot.bounce;

    light *= 1.0 - 0.33 * smallest(colour);  // or silver would burn out to white

    // What is dark has bounced twice and is deeper in hue; what is bright or grazing is paler.
    vec3 metal = 0.015 + 0.97 * colour;
    metal *= mix(metal / largest(metal), vec3(1.0), 0.35 + 0.65 * saturate(1.3 * light.g));
    metal = mix(metal, vec3(1.0), 0.2 * fresnel(spot.facing) + 0.3 * saturate(0.5 * light.g - 0.6));
    return vec4(metal * light, 1.0);
}
