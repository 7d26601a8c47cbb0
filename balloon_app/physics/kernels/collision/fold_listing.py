"""The contacts between two near parts of one skin, each of which is a vertex and the *fan* of faces round it.

A vertex is kept from the other's faces, edges and hub, and their edges from one another. Each such contact
belongs to the corner that is nearest to where it touches, so it is listed once.

These contacts only repel: one that pulled a stray vertex back would draw a crumpled skin into a knot. But a
skin with shape memory knows from its rest shape where things belong.
"""

import math

import numpy as np

from balloon_app.base.jit import inline, stage
from balloon_app.base.native import lowest_bit, widen
from balloon_app.base.records import Record, array_at
from balloon_app.base.simd.access import direction, gather, length, maximum, minimum, read
from balloon_app.base.simd.vectors import LANES, Lanes, Vec3, cross, dot, splat, where_less
from balloon_app.physics.kernels.collision.fold_batches import add_to_batch
from balloon_app.physics.kernels.state import GRADIENT, POSITION, balloon_at, get

EDGE_THICKNESS = 0.8  # of a vertex's, so that where two parts lie flat their edges do not touch
STACKED = -0.8  # the cosine between the normals of two parts that lie flat on one another
OVERLAP = 0.02  # of an edge: what lies on a border belongs to both sides, lest round-off leave it to neither
REMEMBERED = 0.3  # Shape memory that is stronger than this says on which side things belong.
CLEARLY = 0.3  # the sine of the angle by which one part lies in front of another at rest, or behind
THIN = 3.0  # grains: parts that lie behind one another and nearer than this are the two sides of one sheet
PARTING_SPEED = 40.0  # grains a second, at most
UNFOLDING_SPEED = 2.0  # grains a second: any faster, and a spike that grows into a limb would buzz against it
AGAINST = 1.3  # thicknesses, within which a vertex lies against a face

Face = tuple[int, int, int]


@inline
def _fan_of(balloon: Record, slot: int) -> tuple[int, int]:
    """The address of a vertex's first neighbour, and their number. The ring wraps by one at either end."""
    starts = array_at(balloon.folds.fans, balloon.mesh.vertex_count + 1, np.int32)
    return balloon.folds.fans + 4 * (starts[slot] + 1), starts[slot + 1] - starts[slot] - 2


@inline
def _neighbour(fan: int, step: int) -> int:
    return int(widen(array_at(fan + 4 * step, 1, np.int32)[0]))


@inline
def _present(count: int) -> int:
    return (1 << min(count, LANES)) - 1


@inline
def _pierces(balloon: Record, work: Record, slot: int, a: Vec3, b: Vec3, c: Vec3) -> bool:
    """Whether an edge of this vertex passes through a face, whose corners are given from the vertex."""
    normal, hits, (fan, count) = cross(b - a, c - a), 0, _fan_of(balloon, slot)
    for first in range(0, count, LANES):
        edges = gather(work.points, fan + 4 * first, 0) - get(balloon.mesh.state, slot, POSITION)
        u, v, w = dot(edges, cross(b, c)), dot(edges, cross(c, a)), dot(edges, cross(a, b))
        along = dot(normal, a) / dot(edges, normal)
        within = where_less(0, minimum(minimum(u, v), w)) | where_less(maximum(maximum(u, v), w), 0)
        hits |= within & where_less(0, along) & where_less(along, 0.99) & _present(count - first)
    return hits != 0


@inline
def _at_rest(balloon: Record, slot: int, face: Face, v: float, w: float) -> tuple[float, int]:
    """The vertex's distance from this point of the face at rest, and its side there; -1 if unclear."""
    rest = array_at(balloon.folds.rest, (balloon.mesh.vertex_count, 2, 3), np.float32)
    i, j, k = face
    way = read(rest[slot, 0]) - read(rest[i, 0]) * (1 - v - w) - read(rest[j, 0]) * v - read(rest[k, 0]) * w
    ahead = max(
        dot(way, read(rest[i, 1]) + read(rest[j, 1]) + read(rest[k, 1])) / 3, -dot(way, read(rest[slot, 1]))
    )
    distance = length(way) * balloon.membrane.scale
    if ahead > CLEARLY * length(way):
        return distance, 0
    return distance, 1 if ahead < -CLEARLY * length(way) and distance < THIN * balloon.surface.grain else -1


