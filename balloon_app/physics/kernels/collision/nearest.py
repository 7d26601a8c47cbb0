"""The nearest face of a skin to each of a set of vertices, which are *queries*.

Queries lie in `work.rows`, eight to a block. Two levels of bounds on them follow.
"""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.native import lowest_bit
from balloon_app.base.records import Array, Record, array_at, array_getter
from balloon_app.base.simd.access import load3, maximum, minimum, peek, peek_number, read, store
from balloon_app.base.simd.vectors import LANES, Vec3, cross, dot, if_less, largest, root, splat, where_less
from balloon_app.physics.kernels.collision.bounds import (
    BOUND_ROWS,
    CENTER,
    NORMAL,
    RADIUS,
    SPREAD,
    bounds_in,
    corners_of,
    enclose,
    lay_out_points,
)

# A block of queries has CENTER and NORMAL like a bound, and then these. Each pair of rows is for a face that
# the query lies in front of, and one that it lies behind. Only a skin that searches itself uses the second.
SLOT, SQUARED, FACE, QUERY_ROWS = 6, 7, 9, 11
MOST_TRIES = 30  # blocks per patch: a skin that needs more is scrambled


@array_getter
def queries_of(work: Record, count: int) -> Array:
    return array_at(work.rows, ((count + LANES - 1) >> 3, QUERY_ROWS, LANES), np.float32)


@stage
def _bound_queries(work: Record, blocks: int, reach: float) -> tuple[int, int]:
    """Start each query's search. Returns the addresses of the bounds on blocks, and on rows of those."""
    rows = (blocks + LANES - 1) >> 3
    lower = work.rows + 4 * LANES * QUERY_ROWS * blocks
    upper = lower + 4 * LANES * BOUND_ROWS * rows
    for block in range(blocks):
        row = block * QUERY_ROWS
        for side in range(2):
            store(work.rows, row + SQUARED + side, splat(reach * reach))
            store(work.rows, row + FACE + side, splat(-1))
        centers, normals = load3(work.rows, row + CENTER), load3(work.rows, row + NORMAL)
        enclose(lower, block, block + 1 == blocks, centers, normals, splat(0), splat(0))
    for row in range(rows):
        centers, normals, radii, spreads = bounds_in(lower, row)
        enclose(upper, row, row + 1 == rows, centers, normals, radii, spreads)
    return lower, upper


@inline
def _hits(bounds: int, row: int, count: int, center: Vec3, normal: Vec3, radius: float, spread: float) -> int:
    """A bit for each of a row's bounds, out of `count` in all, that may hold a query of this patch."""
    centers, normals, radii, spreads = bounds_in(bounds, row)
    near = where_less(dot(centers - center, centers - center), (radii + radius) * (radii + radius))
    present = (1 << min(count - row * LANES, LANES)) - 1
    return near & where_less(dot(normals, normal), spreads + spread) & present


@inline
def _try_patch(
    work: Record, block: int, wanted: int, patch: int, a: Vec3, b: Vec3, c: Vec3, own: bool, opposed: float
) -> None:
    """For the queries whose bits are set. The distance is exact over a face, and a little more beside it."""
    queries = queries_of(work, (block + 1) * LANES)
    ab, ac = b - a, c - a
    normals = cross(ab, ac)
    scale = 1 / (dot(normals, normals) + 1e-36)
    to_b, to_c = cross(ac, normals) * scale, cross(normals, ab) * scale
    while wanted:
        lane = lowest_bit(wanted)
        wanted &= wanted - 1
        place = block * QUERY_ROWS * LANES + lane
        point = splat(peek(work.rows, place + CENTER * LANES))
        offset = point - a
        v, w = dot(offset, to_b), dot(offset, to_c)
        u, v, w = maximum(1 - v - w, splat(0)), maximum(v, splat(0)), maximum(w, splat(0))
        way = offset - (ab * v + ac * w) * (1 / (u + v + w))
        squared, height = dot(way, way), splat(1)
        if own:
            facing = dot(normals, peek(work.rows, place + NORMAL * LANES))
            corner = minimum(
                minimum(dot(offset, offset), dot(point - b, point - b)), dot(point - c, point - c)
            )
            squared = if_less(
                0, corner, if_less(facing, opposed * root(dot(normals, normals)), squared, math.inf), math.inf
            )
            height = dot(offset, normals)
        for side in range(1 + own):
            sided = if_less(height, 0, squared, math.inf) if side else if_less(height, 0, math.inf, squared)
            if where_less(sided, queries[block, SQUARED + side, lane]):
                least = -largest(0 - sided)
                queries[block, SQUARED + side, lane] = least
                queries[block, FACE + side, lane] = patch * LANES + lowest_bit(~where_less(least, sided))


@lean_kernel
def find_nearest(
    balloon: Record, work: Record, count: int, reach: float, beyond: float, opposed: float
) -> None:
    """Among the faces within reach, looking only at patches that come `beyond` this far along `work.toward`.

    If `opposed` is finite, the queries are the skin's own, and a face counts only if the cosine between the
    two normals is below that. Sets `work.margin` to 0 if it gives up.
    """
    blocks = (count + LANES - 1) >> 3
    rows, tries, own = (blocks + LANES - 1) >> 3, 0, opposed < math.inf
    lower, upper = _bound_queries(work, blocks, reach)
    lay_out_points(balloon.mesh, work)
    for patch_row in range((balloon.patches.count + LANES - 1) >> 3):
        centers, _, radii, _ = bounds_in(balloon.patches.bounds, patch_row)
        patches = where_less(beyond - balloon.patches.drift, dot(centers, read(work.toward)) + radii)
        patches &= (1 << min(balloon.patches.count - patch_row * LANES, LANES)) - 1
        while patches:
            patch = patch_row * LANES + lowest_bit(patches)
            patches &= patches - 1
            place = patch_row * BOUND_ROWS * LANES + (patch & 7)
            center = peek(balloon.patches.bounds, place + CENTER * LANES)
            normal = peek(balloon.patches.bounds, place + NORMAL * LANES)
            radius = (
                peek_number(balloon.patches.bounds, place + RADIUS * LANES) + balloon.patches.drift + reach
            )
            spread = peek_number(balloon.patches.bounds, place + SPREAD * LANES) + opposed
            for top in range((rows + LANES - 1) >> 3):
                near_rows = _hits(upper, top, rows, center, normal, radius, spread)
                while near_rows:
                    row = top * LANES + lowest_bit(near_rows)
                    near_rows &= near_rows - 1
                    near_blocks = _hits(lower, row, blocks, center, normal, radius, spread)
                    while near_blocks:
                        block = row * LANES + lowest_bit(near_blocks)
                        near_blocks &= near_blocks - 1
                        offsets = load3(work.rows, block * QUERY_ROWS + CENTER) - center
                        facing = dot(load3(work.rows, block * QUERY_ROWS + NORMAL), normal)
                        wanted = where_less(dot(offsets, offsets), radius * radius) & where_less(
                            facing, spread
                        )
                        wanted &= (1 << min(count - block * LANES, LANES)) - 1
                        if wanted:
                            a, b, c = corners_of(balloon.patches, patch, work)
                            _try_patch(work, block, wanted, patch, a, b, c, own, opposed)
                            tries += 1
        if own and tries > MOST_TRIES * balloon.patches.count:
            work.margin = 0.0
            return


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
