"""A skin against itself, from the outside and from the inside.

A vertex keeps its distance from the nearest opposed face in front of it, the nearest behind it, and those
that it already lay against. These contacts only repel: one that pulled a stray vertex back would draw a
crumpled skin into a knot. But a skin with shape memory knows from its rest shape where things belong.

A tangle is locked in by repulsion. So a skin that is seen to cross itself, and has the gas to pull
itself right, is loosened for a while: it passes through itself.
"""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.native import widen
from balloon_app.base.records import Record, array_at, call_linked
from balloon_app.base.simd.access import direction, length, load, load3, minimum, read, store3
from balloon_app.base.simd.vectors import LANES, Vec3, cross, dot, if_less, largest, splat
from balloon_app.physics.kernels.collision.bounds import CENTER, NORMAL, slots_of, unit
from balloon_app.physics.kernels.collision.contacts import add_contact, add_vertex, contact_of
from balloon_app.physics.kernels.collision.nearest import FACE, QUERY_ROWS, closest_weights, queries_of
from balloon_app.physics.kernels.collision.warp import narrowed, remember_shape
from balloon_app.physics.kernels.frame import park_spare_slots
from balloon_app.physics.kernels.state import FIELDS, GRADIENT, POSITION, SHARE, balloon_at, get, ring_rows

# Of a face's size. A limp skin creases as finely as its mesh, and must be thicker for no edges to cross.
TAUT_THICKNESS, LIMP_THICKNESS = 0.15, 0.4
WRINKLED_THICKNESS = 0.55  # A limp real material hardly resists being bunched up, either.
OPPOSED = (0.0, 0.6)  # taut and limp: two parts meet only if the cosine between their normals is below this
KEPT_FACES = 3
DISTINCT = 0.95  # A vertex needs a second contact only if the cosine between the two normals is below this.
REMEMBERED = 0.3  # Shape memory that is stronger than this says on which side things belong.
SEARCH_MARGIN, MEMORY_MARGIN = 0.2, 0.55  # grains, at least: such a skin may have parts on the wrong side
SEARCH_ERROR = 1.1  # `find_nearest` can take a face to be this much further away than it is.
LEAST_ROOM = 0.02  # grains
HASTE = 0.29  # grains: a skin that may close this far lists all that it has found, and so only once
SLOW_SPIN = 9.0  # rad/s
CLEARLY = 0.3  # the sine of the angle by which one part lies in front of another at rest, or behind
THIN = 3.0  # grains: parts that lie behind one another and nearer than this are the two sides of one sheet
PARTING_RATE = 30.0  # 1/s, of an overlap: a steady speed would find no rest among creases
UNFOLDING_SPEED = (
    2.0  # grains per second: any faster, and a spike that grows into a limb would buzz against it
)
PATIENCE = 20  # ticks for which a skin may cross itself before it is loosened
LOOSENING = 30  # ticks for which it is then let pass through itself


@inline
def _thickness(balloon: Record) -> float:
    if not is_limp(balloon):
        return TAUT_THICKNESS
    return WRINKLED_THICKNESS if balloon.pressure.real else LIMP_THICKNESS


@inline
def open_travel(surface: Record, mesh: Record, folds: Record) -> float:
    """How far its vertices can close before it could touch itself, if it all faces outward."""
    if folds.folded and folds.creased:  # A tight crease can hide between the normals.
        return 0.0
    state, least = mesh.state, splat(math.inf)
    for block in range(mesh.block_count):
        row = block * FIELDS
        height = dot(load3(state, row + POSITION), unit(load3(state, row + GRADIENT)))
        least = if_less(0, load(state, row + SHARE), minimum(least, height), least)
    return -largest(0 - least) - TAUT_THICKNESS * surface.grain


@inline
def is_limp(balloon: Record) -> bool:
    gas, pressure, bending = balloon.gas, balloon.pressure, balloon.bending
    if not pressure.real:
        return bool(balloon.folds.limp)
    unfilled = bending.stiffness > 0 and gas.mass <= gas.density * bending.taut_volume
    return bool(unfilled or abs(gas.overpressure) < 2 * pressure.suction)


