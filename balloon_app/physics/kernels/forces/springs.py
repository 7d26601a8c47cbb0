"""Springs and gas: the work of every substep, eight vertices at a time."""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.physics.kernels.simd.access import gather, load, load3, maximum, read, scatter, store3, write
from balloon_app.physics.kernels.simd.vectors import LANES, cross, dot, largest, root, splat, total, vec3
from balloon_app.physics.kernels.state import (
    DRAG,
    FIELDS,
    GRADIENT,
    INVERSE_SHARE,
    POSITION,
    VELOCITY,
    Array,
    Record,
    Springs,
    blocks_of,
)

TINY_SQUARED = 1e-24  # m²: keeps the direction of a collapsed edge finite
TRIANGLE_PACKING = 2 / math.sqrt(3)  # edge² over area per vertex, for equilateral triangles


@stage
def pull_springs(body: Record, state: Array, ahead: Array, springs: Springs, h: float) -> tuple[float, float]:
    """Accelerate by springs and drag, and measure the volume and its gradient in the same walk.

    Each vertex visits its own ring, so every edge is worked out twice but nothing is scattered. Springs act
    on `ahead`, the positions a moment from now, which damps each one in proportion to its rate of stretch.
    Returns the volume that the substep would end with, and how much one pascal would add to it.
    """
    look_ahead, scale = splat(body.look_ahead), splat(body.scale)
    spring_kick = splat(h * body.stiffness / body.inertia)
    drag_kick = splat(h * body.drag_scale / body.inertia)
    frame_kick = splat(read(body.mean_drag) * h)
    volume, lost, growth, give = splat(0), splat(0), splat(0), splat(0)
    rings = springs.neighbours[body.ring_row :]
    weights, rest = springs.weights[body.weight_row :], springs.rest[body.rest_row :]
    for block in blocks_of(body):
        row = block * FIELDS
        before = load3(state, row + VELOCITY)
        here = load3(state, row + POSITION) + before * look_ahead
        first, end = springs.rows[block, 0], springs.rows[block, 1]
        opening = gather(ahead, rings, first) - here
        edge, pull, fan = opening, splat(vec3(0, 0, 0)), splat(vec3(0, 0, 0))
        for ring in range(first, end):
            slack = load(rest, ring) * scale / root(dot(edge, edge) + TINY_SQUARED)
            pull += edge * (load(weights, ring) * (1 - slack))
            following = gather(ahead, rings, ring + 1) - here if ring + 1 < end else opening
            fan += cross(edge, following)
            edge = following
        gradient = fan * (1 / 6)
        inverse_share = load(state, row + INVERSE_SHARE)
        velocity = (
            before + (pull * spring_kick + load3(state, row + DRAG) * drag_kick) * inverse_share - frame_kick
        )
        store3(state, row + VELOCITY, velocity)
        store3(state, row + GRADIENT, gradient)

        # Kahan's sum: air is so stiff that float32 noise in the volume would show as a shiver.
        term = dot(here, gradient) - lost
        grown = volume + term
        lost, volume = (grown - volume) - term, grown
        growth += dot(gradient, velocity * h - before * look_ahead)
        give += dot(gradient, gradient) * inverse_share

    body.volume = (total(volume) - total(lost)) / 3
    area = math.sqrt(total(give))
    body.spacing = math.sqrt(TRIANGLE_PACKING * area / body.vertex_count)
    return body.volume + total(growth), (h * area) ** 2 / body.inertia


@inline
def gas_pressure(nrt: float, outside: float, free_volume: float, give: float) -> float:
    """The P for which P·V = nRT at the end of the substep, where V = free_volume + give·(P − outside)."""
    empty_volume = free_volume - give * outside
    radical = math.sqrt(empty_volume**2 + 4 * give * nrt)
    if empty_volume > 0:  # Two forms of one root, each free of cancellation on its side.
        return 2 * nrt / (radical + empty_volume)
    return (radical - empty_volume) / (2 * give) if give > 0 else outside


@stage
def push_gas(body: Record, state: Array, outside: float, free_volume: float, give: float, h: float) -> None:
    """Accelerate by the implicit gas pressure, and the frame by gravity and the like."""
    # Pressure turns with the faces, which is explicit: past this limit that part would be unstable.
    limit = body.pressure_limit / max(body.spacing * math.sqrt(body.vertex_count / TRIANGLE_PACKING), 1e-9)
    body.overpressure = min(max(gas_pressure(body.nrt, outside, free_volume, give) - outside, -limit), limit)
    kick = splat(h * body.overpressure / body.inertia)
    fastest = splat(0)
    for block in blocks_of(body):
        row = block * FIELDS
        push = load3(state, row + GRADIENT) * (kick * load(state, row + INVERSE_SHARE))
        velocity = load3(state, row + VELOCITY) + push
        store3(state, row + VELOCITY, velocity)
        fastest = maximum(fastest, dot(velocity, velocity))
    body.speed = math.sqrt(largest(fastest))
    write(body.velocity, read(body.velocity) + read(body.acceleration) * h)


@stage
def move(body: Record, state: Array, ahead: Array, h: float) -> None:
    """Advance the positions, and leave `ahead` ready for this body's next pull."""
    look_ahead = splat(body.look_ahead)
    for block in blocks_of(body):
        row = block * FIELDS
        velocity = load3(state, row + VELOCITY)
        position = load3(state, row + POSITION) + velocity * h
        store3(state, row + POSITION, position)
        scatter(ahead, (block - body.first_block) * LANES, position + velocity * look_ahead)
    write(body.origin, read(body.origin) + read(body.velocity) * h)
    body.radius += body.speed * h
