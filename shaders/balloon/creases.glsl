// Where a long balloon is twisted, its rubber gathers in folds that run out from the twist.
const float CREASE_LENGTH = 0.034;  // m

void crease(inout Spot spot) {
    vec4 gathers = from_table(GATHERS_AT);
    for (int end = 0; end < 2; end++) {
        int part = PARTS_AT + 4 * (1 + end);
        mat4x3 axes = transpose(mat3x4(from_table(part), from_table(part + 1), from_table(part + 2)));
        vec3 away = point - axes[3];
        float angle = atan(dot(away, axes[0]), dot(away, axes[1]) + 1e-9) + 6.0 * seed;
        float reach = length(away) / (CREASE_LENGTH * (0.8 + 0.2 * sin(3.0 * angle)));
        float depth = gathers[end] * step(abs(home.x - gathers[2 + end]), 0.9) * saturate(1.0 - reach);
        float phase = 9.0 * angle + 1.4 * sin(4.0 * angle) + 4.0 * reach;
        float fold = depth * square(0.5 + 0.5 * cos(phase));
        spot.normal = normalize(spot.normal + cross(spot.normal, normalize(away + 1e-9)) * 0.8 * depth * sin(phase));
        spot.stretch *= 1.0 - 0.3 * depth - 0.3 * fold;
        spot.open *= 1.0 - 0.8 * fold;
    }
}
