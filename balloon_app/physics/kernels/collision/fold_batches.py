"""A skin's contacts with itself, solved eight at a time by the law of `contacts.py`.

A limp skin has thousands. They are coloured as they are listed, so that no two of one colour share a vertex,
and a *batch* holds LANES of one colour. A contact keeps a weighted sum of four vertices, its *way*, at least
its thickness along its normal.
"""

import math

import numpy as np

from balloon_app.base.jit import inline, stage
from balloon_app.base.native import lowest_bit, reallocate, widen
from balloon_app.base.records import Array, Record, array_at, array_getter
from balloon_app.base.simd.access import (
    POINT_BYTES,
    gather,
    load,
    load3,
    maximum,
    minimum,
    poke,
    scatter,
    scatter_to,
    store,
    store3,
)
from balloon_app.base.simd.vectors import LANES, Vec3, dot, largest, root, splat, vec3, where_less
from balloon_app.physics.kernels.collision.contacts import MOST_SWEEPS, PARTING_SHARE
from balloon_app.physics.kernels.state import FIELDS, INVERSE_SHARE, VELOCITY, get_number

# The rows of a batch, which are float32 but for the first four.
SLOTS = 0  # 4 rows. A lane or a corner that is not used has the slot after the last.
WEIGHTS = 4  # 4 rows
NORMAL = 8  # 3 rows
DISTANCE = 11  # m along the normal, when it was listed
THICKNESS = 12  # m
PARTING = 13  # m/s: an overlap is undone no faster
LEAST = 14  # m/s, at which the way must grow in this substep
SHARES = 15  # 4 rows: each vertex's part in a change of the way's velocity
PRESSED = 19  # m/s along the normal, gained in this substep
RUBBED = 20  # 3 rows, m/s, likewise by friction
BATCH_ROWS = 23
_BATCH_BYTES = BATCH_ROWS * LANES * 4

# Contacts that are still far from touching have colours of their own, so that whole batches can be skipped.
FAR_COLOURS = -(1 << 32)
NEAR = 1.4  # thicknesses
# Of its thickness: a slighter overlap is held, but not undone. Contacts come and go as creases slide,
# and a push from each new one would keep them stirring.
GIVE = 0.25
FIRMING = 0.5  # the share of an overlap that is undone in a substep, for each thickness past that
FAR_SLIP = 0.5  # of its gap: how much further a contact that does not touch may slip before it is out of date


@inline
def _spare_slot(mesh: Record) -> int:
    return int(mesh.block_count * LANES)


@inline
def free_scratch(mesh: Record, work: Record) -> int:
    """While contacts are listed, `work.rows` begins with a mask of colours for each slot."""
    return int(work.rows + 8 * _spare_slot(mesh))


@array_getter
def _colours_of(mesh: Record, work: Record) -> Array:
    return array_at(work.rows, mesh.vertex_count, np.int64)


@inline
def clear_batches(pair: Record, mesh: Record, work: Record) -> None:
    pair.count, colours = 0, _colours_of(mesh, work)
    for slot in range(len(colours)):
        colours[slot] = 0
    for colour in range(len(work.open_lanes)):
        work.open_lanes[colour] = 0


@inline
def _open_batch(pair: Record, spare: int) -> int:
    """Returns the number of its first lane."""
    if pair.count == pair.capacity:
        pair.capacity = max(16, 2 * pair.capacity)
        pair.contacts = reallocate(pair.contacts, pair.capacity * _BATCH_BYTES)
    batch = pair.contacts + pair.count * _BATCH_BYTES
    for row in range(BATCH_ROWS):
        store(batch, row, splat(0))
    store(batch, THICKNESS, splat(-1e9))
    slots = array_at(batch, 4 * LANES, np.int32)
    for place in range(4 * LANES):
        slots[place] = spare
    pair.count += 1
    return int((pair.count - 1) * LANES)


@stage
def add_to_batch(
    pair: Record,
    mesh: Record,
    work: Record,
    slots: tuple[int, int, int, int],
    weights: tuple[float, float, float, float],
    normal: Vec3,
    distance: float,
    thickness: float,
    parting: float,
) -> None:
    colours, taken, give = _colours_of(mesh, work), 0, 0.0
    for corner in range(4):
        if weights[corner] != 0:
            taken |= colours[slots[corner]]
            give += weights[corner] ** 2 * get_number(mesh.state, slots[corner], INVERSE_SHARE)
    free = ~taken & FAR_COLOURS if distance > NEAR * thickness and ~taken & FAR_COLOURS else ~taken
    if not free:  # A vertex with so many is in a scramble.
        return
    colour = lowest_bit(free)
    number = widen(work.open_lanes[colour])
    if number % LANES == 0:
        number = _open_batch(pair, _spare_slot(mesh))
    work.open_lanes[colour] = number + 1
    place = pair.contacts + (number >> 3) * _BATCH_BYTES + 4 * (number & 7)
    numbers, indices = array_at(place, (BATCH_ROWS, LANES), np.float32), array_at(place, (4, LANES), np.int32)
    for corner in range(4):
        slot, weight = slots[corner], weights[corner]
        if weight != 0:
            colours[slot] |= 1 << colour
            indices[SLOTS + corner, 0], numbers[WEIGHTS + corner, 0] = slot, weight
            numbers[SHARES + corner, 0] = weight * get_number(mesh.state, slot, INVERSE_SHARE) / give
    poke(place, NORMAL * LANES, normal)
    numbers[DISTANCE, 0], numbers[THICKNESS, 0], numbers[PARTING, 0] = distance, thickness, parting


