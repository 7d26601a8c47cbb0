"""A linear spring on every edge. The table's columns are its weight, and that times its rest length."""

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record
from balloon_app.base.simd.access import gather_at, load
from balloon_app.base.simd.vectors import Lanes, Vec3, cross, dot, root, splat, vec3
from balloon_app.physics.kernels.laws.walk import TINY_SQUARED, begin_walk, end_ring, end_walk, position_ahead
from balloon_app.physics.kernels.state import FIELDS, ring_rows


@inline
def _tension(table: int, ring: int, edge: Vec3, shrink: Lanes) -> Lanes:
    """Over the edge's length, and over the scale, of which `shrink` is the inverse."""
    return load(table, 2 * ring) * shrink - load(table, 2 * ring + 1) / root(dot(edge, edge) + TINY_SQUARED)


@lean_kernel
def pull_springs(balloon: Record, ahead: int) -> None:
    mesh, membrane = balloon.mesh, balloon.membrane
    state, rings, table = mesh.state, mesh.offsets, membrane.table
    rows, scale, shrink = ring_rows(mesh), splat(membrane.scale), splat(1 / membrane.scale)
    scales, sums = begin_walk(membrane, balloon.air)
    for block in range(mesh.block_count):
        here = position_ahead(state, block * FIELDS, scales)
        first, end = int(rows[block, 0]), int(rows[block, 1])
        edge = opening = gather_at(ahead, rings, first) - here
        pull, fan = edge * _tension(table, first, edge, shrink), splat(vec3(0, 0, 0))
        # Two edges at a time, since a × b + b × c is b × (c − a).
        ring = first + 1
        while ring + 1 < end:
            middle, last = gather_at(ahead, rings, ring) - here, gather_at(ahead, rings, ring + 1) - here
            pull += middle * _tension(table, ring, middle, shrink)
            pull += last * _tension(table, ring + 1, last, shrink)
            fan += cross(middle, last - edge)
            edge, ring = last, ring + 2
        middle = edge
        if ring < end:
            middle = gather_at(ahead, rings, ring) - here
            pull += middle * _tension(table, ring, middle, shrink)
        fan += cross(middle, opening - edge)
        sums = end_ring(state, block * FIELDS, here, pull * scale, fan, scales, sums)
    end_walk(mesh, balloon.gas, balloon.pressure, sums)
