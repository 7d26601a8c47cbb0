"""One skin against another: each vertex stays outside the nearest face of the other."""

import math

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.native import lowest_bit
from balloon_app.base.records import Record, call_linked
from balloon_app.base.simd.access import direction, length, load, load3, maximum, poke, read, write
from balloon_app.base.simd.vectors import LANES, Vec3, cross, dot, if_less, largest, splat, vec3, where_less
from balloon_app.physics.kernels.collision.bounds import CENTER, refresh_bounds, slots_of
from balloon_app.physics.kernels.collision.contacts import (
    PARTING_SPEED,
    add_contact,
    add_vertex,
    skins_parting,
)
from balloon_app.physics.kernels.collision.inside import depth_in
from balloon_app.physics.kernels.collision.nearest import FACE, QUERY_ROWS, SLOT, closest_weights, queries_of
from balloon_app.physics.kernels.collision.partitions import list_partition
from balloon_app.physics.kernels.state import FIELDS, GRADIENT, POSITION, SHARE, balloon_at, get

SKIN_GAP = 0.05  # grains kept between two skins, so that their edges do not show through
DEEPEST = 1.0  # grains: a vertex that is further inside is not found
FACING = 0.3  # A vertex meets a face only if the cosine between their normals is below this.
TANGLE_DEPTH = 0.4  # grains
UNTANGLING_RATE = 2.0  # radii per second, where that is more than the parting speed
GOLDEN_ANGLE = 2.399963  # rad: spreads the ways out for balloons made at one and the same point


@stage
def extent_of(mesh: Record, toward: Vec3) -> float:
    state, furthest = mesh.state, splat(-math.inf)
    for block in range(mesh.block_count - 1):
        furthest = maximum(furthest, dot(load3(state, block * FIELDS + POSITION), toward))
    row = (mesh.block_count - 1) * FIELDS  # Only the last block has spare slots.
    return largest(
        maximum(
            furthest,
            if_less(0, load(state, row + SHARE), dot(load3(state, row + POSITION), toward), furthest),
        )
    )


@inline
def _tangled(balloon: Record, other: Record, apart: Vec3) -> bool:
    """Whether either centre, or the point between them, is well inside both."""
    frame = balloon.frame
    deep = TANGLE_DEPTH * min(balloon.surface.grain, other.surface.grain)
    for share in (frame.radius / (frame.radius + other.frame.radius), 0.0, 1.0):
        if (
            depth_in(frame, balloon.mesh, apart * -share) > deep
            and depth_in(other.frame, other.mesh, apart * (1 - share)) > deep
        ):
            return True
    return False


@inline
def _push_apart(balloon: Record, other: Record, apart: Vec3) -> None:
    """Part two balloons that overlap too deeply for their skins to tell which way is out."""
    frame = balloon.frame
    turn = GOLDEN_ANGLE * (balloon.identity.id + other.identity.id)
    nudge = vec3(math.cos(turn), 0.3 * math.sin(3 * turn), math.sin(turn)) * (1e-3 * frame.radius)
    normal = direction(apart + nudge)
    speed = max(PARTING_SPEED, UNTANGLING_RATE * min(frame.radius, other.frame.radius))
    push = speed - dot(read(frame.velocity) - read(other.frame.velocity), normal)
    if push > 0:
        impulse = normal * (push / (1 / frame.inertia + 1 / other.frame.inertia))
        write(frame.velocity, read(frame.velocity) + impulse / frame.inertia)
        write(other.frame.velocity, read(other.frame.velocity) - impulse / other.frame.inertia)


