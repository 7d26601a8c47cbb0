"""A skin against itself, from the outside and from the inside.

A vertex keeps to its side of the nearest opposed face in front of it, and of the nearest behind it. Geometry
alone cannot tell two sheets that have just crossed from two that are about to meet the other way round. The
last listing settles that or, for a skin with shape memory, the rest shape.

A tangle would be locked in by the same rule. So a skin that is seen to cross itself, and has the gas to pull
itself right, is loosened for a while: it passes through itself.
"""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.physics.kernels.addresses import array_at, call_linked
from balloon_app.physics.kernels.collision.bounds import CENTER, NORMAL, slots_of, unit
from balloon_app.physics.kernels.collision.contacts import add_contact, add_vertex
from balloon_app.physics.kernels.collision.nearest import FACE, SEEKER_ROWS, closest_weights, seekers_of
from balloon_app.physics.kernels.fields import Record
from balloon_app.physics.kernels.frame import park_spare_slots
from balloon_app.physics.kernels.native import widen
from balloon_app.physics.kernels.simd.access import direction, length, load, load3, minimum, read, store3
from balloon_app.physics.kernels.simd.vectors import LANES, Vec3, cross, dot, if_less, largest, splat
from balloon_app.physics.kernels.state import (
    FIELDS,
    GRADIENT,
    POSITION,
    SHARE,
    balloon_at,
    get,
    ring_rows,
)

THICKNESS = 0.15  # of the face's size
REMEMBERED = 0.3  # Shape memory that is stronger than this says on which side things belong.
RECALLED_DEPTH = 0.4  # grains to which such a skin is searched for parts on the wrong side
CLEARLY = 0.3  # the sine of the angle by which one part lies in front of another at rest, or behind
THIN = 3.0  # grains: parts that lie behind one another and nearer than this are the two sides of one sheet
PARTING_SPEED = 30.0  # grains per second
UNFOLDING_SPEED = 2.0  # any faster, and a spike that grows into a limb would buzz against it
PATIENCE = 20  # ticks for which a skin may cross itself before it is loosened...
LOOSENING = 30  # ...for this many at a time


@inline
def open_travel(balloon: Record) -> float:
    """How far its vertices can close before it could touch itself, if it all faces outward."""
    state, least = balloon.mesh.state, splat(math.inf)
    for block in range(balloon.mesh.block_count):
        row = block * FIELDS
        height = dot(load3(state, row + POSITION), unit(load3(state, row + GRADIENT)))
        least = if_less(0, load(state, row + SHARE), minimum(least, height), least)
    return -largest(0 - least) - THICKNESS * balloon.nearby.grain


@inline
def _limp(balloon: Record) -> bool:
    gas = balloon.gas
    return balloon.nearby.limp > 0 or (gas.insistent > 0 and abs(gas.overpressure) < 2 * gas.suction)


@stage
def _adjoin(balloon: Record, face: int, other_face: int) -> bool:
    if other_face < 0:
        return False
    i, j, k = slots_of(balloon, other_face)
    for slot in slots_of(balloon, face):  # noqa: SIM110 (numba has no generators here)
        if slot in (i, j, k):
            return True
    return False


@inline
def _pierces(balloon: Record, slot: int, a: Vec3, b: Vec3, c: Vec3) -> bool:
    """Whether an edge of this vertex passes through a face."""
    state, rows = balloon.mesh.state, ring_rows(balloon)
    rings, point = (
        array_at(balloon.mesh.neighbours, (rows[-1, 1], LANES), np.int32),
        get(state, slot, POSITION),
    )
    a, b, c = a - point, b - point, c - point
    normal = cross(b - a, c - a)
    for ring in range(rows[slot >> 3, 0], rows[slot >> 3, 1]):
        edge = get(state, widen(rings[ring, slot & 7]), POSITION) - point
        u, v, w = dot(cross(b, c), edge), dot(cross(c, a), edge), dot(cross(a, b), edge)
        if 0 < dot(normal, a) / dot(normal, edge) < 0.99 and (min(u, v, w) > 0 or max(u, v, w) < 0):
            return True
    return False


@inline
def _at_rest(balloon: Record, slot: int, face: int, u: float, v: float, w: float) -> tuple[float, int]:
    """The vertex's distance from this point of the face at rest, and its side there; -1 if unclear."""
    rest = array_at(balloon.nearby.rest, (balloon.mesh.vertex_count, 2, 3), np.float32)
    i, j, k = slots_of(balloon, face)
    way = read(rest[slot, 0]) - read(rest[i, 0]) * u - read(rest[j, 0]) * v - read(rest[k, 0]) * w
    ahead = max(
        dot(way, read(rest[i, 1]) + read(rest[j, 1]) + read(rest[k, 1])) / 3, -dot(way, read(rest[slot, 1]))
    )
    distance = length(way) * balloon.film.scale
    if ahead > CLEARLY * length(way):
        return distance, 0
    return distance, 1 if ahead < -CLEARLY * length(way) and distance < THIN * balloon.nearby.grain else -1


