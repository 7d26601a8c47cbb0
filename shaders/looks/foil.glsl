// Coloured metal film: a mirror, puckered along the seam where its two sheets are welded.

uniform mat3 rotation;

vec4 look(Spot spot) {
    float around = atan(home.y, home.x + 1e-6);
    float off_seam = max(abs(home.z), abs(dot(spot.normal, rotation[2])));  // A flat face stays smooth.
    float wave = 26.0 * around + 2.6 * sin(7.0 * around + 6.0 * seed + 5.0 * off_seam) + 1.5 * sin(13.0 * around);
    float reach = 0.76 + 0.11 * sin(9.0 * around + 1.0) + 0.07 * sin(23.0 * around);
    float pucker = (1.0 - smoothstep(0.1, reach, off_seam)) * sin(wave) * saturate(1.2 - 3.0 * spot.blur);
    vec3 along_seam = rotation * vec3(-home.y, home.x, 0.0);
    vec3 normal = normalize(spot.normal + along_seam * (0.55 * pucker / square(square(max(spot.stretch, 1.0)))));

    float blur = 0.012 + 2.0 * length(fwidth(normal));
    vec3 ray = reflect(-spot.to_eye, normal);
    vec3 metal = mix(0.05 + 0.92 * colour, vec3(1.0), 0.3 * fresnel(spot.facing));
    vec3 scenery = mirrored(point, ray, blur);
    scenery = mix(scenery, vec3(dot(scenery, vec3(0.3, 0.5, 0.2))), 0.95 - 0.5 * smallest(colour));  // or a red foil would turn teal walls grey
    scenery *= vec3(1.06, 0.96, 1.0);
    float sheen = square(square(saturate(0.5 + 0.5 * dot(ray, light_direction))));
    vec3 light = scenery * (0.12 + 2.6 * min(scenery, 1.2)) * spot.open * spot.open;
    light += main_light() * (0.9 * sheen * sheen * sheen * spot.sunlight);
    light += highlights(point, ray, blur) * (0.2 * spot.sunlight);
    metal = mix(metal, vec3(1.0), 0.5 * saturate(0.35 * light.g - 0.7));
    light *= 0.55 + 0.45 * saturate(2.2 * spot.facing - 0.2);
    float weld = inside(off_seam - 0.008, 0.01 + spot.blur) * saturate(4.0 * spot.facing - 1.0) * (1.0 - torn);
    return vec4(metal * light * (1.0 - 0.4 * weld), 1.0);
}