@stage
def _add_vertex(pair: Record, work: Record, slot: int, face: Face, corners: int, thickness: float) -> None:
    """Against the face, its first side or its first corner, as `corners` is 3, 2 or 1."""
    balloon = balloon_at(pair.first)
    state, folds, (i, j, k) = balloon.mesh.state, balloon.folds, face
    hub = get(state, i, POSITION)
    offset, ab, ac = (
        get(state, slot, POSITION) - hub,
        get(state, j, POSITION) - hub,
        get(state, k, POSITION) - hub,
    )
    outward, v, w = cross(ab, ac), 0.0, 0.0
    if corners == 3:
        scale = 1 / dot(outward, outward)
        v, w = dot(cross(offset, ac), outward) * scale, dot(cross(ab, offset), outward) * scale
    elif corners == 2:
        v = dot(offset, ab) / dot(ab, ab)
    way, side = offset - ab * v - ac * w, -1
    distance = length(way)
    normal = way / distance if distance > 1e-4 * thickness else direction(outward) * -1
    if balloon.memory.strength > REMEMBERED:
        rested, side = _at_rest(balloon, slot, face, v, w)
        thickness = min(thickness, 0.4 * rested)
    if side < 0 and folds.loosened > 1:
        return
    if folds.checking and _pierces(balloon, work, slot, offset * -1, ab - offset, ac - offset):
        folds.crossings += 1
        folds.crossed |= side < 0
    if side >= 0 and corners == 3:
        normal = direction(outward) * (1 - 2 * side)
        distance = dot(way, normal)
    elif side >= 0:
        outward = get(state, i, GRADIENT) * (1 - v) + get(state, j, GRADIENT) * v
        if dot(way, outward) * (1 - 2 * side) < 0:
            return  # It is on the wrong side, and must not be kept there.
    folds.creased |= distance < AGAINST * thickness
    parting = (UNFOLDING_SPEED if side >= 0 else PARTING_SPEED) * balloon.surface.grain
    weights = 1.0, v + w - 1, -v, -w
    add_to_batch(pair, balloon.mesh, work, (slot, i, j, k), weights, normal, distance, thickness, parting)


@inline
def _add_edges(pair: Record, work: Record, p: int, q: int, a: int, b: int, thickness: float) -> None:
    mesh = balloon_at(pair.first).mesh
    point, start = get(mesh.state, p, POSITION), get(mesh.state, a, POSITION)
    edge, side = get(mesh.state, q, POSITION) - point, get(mesh.state, b, POSITION) - start
    across, apart = cross(edge, side), start - point
    scale = 1 / dot(across, across)
    s, t = dot(cross(apart, side), across) * scale, dot(cross(apart, edge), across) * scale
    normal = across * math.copysign(math.sqrt(scale), -dot(apart, across))
    distance = -dot(apart, normal)
    parting = PARTING_SPEED * balloon_at(pair.first).surface.grain
    add_to_batch(pair, mesh, work, (p, q, a, b), (1 - s, s, t - 1, -t), normal, distance, thickness, parting)


@inline
def _is_ridge(before: Vec3, after: Vec3, toward: Vec3) -> int:
    """Whether neither of the faces beside an edge leans further that way than the edge itself."""
    return where_less(maximum(dot(before, toward), dot(after, toward)), 0)


@inline
def _list_edges(
    pair: Record, work: Record, slot: int, hub: int, spoke: int, thickness: float, stacked: bool
) -> None:
    """A vertex's edges against one of the hub's, whose far end is at the address `spoke`."""
    balloon = balloon_at(pair.first)
    state, points, end, (fan, count) = (
        balloon.mesh.state,
        work.points,
        _neighbour(spoke, 0),
        _fan_of(balloon, slot),
    )
    point, start = get(state, slot, POSITION), get(state, hub, POSITION)
    side, apart = splat(get(state, end, POSITION) - start), splat(start - point)
    for first in range(0, count, LANES):
        ring = fan + 4 * first
        edges = gather(points, ring, 0) - point
        across = cross(edges, side)
        squared, height = dot(across, across), dot(apart, across)
        s, t = dot(cross(apart, side), across), dot(cross(apart, edges), across)
        near = where_less(height * height, squared * work.margin**2) & _present(count - first)
        near &= where_less(0, minimum(s, t)) & where_less(maximum(s, t), squared * (0.5 + OVERLAP))
        near &= where_less(dot(edges, edges) * dot(side, side) * 1e-3, squared)
        if near and stacked:  # Thousands of edges cross there, and all but ridges are held by what is nearer.
            toward = across * (height / squared)
            ridges = _is_ridge(
                gather(points, ring - 4, 0) - point, gather(points, ring + 4, 0) - point, toward
            )
            ridges &= _is_ridge(
                start - get(state, _neighbour(spoke, -1), POSITION),
                start - get(state, _neighbour(spoke, 1), POSITION),
                toward,
            )
            near &= ridges | where_less(height * height, squared * (1.1 * thickness) ** 2)
        while near:
            other = _neighbour(ring, lowest_bit(near))
            if other != end and other != hub:
                _add_edges(pair, work, slot, other, hub, end, thickness)
            near &= near - 1