@inline
def _pierces(mesh: Record, slot: int, a: Vec3, b: Vec3, c: Vec3) -> bool:
    """Whether an edge of this vertex passes through a face."""
    state, rows = mesh.state, ring_rows(mesh)
    rings, point = array_at(mesh.neighbours, (rows[-1, 1], LANES), np.int32), get(state, slot, POSITION)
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
    rest = array_at(balloon.folds.rest, (balloon.mesh.vertex_count, 2, 3), np.float32)
    i, j, k = slots_of(balloon.patches, face)
    way = read(rest[slot, 0]) - read(rest[i, 0]) * u - read(rest[j, 0]) * v - read(rest[k, 0]) * w
    ahead = max(
        dot(way, read(rest[i, 1]) + read(rest[j, 1]) + read(rest[k, 1])) / 3, -dot(way, read(rest[slot, 1]))
    )
    distance = length(way) * balloon.membrane.scale
    if ahead > CLEARLY * length(way):
        return distance, 0
    return distance, 1 if ahead < -CLEARLY * length(way) and distance < THIN * balloon.surface.grain else -1


@stage
def _list_vertex(
    pair: Record, work: Record, slot: int, face: int, first: int, checking: bool
) -> tuple[bool, bool]:
    """Unless one of its contacts from number `first` on does the same.

    Returns whether it lies against the face and, if `checking`, whether the skin crosses itself here.
    """
    balloon = balloon_at(pair.first)
    state = balloon.mesh.state
    i, j, k = slots_of(balloon.patches, face)
    point = get(state, slot, POSITION)
    a, b, c = get(state, i, POSITION), get(state, j, POSITION), get(state, k, POSITION)
    u, v, w = closest_weights(point, a, b, c)
    way, outward = point - a * u - b * v - c * w, direction(cross(b - a, c - a))
    size = math.sqrt(max(dot(b - a, b - a), dot(c - b, c - b), dot(a - c, a - c)))
    thickness = _thickness(balloon) * min(size, balloon.surface.grain)
    side = -1
    gap, normal = length(way), direction(way)
    if balloon.memory.strength > REMEMBERED:
        distance, side = _at_rest(balloon, slot, face, u, v, w)
        thickness = min(thickness, 0.4 * distance)
    if side >= 0 and dot(way, outward) * (1 - 2 * side) < 0.1 * thickness:
        normal = outward * (1 - 2 * side)
        gap = dot(way, normal)
        if length(way - normal * gap) > thickness:  # It went round the face, not through it.
            return False, False
    if gap - thickness > work.margin or (side < 0 and balloon.folds.loosened > 1):
        return False, False
    for number in range(first, pair.count):
        if dot(read(contact_of(pair, number).normal), normal) > DISTINCT:
            return False, False
    contact = add_contact(pair, point, normal, gap - thickness)
    contact.parting = (
        UNFOLDING_SPEED * balloon.surface.grain
        if side >= 0
        else max(thickness - gap, 0.02 * thickness) * PARTING_RATE
    )
    add_vertex(contact, state, slot, 1.0)
    add_vertex(contact, state, i, -u)
    add_vertex(contact, state, j, -v)
    add_vertex(contact, state, k, -w)
    return gap < 1.3 * thickness, checking and side < 0 and _pierces(balloon.mesh, slot, a, b, c)


