"""The nearest face of a skin to each of a set of vertices, which are *queries*.

Queries lie in `work.rows`, eight to a block. Two levels of bounds on them follow.
"""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.native import lowest_bit
from balloon_app.base.records import Array, Record, array_at, array_getter
from balloon_app.base.simd.access import load3, maximum, peek, read, store
from balloon_app.base.simd.vectors import LANES, Vec3, cross, dot, largest, splat, where_less
from balloon_app.physics.kernels.collision.bounds import (
    CENTER,
    bound_at,
    bounds_in,
    bounds_near,
    corners_of,
    enclose,
    enclose_rows,
    lay_out_points,
)

SLOT, SQUARED, FACE, QUERY_ROWS = 3, 4, 5, 6  # A block of queries has CENTER like a bound, and then these.


@array_getter
def queries_of(work: Record, count: int) -> Array:
    return array_at(work.rows, ((count + LANES - 1) >> 3, QUERY_ROWS, LANES), np.float32)


@stage
def _bound_queries(work: Record, blocks: int, reach: float) -> tuple[int, int]:
    """Start each query's search. Returns the addresses of the bounds on blocks, and on rows of those."""
    lower = work.rows + 4 * LANES * QUERY_ROWS * blocks
    for block in range(blocks):
        row = block * QUERY_ROWS
        store(work.rows, row + SQUARED, splat(reach * reach))
        store(work.rows, row + FACE, splat(-1))
        enclose(lower, block, block + 1 == blocks, load3(work.rows, row + CENTER), splat(0))
    return lower, enclose_rows(lower, blocks)


@inline
def _try_patch(work: Record, block: int, wanted: int, patch: int, a: Vec3, b: Vec3, c: Vec3) -> None:
    """For the queries whose bits are set. The distance is exact over a face, and a little more beside it."""
    queries = queries_of(work, (block + 1) * LANES)
    ab, ac = b - a, c - a
    normals = cross(ab, ac)
    scale = 1 / (dot(normals, normals) + 1e-36)
    to_b, to_c = cross(ac, normals) * scale, cross(normals, ab) * scale
    while wanted:
        lane = lowest_bit(wanted)
        wanted &= wanted - 1
        offset = splat(peek(work.rows, (block * QUERY_ROWS + CENTER) * LANES + lane)) - a
        v, w = dot(offset, to_b), dot(offset, to_c)
        u, v, w = maximum(1 - v - w, splat(0)), maximum(v, splat(0)), maximum(w, splat(0))
        way = offset - (ab * v + ac * w) * (1 / (u + v + w))
        squared = dot(way, way)
        if where_less(squared, queries[block, SQUARED, lane]):
            least = -largest(0 - squared)
            queries[block, SQUARED, lane] = least
            queries[block, FACE, lane] = patch * LANES + lowest_bit(~where_less(least, squared))


@lean_kernel
def find_nearest(balloon: Record, work: Record, count: int, reach: float, beyond: float) -> None:
    """Among the faces within reach, and only in patches that come `beyond` this far along `work.toward`."""
    blocks = (count + LANES - 1) >> 3
    rows = (blocks + LANES - 1) >> 3
    lower, upper = _bound_queries(work, blocks, reach)
    lay_out_points(balloon.mesh, work)
    for patch_row in range((balloon.patches.count + LANES - 1) >> 3):
        centers, radii = bounds_in(balloon.patches.bounds, patch_row)
        patches = where_less(beyond - balloon.patches.drift, dot(centers, read(work.toward)) + radii)
        patches &= (1 << min(balloon.patches.count - patch_row * LANES, LANES)) - 1
        while patches:
            patch = patch_row * LANES + lowest_bit(patches)
            patches &= patches - 1
            center, radius = bound_at(balloon.patches.bounds, patch)
            radius += balloon.patches.drift + reach
            for top in range((rows + LANES - 1) >> 3):
                near_rows = bounds_near(upper, top, rows, center, radius)
                while near_rows:
                    row = top * LANES + lowest_bit(near_rows)
                    near_rows &= near_rows - 1
                    near_blocks = bounds_near(lower, row, blocks, center, radius)
                    while near_blocks:
                        block = row * LANES + lowest_bit(near_blocks)
                        near_blocks &= near_blocks - 1
                        offsets = load3(work.rows, block * QUERY_ROWS + CENTER) - center
                        wanted = where_less(dot(offsets, offsets), radius * radius)
                        wanted &= (1 << min(count - block * LANES, LANES)) - 1
                        if wanted:
                            a, b, c = corners_of(balloon.patches, patch, work)
                            _try_patch(work, block, wanted, patch, a, b, c)


@stage
def closest_weights(point: Vec3, a: Vec3, b: Vec3, c: Vec3) -> tuple[float, float, float]:
    """Of the three corners, at the point of a triangle that is nearest to `point`."""
    ab, ac, offset = b - a, c - a, point - a
    normal = cross(ab, ac)
    squared = dot(normal, normal)
    v, w = dot(cross(offset, ac), normal), dot(cross(ab, offset), normal)
    if v > 0 and w > 0 and v + w < squared:
        return 1 - (v + w) / squared, v / squared, w / squared
    least, weights = math.inf, (1.0, 0.0, 0.0)
    for side in range(3):
        along = min(max(dot(point - a, b - a) / (dot(b - a, b - a) + 1e-60), 0.0), 1.0)
        way = point - a - (b - a) * along
        if dot(way, way) < least:
            least = dot(way, way)
            weights = ((1 - along, along, 0.0), (0.0, 1 - along, along), (along, 0.0, 1 - along))[side]
        a, b, c = b, c, a
    return weights
