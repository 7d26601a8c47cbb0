"""Grabs and strings: a patch of skin held at, or within some length of, a point."""

from balloon_app.base.jit import lean_kernel, stage
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.response import add_velocity, inverse_mass
from balloon_app.physics.kernels.collision.shapes import direction, distance_to
from balloon_app.physics.kernels.simd.access import at_most, length, read, write
from balloon_app.physics.kernels.simd.vectors import Vec3, dot, vec3
from balloon_app.physics.kernels.state import POSITION, STRING_POINTS, VELOCITY, Array, Record, Scenery, get

CLOSING_RATE = 45.0  # 1/s: quick, yet slow enough to smooth a target that moves once a tick
TOP_SPEED = 25.0  # m/s
OFFSET_RATE = 12.0  # 1/s, at which the patch's mean gives way so that its middle vertex meets the target
# A hand pulls no harder than this, so that a target beyond a wall does not stretch the skin without end.
STRETCH_LIMIT = 0.5  # the springs' stiffness times this many rest sizes...
LIFT_LIMIT = 40.0  # ...or the inertia times this, in m/s², whichever is more

STRING_SUBSTEPS = 4
STRING_PASSES = 3
STRING_DRAG = 5.0  # 1/s
STRING_RADIUS = 0.002  # m


@stage
def pull_tether(body: Record, state: Array, tether: Record, grips: Array, h: float) -> None:
    patch = grips[tether.first_grip : tether.first_grip + tether.grip_count]
    position, velocity, give = vec3(0, 0, 0), read(body.velocity), 0.0
    for grip in patch:
        position += get(state, grip.slot, POSITION) * grip.weight
        velocity += get(state, grip.slot, VELOCITY) * grip.weight
        give += inverse_mass(body, state, grip.slot) * grip.weight**2
    offset = read(tether.offset)
    offset += (get(state, patch[0].slot, POSITION) - position - offset) * min(OFFSET_RATE * h, 1.0)
    write(tether.offset, offset)
    error = read(tether.target) - (position + offset + read(body.origin))
    rate = min(CLOSING_RATE, 0.5 / h)
    if tether.length == 0:
        change = at_most(error * rate, TOP_SPEED) - velocity
    else:
        inward = direction(error)
        push = min((length(error) - tether.length) * rate, TOP_SPEED) - dot(velocity, inward)
        if push <= 0:
            return
        change = inward * push
    strength = max(STRETCH_LIMIT * body.stiffness * body.rest_size, LIFT_LIMIT * body.inertia)
    impulse = at_most(change / give, strength * h)
    for grip in patch:
        add_velocity(state, grip.slot, impulse * (grip.weight * inverse_mass(body, state, grip.slot)))
    body.pushed = 1


@stage
def _tighten(string: Record, knot: Vec3) -> None:
    points, last = string.points, STRING_POINTS - 1
    link, anchor = string.length / last, read(string.target)
    for index in range(1, STRING_POINTS):
        segment = read(points[index]) - read(points[index - 1])
        excess = (segment - at_most(segment, link)) * 0.5
        write(points[index], read(points[index]) - excess)
        write(points[index - 1], read(points[index - 1]) + excess)
    # No point is further from an end than the string between them, which keeps a long chain from stretching.
    taut_link = max(link, length(anchor - knot) / last)
    for index in range(STRING_POINTS):
        here = knot + at_most(read(points[index]) - knot, link * index)
        write(
            points[index],
            anchor + at_most(here - anchor, taut_link * (last - index)) if string.tied else here,
        )


@stage
def _swing(string: Record, knot: Vec3, wind: Vec3, weather: Record, scenery: Scenery) -> None:
    """One tick of a light chain, by Verlet's method."""
    h, points, previous = TICK / STRING_SUBSTEPS, string.points, string.previous
    drag = STRING_DRAG * h
    pull = read(weather.gravity) * (h * h) + wind * (h * drag if weather.density > 0 else 0.0)
    for remaining in range(STRING_SUBSTEPS, 0, -1):
        start = read(points[0]) + (knot - read(points[0])) / remaining
        for index in range(1, STRING_POINTS):
            here = read(points[index])
            write(points[index], here + (here - read(previous[index])) * (1 - drag) + pull)
            write(previous[index], here)
        for _ in range(STRING_PASSES):
            _tighten(string, start)
        for index in range(1, STRING_POINTS - string.tied):
            for obstacle in scenery.obstacles:
                gap, normal = distance_to(obstacle, scenery.samples, read(points[index]), TICK)
                if gap < STRING_RADIUS:
                    write(points[index], read(points[index]) + normal * (STRING_RADIUS - gap))
                    write(previous[index], read(points[index]))


@lean_kernel
def swing_strings(
    bodies: Array, state: Array, tethers: Array, grips: Array, weathers: Array, scenery: Scenery
) -> None:
    for body in bodies:
        for tether in tethers[body.first_tether : body.first_tether + body.tether_count]:
            if tether.length > 0:
                knot = get(state, grips[tether.first_grip].slot, POSITION) + read(body.origin)
                _swing(tether, knot, read(weathers[0].wind) + read(body.wind), weathers[0], scenery)
