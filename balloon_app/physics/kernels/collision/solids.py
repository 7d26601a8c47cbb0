"""A skin against a solid that is not flat: its vertices, and the edges and faces that dip lower.

Points are in the solid's own axes.
"""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.native import widen
from balloon_app.base.records import Array, Record, array_at, array_getter, call_linked
from balloon_app.base.simd.access import direction, load3, read, write
from balloon_app.base.simd.vectors import LANES, Vec3, dot, largest, total, vec3, xyz
from balloon_app.physics.kernels.collision.bounds import refresh_bounds
from balloon_app.physics.kernels.collision.contacts import add_contact, add_vertex
from balloon_app.physics.kernels.collision.inside import depth_in, encloses
from balloon_app.physics.kernels.collision.records import BOX, FIELD, solid_at
from balloon_app.physics.kernels.collision.shapes import distance_to, to_local, to_world
from balloon_app.physics.kernels.frame import park_spare_slots
from balloon_app.physics.kernels.impulses import frame_velocity
from balloon_app.physics.kernels.state import FIELDS, POSITION, VELOCITY, balloon_at, get, ring_rows

FLAT_SLOPE = 0.03  # An edge that dips less than this towards a solid is held by its ends.
LEAST_RADIUS = 0.08  # grains: to edges and faces, a finer tip is this blunt, so that a small error is no hole
FLUSH = 1e-3  # grains: a vertex that is no deeper than this behind a side of a box slides along it
POINT, OUTWARD, GAP = 0, 1, 2  # the rows of a probe


@array_getter
def probes_of(mesh: Record, work: Record) -> Array:
    """For each slot near the solid: where it is, the solid's normal there, and the gap."""
    return array_at(work.rows, (mesh.vertex_count, 3, 3), np.float64)


@stage
def add_solid_contact(
    pair: Record, work: Record, slots: tuple[int, int, int], weights: Vec3, normal: Vec3, gap: float
) -> None:
    if gap < work.margin:
        state, shares, arm = balloon_at(pair.first).mesh.state, xyz(weights), vec3(0, 0, 0)
        contact = add_contact(pair, arm, to_world(work.axes, normal), gap)
        for corner in range(3):
            add_vertex(contact, state, slots[corner], shares[corner])
            arm += get(state, slots[corner], POSITION) * shares[corner]
        write(contact.arm, arm)


@inline
def _side_to_follow(half: Vec3, point: Vec3, way: Vec3, flush: float) -> tuple[float, Vec3]:
    """Of a box's sides that a point is outside, the one that least hinders it from going its way.

    So it slides from one box onto the next as if there were no seam.
    """
    x, y, z = xyz(point)
    signs = vec3(math.copysign(1.0, x), math.copysign(1.0, y), math.copysign(1.0, z))
    gaps, ends = xyz(point * signs - half), xyz((point + way) * signs - half)
    least, best = min(max(gaps), 0.0) - flush, -1
    for axis in range(3):
        if gaps[axis] >= least and (best < 0 or ends[axis] > ends[best]):
            best = axis
    return gaps[best], signs * vec3(best == 0, best == 1, best == 2)


@inline
def _list_vertex(pair: Record, work: Record, slot: int, point: Vec3, normal: Vec3, gap: float) -> None:
    balloon, solid = balloon_at(pair.first), solid_at(pair.second)
    arm = get(balloon.mesh.state, slot, POSITION)
    velocity = get(balloon.mesh.state, slot, VELOCITY) + frame_velocity(balloon.frame, arm)
    way = (
        to_local(work.axes, direction(velocity - frame_velocity(solid.frame, arm + read(work.apart))))
        * work.margin
    )
    if solid.identity.kind == BOX:
        gap, normal = _side_to_follow(read(solid.size), point, way, FLUSH * balloon.surface.grain)
    add_solid_contact(pair, work, (slot, slot, slot), vec3(1, 0, 0), normal, gap)
    if solid.identity.kind == FIELD:  # In a hollow, sliding along one wall can lead into another.
        way -= normal * min(dot(way, normal) + max(gap, 0.0), 0.0)
        further, turned = distance_to(solid, point + way)
        if further < 0 and 0.999 > dot(turned, normal) > -0.9:
            add_solid_contact(
                pair, work, (slot, slot, slot), vec3(1, 0, 0), turned, further - dot(way, turned)
            )


