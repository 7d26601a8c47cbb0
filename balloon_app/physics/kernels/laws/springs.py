"""A linear spring on every edge. The table's columns are its weight and its rest length."""

from balloon_app.base.jit import lean_kernel
from balloon_app.physics.kernels.fields import Record
from balloon_app.physics.kernels.laws.walk import TINY_SQUARED, begin_walk, end_ring, end_walk, position_ahead
from balloon_app.physics.kernels.simd.access import gather, load
from balloon_app.physics.kernels.simd.vectors import (
    cross,
    dot,
    root,
    splat,
    vec3,
)
from balloon_app.physics.kernels.state import FIELDS, ring_rows


@lean_kernel
def pull_springs(balloon: Record, ahead: int) -> None:
    state, rings, table = balloon.mesh.state, balloon.mesh.neighbours, balloon.film.table
    rows, scale = ring_rows(balloon), splat(balloon.film.scale)
    scales, sums = begin_walk(balloon)
    for block in range(balloon.mesh.block_count):
        here = position_ahead(state, block * FIELDS, scales)
        first, end = rows[block, 0], rows[block, 1]
        opening = gather(ahead, rings, first) - here
        edge, pull, fan = opening, splat(vec3(0, 0, 0)), splat(vec3(0, 0, 0))
        for ring in range(first, end):
            slack = load(table, 2 * ring + 1) * scale / root(dot(edge, edge) + TINY_SQUARED)
            pull += edge * (load(table, 2 * ring) * (1 - slack))
            following = gather(ahead, rings, ring + 1) - here if ring + 1 < end else opening
            fan += cross(edge, following)
            edge = following
        sums = end_ring(state, block * FIELDS, here, pull, fan, scales, sums)
    end_walk(balloon, sums)
