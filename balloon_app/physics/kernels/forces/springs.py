"""Springs and gas: the work of every substep, eight vertices at a time."""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.physics.kernels.fields import Array, Record
from balloon_app.physics.kernels.simd.access import gather, load, load3, maximum, read, scatter, store3, write
from balloon_app.physics.kernels.simd.vectors import LANES, cross, dot, largest, root, splat, total, vec3
from balloon_app.physics.kernels.state import (
    DRAG,
    FIELDS,
    GRADIENT,
    INVERSE_SHARE,
    POSITION,
    VELOCITY,
    ring_rows,
)

TINY_SQUARED = 1e-24  # m²: keeps the direction of a collapsed edge finite
TRIANGLE_PACKING = 2 / math.sqrt(3)  # edge² over area per vertex, for equilateral triangles


@stage
def pull_springs(balloon: Record, ahead: Array, h: float) -> tuple[float, float]:
    """Accelerate by springs and drag, and measure the volume and its gradient in the same walk.

    Each vertex visits its own ring, so every edge is worked out twice but nothing is scattered. Springs act
    on `ahead`, the positions a moment from now, which damps each one in proportion to its rate of stretch.
    Returns the volume that the substep would end with, and how much one pascal would add to it.
    """
    state = balloon.mesh.state
    look_ahead, scale = splat(balloon.film.look_ahead), splat(balloon.film.scale)
    spring_kick = splat(h * balloon.film.stiffness / balloon.frame.inertia)
    drag_kick = splat(h * balloon.load.drag_scale / balloon.frame.inertia)
    frame_kick = splat(read(balloon.load.mean_drag) * h)
    volume, lost, growth, give = splat(0), splat(0), splat(0), splat(0)
    rows, rings, table = ring_rows(balloon), balloon.mesh.neighbours, balloon.film.table
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        before = load3(state, row + VELOCITY)
        here = load3(state, row + POSITION) + before * look_ahead
        first, end = rows[block, 0], rows[block, 1]
        opening = gather(ahead, rings, first) - here
        edge, pull, fan = opening, splat(vec3(0, 0, 0)), splat(vec3(0, 0, 0))
        for ring in range(first, end):
            slack = load(table, 2 * ring + 1) * scale / root(dot(edge, edge) + TINY_SQUARED)
            pull += edge * (load(table, 2 * ring) * (1 - slack))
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

    balloon.gas.volume = (total(volume) - total(lost)) / 3
    area = math.sqrt(total(give))
    balloon.mesh.spacing = math.sqrt(TRIANGLE_PACKING * area / balloon.mesh.vertex_count)
    return balloon.gas.volume + total(growth), (h * area) ** 2 / balloon.frame.inertia


@inline
def gas_pressure(nrt: float, outside: float, free_volume: float, give: float) -> float:
    """The P for which P·V = nRT at the end of the substep, where V = free_volume + give·(P − outside)."""
    empty_volume = free_volume - give * outside
    radical = math.sqrt(empty_volume**2 + 4 * give * nrt)
    if empty_volume > 0:  # Two forms of one root, each free of cancellation on its side.
        return 2 * nrt / (radical + empty_volume)
    return (radical - empty_volume) / (2 * give) if give > 0 else outside


@stage
def push_gas(balloon: Record, outside: float, free_volume: float, give: float, h: float) -> None:
    """Accelerate by the implicit gas pressure, and the frame by gravity and the like."""
    state = balloon.mesh.state
    # Pressure turns with the faces, which is explicit: past this limit that part would be unstable.
    limit = balloon.gas.pressure_limit / max(
        balloon.mesh.spacing * math.sqrt(balloon.mesh.vertex_count / TRIANGLE_PACKING), 1e-9
    )
    balloon.gas.overpressure = min(
        max(gas_pressure(balloon.gas.nrt, outside, free_volume, give) - outside, -limit), limit
    )
    kick = splat(h * balloon.gas.overpressure / balloon.frame.inertia)
    fastest = splat(0)
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        push = load3(state, row + GRADIENT) * (kick * load(state, row + INVERSE_SHARE))
        velocity = load3(state, row + VELOCITY) + push
        store3(state, row + VELOCITY, velocity)
        fastest = maximum(fastest, dot(velocity, velocity))
    balloon.frame.speed = math.sqrt(largest(fastest))
    write(balloon.frame.velocity, read(balloon.frame.velocity) + read(balloon.load.acceleration) * h)


@stage
def move(balloon: Record, ahead: Array, h: float) -> None:
    """Advance the positions, and leave `ahead` ready for this balloon's next pull."""
    state = balloon.mesh.state
    look_ahead = splat(balloon.film.look_ahead)
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        velocity = load3(state, row + VELOCITY)
        position = load3(state, row + POSITION) + velocity * h
        store3(state, row + POSITION, position)
        scatter(ahead, block * LANES, position + velocity * look_ahead)
    write(balloon.frame.origin, read(balloon.frame.origin) + read(balloon.frame.velocity) * h)
    balloon.frame.radius += balloon.frame.speed * h