@inline
def _corners(points: int, batch: int) -> tuple[Vec3, Vec3, Vec3, Vec3]:
    return (
        gather(points, batch, SLOTS),
        gather(points, batch, SLOTS + 1),
        gather(points, batch, SLOTS + 2),
        gather(points, batch, SLOTS + 3),
    )


@inline
def _weighted(corners: tuple[Vec3, Vec3, Vec3, Vec3], batch: int) -> Vec3:
    a, b, c, d = corners
    return (
        a * load(batch, WEIGHTS)
        + b * load(batch, WEIGHTS + 1)
        + c * load(batch, WEIGHTS + 2)
        + d * load(batch, WEIGHTS + 3)
    )


@stage
def measure_batches(pair: Record, work: Record, thinnest: float) -> tuple[float, float]:
    """From `work.points`. Returns the least gap, and the most thicknesses that a contact has slipped by."""
    rate, gaps, slips = splat(1 / work.h), splat(math.inf), splat(0)
    for batch in range(pair.contacts, pair.contacts + pair.count * _BATCH_BYTES, _BATCH_BYTES):
        way, normal = _weighted(_corners(work.points, batch), batch), load3(batch, NORMAL)
        gap = dot(way, normal) - load(batch, THICKNESS)
        closing, depth = (0 - gap) * rate, gap / (load(batch, THICKNESS) + 1e-30)
        share = minimum(maximum(0 - depth - GIVE, splat(0)) * FIRMING, splat(PARTING_SHARE))
        store(batch, LEAST, minimum(minimum(closing * share, load(batch, PARTING)), closing))
        slip = way - normal * load(batch, DISTANCE)
        gaps = minimum(gaps, gap)
        slipped = root(dot(slip, slip)) - maximum(gap, splat(0)) * FAR_SLIP
        slips = maximum(slips, slipped / maximum(load(batch, THICKNESS), splat(thinnest)))
    return -largest(0 - gaps), largest(slips)


@inline
def _sweep(pair: Record, velocities: int, friction: float, fastest: float, first: bool) -> float:
    """Returns the square of the greatest change of speed. No gap closes faster than `fastest`."""
    greatest = splat(0)
    for batch in range(pair.contacts, pair.contacts + pair.count * _BATCH_BYTES, _BATCH_BYTES):
        least = load(batch, LEAST)
        if not where_less(-fastest, least):
            continue
        if first:
            store(batch, PRESSED, splat(0))
            store3(batch, RUBBED, splat(vec3(0, 0, 0)))
        corners, normal, before = _corners(velocities, batch), load3(batch, NORMAL), load(batch, PRESSED)
        velocity = _weighted(corners, batch)
        speed = dot(velocity, normal)
        pressed = maximum(before + least - speed, splat(0))
        if not where_less(0, pressed + before):
            continue
        rubbed = load3(batch, RUBBED)
        holding = rubbed - velocity + normal * speed
        holding *= minimum(pressed * friction / root(dot(holding, holding) + 1e-30), splat(1))
        change = normal * (pressed - before) + holding - rubbed
        store(batch, PRESSED, pressed)
        store3(batch, RUBBED, holding)
        scatter_to(velocities, batch, SLOTS, corners[0] + change * load(batch, SHARES))
        scatter_to(velocities, batch, SLOTS + 1, corners[1] + change * load(batch, SHARES + 1))
        scatter_to(velocities, batch, SLOTS + 2, corners[2] + change * load(batch, SHARES + 2))
        scatter_to(velocities, batch, SLOTS + 3, corners[3] + change * load(batch, SHARES + 3))
        greatest = maximum(greatest, dot(change, change))
    return largest(greatest)


@stage
def solve_batches(
    pair: Record, mesh: Record, work: Record, friction: float, fastest: float, tolerance: float
) -> None:
    """After `measure_batches`. They are swept again while any speed changes by more than `tolerance`."""
    state, velocities = mesh.state, work.rows
    for block in range(mesh.block_count):
        scatter(velocities, block * LANES, load3(state, block * FIELDS + VELOCITY))
    scatter(velocities, _spare_slot(mesh), splat(vec3(0, 0, 0)))
    for sweep in range(MOST_SWEEPS if work.parts == 1 else 2):
        if _sweep(pair, velocities, friction, fastest, sweep == 0) <= tolerance * tolerance:
            break
    for lane in range(LANES):
        work.in_order[lane] = lane
    for block in range(mesh.block_count):
        store3(
            state,
            block * FIELDS + VELOCITY,
            gather(velocities + block * LANES * POINT_BYTES, work.in_order, 0),
        )