@inline
def _choose_queries(
    mesh: Record, work: Record, shift: Vec3, toward: Vec3, within: float, radius: float
) -> int:
    """Those that, once shifted, lie less than `within` along `toward`, and within `radius` of the origin."""
    state, count, queries = mesh.state, 0, queries_of(work, mesh.vertex_count)
    for block in range(mesh.block_count):
        positions = load3(state, block * FIELDS + POSITION) + shift
        chosen = where_less(dot(positions, toward), within) & where_less(
            dot(positions, positions), radius * radius
        )
        chosen &= (1 << min(mesh.vertex_count - block * LANES, LANES)) - 1
        while chosen:
            slot = block * LANES + lowest_bit(chosen)
            chosen &= chosen - 1
            # The first of a block fills it, so that its bound holds nothing else.
            for lane in range(count & 7, (count & 7) + 1 if count & 7 else LANES):
                place = (count >> 3) * QUERY_ROWS * LANES + lane
                poke(work.rows, place + CENTER * LANES, get(state, slot, POSITION) + shift)
            queries[count >> 3, SLOT, count & 7] = slot
            count += 1
    return count


@stage
def _list_vertices(
    pair: Record, work: Record, sign: float, toward: Vec3, extent: float, overlap: float, clearance: float
) -> None:
    """The first's vertices against the second's faces or, with a `sign` of -1, the other way round.

    The faces come as far as `extent` along `toward`, which is `overlap` past the nearest vertex.
    """
    balloon = balloon_at(pair.first if sign > 0 else pair.second)
    other = balloon_at(pair.second if sign > 0 else pair.first)
    shift, near = read(work.apart) * sign, work.margin + clearance
    count = _choose_queries(balloon.mesh, work, shift, toward, extent + near, other.frame.radius + near)
    if count == 0:
        return
    refresh_bounds(other, work)
    reach = max(1.2 * near, min(overlap, DEEPEST * max(balloon.surface.grain, other.surface.grain)))
    write(work.toward, toward)
    call_linked(work.find_nearest, other, work, count, reach, extent - overlap - near)
    queries, state, faces = queries_of(work, count), balloon.mesh.state, other.mesh.state
    for number in range(count):
        face, slot = int(queries[number >> 3, FACE, number & 7]), int(queries[number >> 3, SLOT, number & 7])
        if face < 0:
            continue
        i, j, k = slots_of(other.patches, face)
        point = get(state, slot, POSITION) + shift
        a, b, c = get(faces, i, POSITION), get(faces, j, POSITION), get(faces, k, POSITION)
        u, v, w = closest_weights(point, a, b, c)
        way, normal = point - a * u - b * v - c * w, direction(cross(b - a, c - a))
        gap = dot(way, normal)
        if u * v * w == 0 and length(way) > 0.1 * clearance:  # Beside the face, its plane may mislead.
            outward = get(faces, i, GRADIENT) * u + get(faces, j, GRADIENT) * v + get(faces, k, GRADIENT) * w
            gap = math.copysign(length(way), dot(way, outward))
            normal = way / gap
        own = get(state, slot, GRADIENT)
        if gap < near and dot(own, normal) < FACING * length(own):
            contact = add_contact(pair, point - shift if sign > 0 else point, normal * sign, gap - clearance)
            contact.parting = skins_parting(balloon, other, clearance - gap, clearance)
            add_vertex(contact, state, slot, sign)
            add_vertex(contact, faces, i, -sign * u)
            add_vertex(contact, faces, j, -sign * v)
            add_vertex(contact, faces, k, -sign * w)


@lean_kernel
def list_skins(pair: Record, work: Record) -> None:
    balloon, other, apart = balloon_at(pair.first), balloon_at(pair.second), read(work.apart)
    grain, toward = min(balloon.surface.grain, other.surface.grain), direction(apart)
    clearance = SKIN_GAP * min(max(balloon.surface.grain, other.surface.grain), 2 * grain)
    gap = length(apart) - balloon.frame.radius - other.frame.radius - clearance
    if gap > work.margin:
        work.margin = gap
        return
    if list_partition(pair, work):
        return
    ours, theirs = extent_of(balloon.mesh, toward * -1), extent_of(other.mesh, toward)
    overlap = ours + theirs - length(apart)
    if -overlap - clearance > work.margin:
        work.margin = -overlap - clearance
    elif overlap > TANGLE_DEPTH * grain and _tangled(balloon, other, apart):
        _push_apart(balloon, other, apart)
    else:
        _list_vertices(pair, work, 1.0, toward, theirs, overlap, clearance)
        _list_vertices(pair, work, -1.0, toward * -1, ours, overlap, clearance)
