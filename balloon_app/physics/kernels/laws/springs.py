"""A linear spring on every edge. The table's columns are its weight, and that times its rest length."""

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record
from balloon_app.base.simd.spans import gather_span, load_span, splat_span
from balloon_app.base.simd.vectors import Lanes, Vec3, cross, dot, root, vec3
from balloon_app.physics.kernels.laws.walk import (
    TINY_SQUARED,
    begin_ring,
    begin_walk,
    end_ring,
    end_walk,
    span_count,
)


@inline
def _tension(table: int, ring: int, edge: Vec3, shrink: Lanes) -> Lanes:
    """Over the edge's length, and over the scale, of which `shrink` is the inverse."""
    return load_span(table, 2 * ring) * shrink - load_span(table, 2 * ring + 1) / root(
        dot(edge, edge) + TINY_SQUARED
    )


@lean_kernel
def pull_springs(balloon: Record, ahead: int) -> None:
    mesh, membrane = balloon.mesh, balloon.membrane
    state, rings, table = mesh.state, mesh.span_offsets, membrane.table
    scale, shrink = splat_span(membrane.scale), splat_span(1 / membrane.scale)
    scales, sums = begin_walk(membrane, balloon.air)
    for span in range(span_count(mesh)):
        blocks, here, first, end = begin_ring(mesh, span, scales)
        edge = opening = gather_span(ahead, rings, first) - here
        pull, fan = edge * _tension(table, first, edge, shrink), splat_span(vec3(0, 0, 0))
        # Two edges at a time, since a × b + b × c is b × (c − a).
        ring = first + 1
        while ring + 1 < end:
            middle, last = gather_span(ahead, rings, ring) - here, gather_span(ahead, rings, ring + 1) - here
            pull += middle * _tension(table, ring, middle, shrink)
            pull += last * _tension(table, ring + 1, last, shrink)
            fan += cross(middle, last - edge)
            edge, ring = last, ring + 2
        middle = edge
        if ring < end:
            middle = gather_span(ahead, rings, ring) - here
            pull += middle * _tension(table, ring, middle, shrink)
        fan += cross(middle, opening - edge)
        sums = end_ring(state, blocks, here, pull * scale, fan, scales, sums)
    end_walk(mesh, balloon.gas, balloon.pressure, sums)
