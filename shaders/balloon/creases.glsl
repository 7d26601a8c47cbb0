// Where a long balloon is twisted, its rubber gathers in folds that run out from the twist.
uniform vec4 twist_points[2];  // in the world; w is how tightly that end is gathered
uniform vec3 twist_sides[4];   // for each, two directions along the skin
uniform float twist_homes[2];  // its place along the tube
const float CREASE_LENGTH = 0.034;  // m

void crease(inout Spot spot) {
    for (int end = 0; end < 2; end++) {
        vec3 away = point - twist_points[end].xyz;
        float angle = atan(dot(away, twist_sides[2 * end]), dot(away, twist_sides[2 * end + 1]) + 1e-9) + 6.0 * seed;
        float reach = length(away) / (CREASE_LENGTH * (0.8 + 0.2 * sin(3.0 * angle)));
        float depth = twist_points[end].w * step(abs(home.x - twist_homes[end]), 0.9) * saturate(1.0 - reach);
        float phase = 9.0 * angle + 1.4 * sin(4.0 * angle) + 4.0 * reach;
        float fold = depth * square(0.5 + 0.5 * cos(phase));
        spot.normal = normalize(spot.normal + cross(spot.normal, normalize(away + 1e-9)) * 0.8 * depth * sin(phase));
        spot.stretch *= 1.0 - 0.3 * depth - 0.3 * fold;
        spot.open *= 1.0 - 0.8 * fold;
    }
}
