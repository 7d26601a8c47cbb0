"""Grabs and strings: a patch of skin held at, or within some length of, a point."""

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.addresses import array_at, record_at
from balloon_app.physics.kernels.collision.lists import (
    obstacle_at,
)
from balloon_app.physics.kernels.collision.records import (
    GRIP,
    STRING_POINTS,
    TIE,
)
from balloon_app.physics.kernels.collision.shapes import distance_to
from balloon_app.physics.kernels.fields import Array, Record
from balloon_app.physics.kernels.impulses import (
    add_velocity,
    frame_give,
    inverse_mass,
    push_frame,
)
from balloon_app.physics.kernels.simd.access import at_most, direction, length, read, write
from balloon_app.physics.kernels.simd.vectors import Vec3, dot, vec3
from balloon_app.physics.kernels.state import (
    POSITION,
    VELOCITY,
    balloon_at,
    get,
)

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


@inline
def tie_of(balloon: Record, number: int) -> Record:
    return record_at(array_at(balloon.nearby.ties, balloon.nearby.tie_count, np.int64)[number], TIE)


@stage
def pull_tie(balloon: Record, tie: Record, h: float) -> None:
    state = balloon.mesh.state
    patch = array_at(tie.grips, tie.grip_count, GRIP)
    position, velocity, give = vec3(0, 0, 0), read(balloon.frame.velocity), 0.0
    for grip in patch:
        position += get(state, grip.slot, POSITION) * grip.weight
        velocity += get(state, grip.slot, VELOCITY) * grip.weight
        give += inverse_mass(balloon, grip.slot) * grip.weight**2
    offset = read(tie.offset)
    offset += (get(state, patch[0].slot, POSITION) - position - offset) * min(OFFSET_RATE * h, 1.0)
    write(tie.offset, offset)
    error = read(tie.target) - (position + offset + read(balloon.frame.origin))
    rate = min(CLOSING_RATE, 0.5 / h)
    if tie.length == 0:
        change = at_most(error * rate, TOP_SPEED) - velocity
    else:
        inward = direction(error)
        push = min((length(error) - tie.length) * rate, TOP_SPEED) - dot(velocity, inward)
        if push <= 0:
            return
        change = inward * push
    strength = max(
        STRETCH_LIMIT * balloon.film.stiffness * balloon.film.firmness * balloon.mesh.rest_size,
        LIFT_LIMIT * balloon.frame.inertia,
    )
    give += frame_give(balloon.frame, position, direction(change))
    impulse = at_most(change / give, strength * h)
    push_frame(balloon.frame, position, impulse)
    for grip in patch:
        add_velocity(state, grip.slot, impulse * (grip.weight * inverse_mass(balloon, grip.slot)))
    balloon.frame.pushed = 1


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
def _swing(string: Record, knot: Vec3, wind: Vec3, weather: Record, obstacles: Array) -> None:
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
            for number in range(len(obstacles)):
                gap, normal = distance_to(obstacle_at(obstacles, number), read(points[index]), TICK)
                if gap < STRING_RADIUS:
                    write(points[index], read(points[index]) + normal * (STRING_RADIUS - gap))
                    write(previous[index], read(points[index]))


@lean_kernel
def swing_strings(balloons: Array, weather: Record, obstacles: Array) -> None:
    for index in range(len(balloons)):
        balloon = balloon_at(balloons, index)
        for number in range(balloon.nearby.tie_count):
            tie = tie_of(balloon, number)
            if tie.length > 0:
                knot = get(balloon.mesh.state, record_at(tie.grips, GRIP).slot, POSITION) + read(
                    balloon.frame.origin
                )
                _swing(tie, knot, read(weather.wind) + read(balloon.load.wind), weather, obstacles)