@inline
def _list_found(pair: Record, work: Record, kept: int, checking: bool) -> bool:
    """Returns, if `checking`, whether the skin crosses itself."""
    balloon, crossed = balloon_at(pair.first), False
    mesh, folds = balloon.mesh, balloon.folds
    folds.creased = 0
    found = array_at(folds.found, (mesh.vertex_count, 2), np.int32)
    pressed = array_at(folds.pressed, (mesh.vertex_count, KEPT_FACES), np.int32)
    for slot in range(mesh.vertex_count):
        first, held = pair.count, 0
        faces = found[slot, 0], found[slot, 1], pressed[slot, 0], pressed[slot, 1], pressed[slot, 2]
        for turn in range(2 + kept):
            face = faces[turn]
            if face >= 0 and (turn < 2 or face not in (faces[0], faces[1])):
                against, pierces = _list_vertex(pair, work, slot, widen(face), first, checking)
                crossed |= pierces
                if against and held < KEPT_FACES:
                    pressed[slot, held], held, folds.creased = face, held + 1, 1
        for place in range(held, KEPT_FACES):
            pressed[slot, place] = -1
    return crossed


@inline
def _search(balloon: Record, work: Record, reach: float, opposed: float) -> bool:
    """Find the faces near each vertex. Returns False if it gave up."""
    mesh, folds = balloon.mesh, balloon.folds
    state, count = mesh.state, mesh.vertex_count
    for block in range(mesh.block_count):
        store3(work.rows, block * QUERY_ROWS + CENTER, load3(state, block * FIELDS + POSITION))
        store3(work.rows, block * QUERY_ROWS + NORMAL, unit(load3(state, block * FIELDS + GRADIENT)))
    call_linked(work.bound_patches, balloon, work)
    call_linked(work.find_nearest, balloon, work, count, reach, -math.inf, opposed)
    queries, found = queries_of(work, count), array_at(folds.found, (count, 2), np.int32)
    for slot in range(count):
        for side in range(2):
            found[slot, side] = queries[slot >> 3, FACE + side, slot & 7]
    remember_shape(mesh, folds)
    folds.searched_reach = reach if work.margin > 0 else 0.0
    return work.margin > 0


@inline
def _room(balloon: Record) -> float:
    """How far its vertices can close before one could touch a face that the last search did not find."""
    folds = balloon.folds
    return (
        narrowed(balloon.mesh, folds, folds.searched_reach / SEARCH_ERROR)
        - _thickness(balloon) * balloon.surface.grain
    )


@lean_kernel
def list_folds(pair: Record, work: Record) -> None:
    balloon = balloon_at(pair.first)
    surface, gas, folds = balloon.surface, balloon.gas, balloon.folds
    remembered = balloon.memory.strength > REMEMBERED
    limp = int(is_limp(balloon))
    park_spare_slots(balloon.mesh)
    room = _room(balloon) if folds.folded else 0.0
    stale = not room > max(work.stride, LEAST_ROOM * surface.grain)
    if pair.complete and not stale:
        work.margin = room
        return
    checking, kept = pair.swallowed < 0 and not limp, KEPT_FACES * folds.folded
    pair.swallowed = pair.count = pair.complete = folds.folded = 0
    if limp:
        folds.tangled = folds.loosened = 0
    elif gas.volume < 0:
        folds.loosened = max(folds.loosened, PATIENCE)
    if folds.loosened > 1 and not remembered:
        return
    if stale:
        room = max(work.margin, (MEMORY_MARGIN if remembered else SEARCH_MARGIN) * surface.grain)
        if not _search(
            balloon, work, SEARCH_ERROR * (room + _thickness(balloon) * surface.grain), OPPOSED[limp]
        ):
            work.margin = math.inf
            return
    travel = min(work.margin, room)
    # Contacts do not turn with the skin, so those of a spinning one are always listed again.
    if work.margin >= HASTE * surface.grain and length(read(balloon.frame.turning)) < SLOW_SPIN:
        pair.complete, work.margin, travel = 1, math.inf, room
    crossed = _list_found(pair, work, kept, checking)
    work.margin, folds.folded = travel, 1
    if checking:
        folds.tangled = folds.tangled + 1 if crossed else max(folds.tangled - 1, 0)
        if folds.tangled > PATIENCE or (crossed and folds.loosened):  # The last loose tick is a trial.
            folds.tangled, folds.loosened, pair.count, pair.complete = 0, LOOSENING, 0, 0
