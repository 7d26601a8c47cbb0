// Coloured metal film: a mirror, crinkled beside the seam where its two sheets are welded.

uniform mat3 rotation;
uniform float sewn;  // 1 if the skin really is two sheets

// The slope of folds that run away from the seam, each to its own distance.
float crinkles(vec2 foot, float depth, float reach) {
    float fold = noise(foot + 0.9 * depth);
    return (2.0 * fold - 1.0) * (1.0 - smoothstep(0.0, reach * (0.4 + noise(0.6 * foot + 9.0)), depth));
}

// Metal looks bright only beside dark, and a room is too even: so these lamps and shades go with the eye.
float studio(vec3 ray, float blur) {
    vec3 r = vec3(dot(ray, eye_right), dot(ray, eye_up), dot(ray, eye_back));
    float key = smoothstep(0.82 - blur, 0.90 + blur, dot(r, vec3(-0.50, 0.62, 0.60)));
    float side = smoothstep(0.84 - blur, 0.92 + blur, dot(r, vec3(0.93, 0.20, 0.30)));
    float front = smoothstep(-0.2, 1.0, dot(r, vec3(-0.15, 0.35, 0.92)));
    float shade = smoothstep(0.60 - blur, 0.90 + blur, dot(r, vec3(0.50, -0.78, 0.37)));
    float back = smoothstep(0.2, 0.9, -r.z);
    return (0.40 + 1.1 * front * front + 0.8 * back) * (1.0 - 0.7 * shade) + 4.2 * key + 2.4 * side;
}

vec4 look(Spot spot) {
    // An unsewn skin may have a flat face in the plane of its seam, which stays smooth.
    float depth = sewn > 0.5 ? abs(seam.z) : 0.55 * max(abs(seam.z), abs(dot(spot.normal, rotation[2])));
    float grain = length(fwidth(seam));
    // Where the skin has less room than film, the rest is in folds too fine for its mesh.
    float slack = sewn * saturate(7.0 * (1.0 - spot.stretch));
    float taut = square(square(max(spot.stretch, 1.0)));
    vec2 foot = seam.xy + 17.0 * seed + 0.37 * sign(seam.z);
    float slope = (0.35 + 0.6 * slack) * crinkles(5.5 * foot, depth, 0.85 + 0.35 * slack) * saturate(1.6 - 5.0 * grain);
    slope += 0.75 * crinkles(14.0 * foot, depth, 0.7) * saturate(1.6 - 11.0 * grain);
    vec3 along_seam = cross(rotation[2], spot.normal);
    along_seam *= mix(1.0, inversesqrt(length(along_seam) + 0.05), sewn);
    vec3 normal = normalize(spot.normal + along_seam * (slope / taut));

    float blur = 0.01 + 0.8 * length(fwidth(normal));
    vec3 ray = reflect(-spot.to_eye, normal);
    vec3 scenery = mirrored(point, ray, 0.05 + blur);
    scenery = mix(scenery, vec3(dot(scenery, vec3(0.3, 0.5, 0.2))), 0.95 - 0.6 * smallest(colour));  // or a red foil would turn teal walls grey
    vec3 light = (0.75 * scenery + 0.16 * largest(main_light()) * spot.sunlight) * (1.25 * studio(ray, blur));
    light += highlights(point, ray, blur) * (0.12 * spot.sunlight);
    float weld = inside(depth - 0.012, 0.01 + fwidth(depth)) * (1.0 - torn);
    light = mix(light, ambient(normal).ggg * (1.5 - 1.2 * slope), 0.7 * weld) * spot.open;

    // What is dark has bounced twice and is deeper in hue; what is bright or grazing is paler.
    vec3 metal = 0.015 + 0.97 * colour;
    metal *= mix(metal / largest(metal), vec3(1.0), 0.35 + 0.65 * saturate(1.3 * light.g));
    metal = mix(metal, vec3(1.0), 0.2 * fresnel(spot.facing) + 0.3 * saturate(0.5 * light.g - 0.6));
    return vec4(metal * light, 1.0);
}
