"""How much a skin has changed its shape since it was last searched for folds.

Turning, swelling and the slowest wobbles move every vertex far, but are nearly affine, and so bring no two
near parts much nearer.
"""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import load3, maximum, store3
from balloon_app.base.simd.vectors import LANES, Vec3, cross, dot, largest, splat, total, vec3, xyz
from balloon_app.physics.kernels.state import FIELDS, POSITION

FLATNESS = 1e-7  # of the spread, added along each axis so that a flat skin has a fit too


@inline
def remember_shape(mesh: Record, folds: Record) -> None:
    """About the mean of its slots, of which the spare ones must be parked."""
    state, blocks, sums = mesh.state, mesh.block_count, splat(vec3(0, 0, 0))
    for block in range(blocks):
        sums += load3(state, block * FIELDS + POSITION)
    middle = splat(total(sums) / (blocks * LANES))
    for block in range(blocks):
        store3(folds.searched, 3 * block, load3(state, block * FIELDS + POSITION) - middle)


@inline
def _blend(a: Vec3, b: Vec3, c: Vec3, shares: Vec3) -> Vec3:
    x, y, z = xyz(shares)
    return a * x + b * y + c * z


@stage
def narrowed(mesh: Record, folds: Record, distance: float) -> float:
    """No two points that were `distance` apart in the remembered shape are now nearer than this."""
    state, searched, blocks = mesh.state, folds.searched, mesh.block_count
    zero = splat(vec3(0, 0, 0))
    sums, with_x, with_y, with_z, squares, products = zero, zero, zero, zero, zero, zero
    for block in range(blocks):
        now, then = load3(state, block * FIELDS + POSITION), load3(searched, 3 * block)
        x, y, z = xyz(then)
        sums, with_x, with_y, with_z = sums + now, with_x + now * x, with_y + now * y, with_z + now * z
        squares, products = squares + then * then, products + then * vec3(y, z, x)
    (xx, yy, zz), (xy, yz, zx) = xyz(total(squares)), xyz(total(products))
    more = FLATNESS * (xx + yy + zz) + 1e-30
    a, b, c = vec3(xx + more, xy, zx), vec3(xy, yy + more, yz), vec3(zx, yz, zz + more)
    moments, scale = (total(with_x), total(with_y), total(with_z)), 1 / dot(a, cross(b, c))
    # Where the best affine fit, by least squares, takes the three axes.
    u = _blend(moments[0], moments[1], moments[2], cross(b, c) * scale)
    v = _blend(moments[0], moments[1], moments[2], cross(c, a) * scale)
    w = _blend(moments[0], moments[1], moments[2], cross(a, b) * scale)
    middle, furthest = splat(total(sums) / (blocks * LANES)), splat(0)
    for block in range(blocks):
        fitted = _blend(splat(u), splat(v), splat(w), load3(searched, 3 * block))
        way = load3(state, block * FIELDS + POSITION) - middle - fitted
        furthest = maximum(furthest, dot(way, way))
    # Gershgorin's bound on the square of the least stretch.
    uv, vw, wu = abs(dot(u, v)), abs(dot(v, w)), abs(dot(w, u))
    least = min(dot(u, u) - uv - wu, dot(v, v) - uv - vw, dot(w, w) - vw - wu)
    return distance * math.sqrt(max(least, 0.0)) - 2 * math.sqrt(largest(furthest))
