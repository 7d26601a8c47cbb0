// Free water: the scenery bent through it, and mirrored in it. No balloon wears this.

vec4 look(Spot spot) {
    vec3 inward = refract(-spot.to_eye, spot.normal, 0.75);
    vec3 onward = normalize(2.0 * inward + spot.to_eye);  // The far side bends it as much again.
    vec3 bounced = reflect(-spot.to_eye, spot.normal);
    float blur = 0.03 + spot.blur, mirror = 0.06 + 0.9 * fresnel(spot.facing);
    vec3 above = point + vec3(0.0, 0.01, 0.0);
    vec3 through = mirrored(above, onward, blur) * colour * (0.75 + 0.55 * spot.facing);
    vec3 light = mix(through + ambient(spot.normal) * colour * colour * 0.2, 1.3 * mirrored(above, bounced, blur), mirror);
    return vec4(light + highlights(vantage(point), bounced, blur) * 0.06, 1.0);
}