@inline
def _beyond(offset: Vec3, edge: Vec3, third: Vec3) -> Lanes:
    """Positive where a point lies over the far side of an edge from its face's third corner."""
    return dot(offset, edge) * dot(edge, third) - dot(offset, third) * dot(edge, edge)


@inline
def _list_fan(
    pair: Record, work: Record, slot: int, hub: int, thickness: float, radius: float, cosine: float
) -> None:
    """A vertex against a fan. Its edges too, as far along them as `radius`, unless that is 0."""
    balloon = balloon_at(pair.first)
    state, points, (fan, count) = balloon.mesh.state, work.points, _fan_of(balloon, hub)
    middle, point = splat(get(state, hub, POSITION)), splat(get(state, slot, POSITION))
    offset, reach, passed = point - middle, work.margin**2, 0
    for first in range(0, count, LANES):
        ring, present = fan + 4 * first, _present(count - first)
        ab, ac = gather(points, ring, 0) - middle, gather(points, ring + 4, 0) - middle
        bb, bc, cc, ob, oc = dot(ab, ab), dot(ab, ac), dot(ac, ac), dot(offset, ab), dot(offset, ac)
        passed |= where_less(0, ob) & present
        others = present & where_less(0, dot(ab - offset, ab - offset))  # Its own edge is no obstacle.
        # These are the weights of the other two corners, times the area.
        area, v, w = bb * cc - bc * bc, ob * cc - oc * bc, oc * bb - ob * bc
        height = dot(offset, cross(ab, ac))
        faces = others & where_less(0, dot(ac - offset, ac - offset)) & where_less(bb * cc * 1e-4, area)
        faces &= where_less(height * height, area * reach) & where_less(area * -OVERLAP, minimum(v, w))
        faces &= where_less(maximum(v, w), area * (1 + OVERLAP) - v - w)
        along = minimum(maximum(ob / bb, splat(0)), splat(0.5))
        way = offset - ab * along
        sides = others & where_less(dot(way, way), reach) & where_less(0, ob) & where_less(w, 0)
        sides &= where_less(ob, bb * (0.5 + OVERLAP))
        if sides:
            before = gather(points, ring - 4, 0) - middle
            sides &= where_less(0, _beyond(offset, ab, before)) & where_less(
                0, dot(before - offset, before - offset)
            )
            sides &= where_less(0, dot(ac - offset, ac - offset))
        while faces | sides:
            lane = lowest_bit(faces | sides)
            face = hub, _neighbour(ring, lane), _neighbour(ring, lane + 1)
            _add_vertex(pair, work, slot, face, 2 + (faces >> lane & 1), thickness)
            faces, sides = faces & ~(1 << lane), sides & ~(1 << lane)
        spokes = others & where_less(dot(way, way), reach + radius * radius) if radius > 0 else 0
        while spokes:
            spoke = ring + 4 * lowest_bit(spokes)
            _list_edges(pair, work, slot, hub, spoke, EDGE_THICKNESS * thickness, cosine < STACKED)
            spokes &= spokes - 1
    if not passed and where_less(dot(offset, offset), reach):
        _add_vertex(pair, work, slot, (hub, _neighbour(fan, 0), _neighbour(fan, 1)), widen(1), thickness)


@stage
def list_fans(
    pair: Record, work: Record, one: int, other: int, thickness: float, radius: float, cosine: float
) -> None:
    """Those nearer than `work.margin`. `radius` is half the first's longest edge.

    `cosine` is between their normals.
    """
    if balloon_at(pair.first).memory.strength > REMEMBERED:  # Edges would bar a stray part's way back.
        radius = 0.0
    for _ in range(2):
        _list_fan(pair, work, one, other, thickness, radius, cosine)
        one, other, radius = other, one, 0.0