@inline
def _dip(probes: Array, start: int, end: int) -> float:
    """How far an edge would come down if it kept the slope that it starts with; 0 if that is slight."""
    edge = read(probes[end, POINT]) - read(probes[start, POINT])
    fall = -dot(edge, read(probes[start, OUTWARD]))
    return fall if fall > 0 and fall * fall > FLAT_SLOPE**2 * dot(edge, edge) else 0.0


@inline
def _list_ring(pair: Record, work: Record, a: int, reach: float) -> None:
    """The edges and faces of which this is the lowest slot."""
    balloon, kernel = balloon_at(pair.first), solid_at(pair.second).kernel
    mesh = balloon.mesh
    rows, probes = ring_rows(mesh), probes_of(mesh, work)
    rings = array_at(mesh.neighbours, (rows[-1, 1], LANES), np.int32)
    first, end = rows[a >> 3, 0], rows[a >> 3, 1]
    room = probes[a, GAP, 0] - work.margin - LEAST_RADIUS * balloon.surface.grain
    for ring in range(first, end):
        b, c = widen(rings[ring, a & 7]), widen(rings[ring + 1 if ring + 1 < end else first, a & 7])
        if b < a or b == c or probes[b, GAP, 0] > reach:
            continue
        dip = _dip(probes, a, b)
        if dip > max(room, 0.0) and _dip(probes, b, a) > 0:
            call_linked(kernel, pair, work, a, b, b)
        if (
            c > a
            and probes[c, GAP, 0] <= reach
            and max(dip, _dip(probes, a, c)) > max(room, 0.0)
            and _dip(probes, b, a) + _dip(probes, b, c) > 0
            and _dip(probes, c, a) + _dip(probes, c, b) > 0
        ):
            call_linked(kernel, pair, work, a, b, c)


@lean_kernel
def list_solid(pair: Record, work: Record) -> None:
    balloon, solid, apart = balloon_at(pair.first), solid_at(pair.second), read(work.apart)
    frame, mesh, patches = balloon.frame, balloon.mesh, balloon.patches
    state, count = mesh.state, mesh.vertex_count
    gap = (
        distance_to(solid, to_local(work.axes, apart))[0]
        - frame.radius
        - LEAST_RADIUS * balloon.surface.grain
    )
    if gap > work.margin:
        work.margin = gap
        return
    if pair.swallowed < 0:
        # A small solid that was put inside is ignored until it is out, or it would be trapped.
        small = solid.identity.kind != FIELD and max(xyz(read(solid.size))) < frame.radius
        pair.swallowed = (
            small and depth_in(frame, mesh, apart * -1) > 0 and encloses(mesh, patches, apart * -1, work)
        )
    if pair.swallowed:
        work.margin = math.inf
        return
    refresh_bounds(balloon, work)
    park_spare_slots(mesh)
    probes = probes_of(mesh, work)
    reach = work.margin + patches.longest + 2 * patches.drift + LEAST_RADIUS * balloon.surface.grain
    for block in range(mesh.block_count):
        positions = load3(state, block * FIELDS + POSITION)
        middle = total(positions) * (1 / LANES)
        radius = math.sqrt(largest(dot(positions - middle, positions - middle)))
        near = distance_to(solid, to_local(work.axes, middle + apart))[0] < reach + radius
        for slot in range(block * LANES, min((block + 1) * LANES, count)):
            probes[slot, GAP, 0] = math.inf
            if near:
                point = to_local(work.axes, get(state, slot, POSITION) + apart)
                probes[slot, GAP, 0], normal = distance_to(solid, point)
                write(probes[slot, POINT], point)
                write(probes[slot, OUTWARD], normal)
    for slot in range(count):
        if probes[slot, GAP, 0] <= reach:
            _list_ring(pair, work, slot, reach)
    for slot in range(count):  # Last, so that they have the last word.
        if probes[slot, GAP, 0] < work.margin:
            _list_vertex(
                pair, work, slot, read(probes[slot, POINT]), read(probes[slot, OUTWARD]), probes[slot, GAP, 0]
            )