@stage
def _list_vertex(
    meeting: Record, work: Record, slot: int, face: int, found: int, side: int
) -> tuple[int, bool]:
    """The vertex was `found` on one side of the face, and last belonged on `side`.

    Returns the side that it is now kept on, -1 for neither, and whether the skin crosses itself here.
    """
    balloon = balloon_at(meeting.first)
    state, nearby = balloon.mesh.state, balloon.nearby
    i, j, k = slots_of(balloon, face)
    point = get(state, slot, POSITION)
    a, b, c = get(state, i, POSITION), get(state, j, POSITION), get(state, k, POSITION)
    u, v, w = closest_weights(point, a, b, c)
    way, normal = point - a * u - b * v - c * w, cross(b - a, c - a)
    thickness, known = THICKNESS * min(math.sqrt(length(normal)), nearby.grain), -1
    if balloon.form.recall > REMEMBERED:
        distance, known = _at_rest(balloon, slot, face, u, v, w)
        thickness = min(thickness, 0.4 * distance)
    if known < 0 and nearby.loosened > 1:
        return -1, False
    side = side if known < 0 else known
    normal = direction(normal) * (1 - 2 * side)
    gap = dot(way, normal)
    if side == found and length(way) > 0.1 * thickness:
        gap, normal = length(way), direction(way)
    elif length(way - normal * gap) > thickness:  # It went round the face, not through it.
        return -1, False
    if gap - thickness > work.margin:
        return side, False
    contact = add_contact(meeting, point, normal, gap - thickness)
    contact.parting = nearby.grain * (
        PARTING_SPEED if known < 0 and gap < 0.3 * thickness else UNFOLDING_SPEED
    )
    add_vertex(contact, state, slot, 1.0)
    add_vertex(contact, state, i, -u)
    add_vertex(contact, state, j, -v)
    add_vertex(contact, state, k, -w)
    return side, known < 0 and work.time == 0 and not _limp(balloon) and _pierces(balloon, slot, a, b, c)


@lean_kernel
def list_folds(meeting: Record, work: Record) -> None:
    balloon = balloon_at(meeting.first)
    state, nearby, count = balloon.mesh.state, balloon.nearby, balloon.mesh.vertex_count
    remembered, folded, margin = balloon.form.recall > REMEMBERED, nearby.folded, work.margin
    nearby.folded = 0
    if balloon.gas.volume < 0 and not _limp(balloon):
        nearby.loosened = max(nearby.loosened, PATIENCE)
    if _limp(balloon) or (nearby.loosened > 1 and not remembered):
        return
    park_spare_slots(balloon)
    for block in range(balloon.mesh.block_count):
        store3(work.rows, block * SEEKER_ROWS + CENTER, load3(state, block * FIELDS + POSITION))
        store3(work.rows, block * SEEKER_ROWS + NORMAL, unit(load3(state, block * FIELDS + GRADIENT)))
    call_linked(work.bound_patches, balloon, work)
    reach = max(1.2 * (margin + THICKNESS * nearby.grain), RECALLED_DEPTH * nearby.grain * remembered)
    call_linked(work.find_nearest, balloon, work, count, reach, -math.inf, True)
    if work.margin == 0:
        work.margin = math.inf
        return
    seekers, sides = seekers_of(work, count), array_at(nearby.sides, (count, 2), np.int32)
    crossed = False
    for slot in range(count):
        before = (widen(sides[slot, 0]), widen(sides[slot, 1])) if folded else (widen(-1), widen(-1))
        sides[slot, 0] = sides[slot, 1] = -1
        for found in range(2):
            face = int(seekers[slot >> 3, FACE + found, slot & 7])
            if face >= 0:
                slipped = _adjoin(balloon, face, before[1 - found]) and not _adjoin(
                    balloon, face, before[found]
                )
                side, pierces = _list_vertex(meeting, work, slot, face, found, found ^ slipped)
                if side >= 0 and (slipped or sides[slot, side] < 0):
                    sides[slot, side] = face
                crossed |= pierces
    nearby.folded = 1
    if work.time == 0:
        nearby.tangled = nearby.tangled + 1 if crossed else max(nearby.tangled - 1, 0)
        if nearby.tangled > PATIENCE or (crossed and nearby.loosened):  # The last loose tick is a trial.
            nearby.tangled, nearby.loosened, meeting.count = 0, LOOSENING, 0
