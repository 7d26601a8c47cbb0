"""Torn rubber as masses and springs, eight vertices at a time. Time is counted in steps.

`state` has ROWS rows of lanes for each block of vertices. `corners` lists the two far corners of each face
round each vertex, or the vertex itself, and `lengths` their distances when slack.
"""

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.jit import lean_kernel, stage
from balloon_app.base.simd.access import gather, load, load3, maximum, read, scatter, store, store3
from balloon_app.base.simd.vectors import LANES, cross, dot, if_less, root, splat, vec3, xyz
from balloon_app.mesh.geometry import Floats

Singles = NDArray[np.float32]
Corners = NDArray[np.int32]

# An edge is counted once for each face beside it.
STIFFNESS = 0.08  # over a vertex's mass, per step². Waves cross a taut skin at half an edge in a step.
VISCOSITY = 0.016  # per step
BENDING = 0.0007  # per step²
WRINKLING = 0.25  # of the stiffness, with which an edge resists being shortened
FRICTION = 0.25  # of its speed that a vertex loses in a step on the floor
UNLOADED = 0.9  # of its first girth. Below this, the gas has begun to slip past a vertex.

# PUSH is the gas's at the burst, and TRACTION that of the skin across a crack.
POINT, VELOCITY, NORMAL, FORCE, PUSH, TRACTION = range(0, 18, 3)
# GIRTH is the sum of a vertex's edges, GRIP the share of PUSH that is left, OPENS the step at which a crack
# comes, LIGHTNESS 1 / mass, and FLOOR the height that it lies at.
GIRTH, FIRST_GIRTH, GRIP, OPENS, LIGHTNESS, FLOOR, ROWS = range(18, 25)
# Rows of `room`. The rubber slides round a ball of water at CORE, whose radius starts the last row.
LOW, HIGH, GRAVITY, LOSSES, CORE, CORE_RADIUS = range(6)


@stage
def _pull(state: Singles, corners: Corners, lengths: Singles, points: Singles, strains: Singles) -> None:
    width = corners.shape[1]
    for block in range(len(state)):
        row, here = block * ROWS, load3(state, block * ROWS + POINT)
        pull = curve = fan = last = here * 0.0
        girth = splat(0.0)
        for slot in range(width):
            span = gather(points, corners, block * width + slot) - here
            long = root(dot(span, span) + 1e-18)
            extension = long - load(lengths, block * width + slot)
            pull += span * (maximum(extension, extension * WRINKLING) / long)
            curve, girth = curve + span, girth + long
            if slot % 2:
                fan += cross(last, span) * 1e4
            last = span
        normal = fan / root(dot(fan, fan) + 1e-24)
        store3(state, row + FORCE, pull * STIFFNESS)
        store3(state, row + NORMAL, normal)
        store(state, row + GIRTH, girth)
        # Only curvature along the normal counts, so that a free edge is not drawn in.
        bent = normal * (dot(curve, normal) * BENDING)
        scatter(strains, block * LANES, bent - load3(state, row + VELOCITY) * VISCOSITY)


@stage
def _smooth(state: Singles, corners: Corners, strains: Singles, selves: Corners) -> None:
    """Bending and viscosity."""
    width = corners.shape[1]
    for block in range(len(state)):
        own, force = gather(strains, selves, block), load3(state, block * ROWS + FORCE)
        for slot in range(width):
            force += own - gather(strains, corners, block * width + slot)
        store3(state, block * ROWS + FORCE, force)


@stage
def _move(state: Singles, points: Singles, step: int, room: Floats) -> None:
    across, along, lasting = xyz(read(room[LOSSES]))
    for block in range(len(state)):
        row = block * ROWS
        held = load(state, row + GIRTH) / (load(state, row + FIRST_GIRTH) * UNLOADED)
        held, grip = held * held * held * held, load(state, row + GRIP) * lasting
        grip = if_less(grip, splat(1e-4), splat(0.0), if_less(held, grip, held, grip))
        joined = if_less(splat(step), load(state, row + OPENS), grip, splat(0.0))
        force = load3(state, row + FORCE) + load3(state, row + PUSH) * grip
        force += load3(state, row + TRACTION) * joined
        velocity = load3(state, row + VELOCITY) + force * load(state, row + LIGHTNESS) + read(room[GRAVITY])
        normal, here, floor = load3(state, row + NORMAL), load3(state, row + POINT), load(state, row + FLOOR)
        velocity = velocity * (1 - along) - normal * (dot(velocity, normal) * across)
        outward = here + velocity - read(room[CORE])
        reach = root(dot(outward, outward) + 1e-12)
        velocity += outward * (maximum(splat(room[CORE_RADIUS, 0]) - reach, splat(0.0)) / reach)
        x, y, z = xyz(velocity)
        slip = if_less(floor, xyz(here)[1], splat(1.0), splat(1 - FRICTION))
        velocity = vec3(x * slip, y, z * slip)
        store3(state, row + VELOCITY, velocity)
        store3(state, row + POINT, here + velocity)
        for axis in range(3):
            free = load(state, row + POINT + axis)
            low = floor if axis == 1 else splat(room[LOW, axis])
            kept = maximum(-1.0 * maximum(-1.0 * free, splat(-room[HIGH, axis])), low)
            store(state, row + POINT + axis, kept)
            speed = load(state, row + VELOCITY + axis)
            store(
                state,
                row + VELOCITY + axis,
                if_less(splat(0.0), (kept - free) * (kept - free), speed * 0.0, speed),
            )
        store(state, row + GRIP, grip)
        scatter(points, block * LANES, load3(state, row + POINT))


@lean_kernel
def recoil(
    state: Singles,
    corners: Corners,
    lengths: Singles,
    selves: Corners,
    points: Singles,
    strains: Singles,
    room: Floats,
    first: int,
    steps: int,
) -> None:
    """Take `steps` steps from step `first`; step 0 only finds the forces. `strains` is scratch.

    `points` is kept equal to the POINT rows. LOSSES are the air's drag across the skin and along it, and the
    share of the gas's push that lasts from one step to the next.
    """
    for step in range(first, first + steps):
        _pull(state, corners, lengths, points, strains)
        _smooth(state, corners, strains, selves)
        if step:
            _move(state, points, step, room)
