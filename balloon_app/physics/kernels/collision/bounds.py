"""Bounds on parts of a skin, eight to a row: a sphere round each part."""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.native import widen
from balloon_app.base.records import Record, array_at, call_linked
from balloon_app.base.simd.access import gather, load, load3, maximum, peek, peek_number, poke, scatter
from balloon_app.base.simd.vectors import LANES, Lanes, Vec3, dot, largest, root, splat, total, where_less
from balloon_app.physics.kernels.state import FIELDS, POSITION

CENTER, RADIUS, BOUND_ROWS = 0, 3, 4
STALE_DRIFT = 0.3  # grains


@inline
def unit(vectors: Vec3) -> Vec3:
    return vectors * (1 / root(dot(vectors, vectors) + 1e-36))


@stage
def enclose(bounds: int, index: int, last: bool, centers: Vec3, radii: Lanes) -> None:
    """Make one bound round eight. The `last` one also fills the rest of its row."""
    center = total(centers) * (1 / LANES)
    radius = largest(root(dot(centers - center, centers - center)) + radii)
    first = (index >> 3) * BOUND_ROWS * LANES
    numbers = array_at(bounds, first + BOUND_ROWS * LANES, np.float32)
    for place in range(first + (index & 7), first + (LANES if last else (index & 7) + 1)):
        poke(bounds, place + CENTER * LANES, center)
        numbers[place + RADIUS * LANES] = radius


@stage
def lay_out_points(mesh: Record, work: Record) -> None:
    """Copy the positions to where `corners_of` can gather them."""
    for block in range(mesh.block_count):
        scatter(work.points, block * LANES, load3(mesh.state, block * FIELDS + POSITION))


@inline
def corners_of(patches: Record, patch: int, work: Record) -> tuple[Vec3, Vec3, Vec3]:
    points, faces = work.points, patches.faces
    return (
        gather(points, faces, 3 * patch),
        gather(points, faces, 3 * patch + 1),
        gather(points, faces, 3 * patch + 2),
    )


@inline
def slots_of(patches: Record, face: int) -> tuple[int, int, int]:
    patch = array_at(patches.faces + (face >> 3) * 3 * LANES * 4, (3, LANES), np.int32)
    return widen(patch[0, face & 7]), widen(patch[1, face & 7]), widen(patch[2, face & 7])


@lean_kernel
def bound_patches(balloon: Record, work: Record) -> None:
    patches = balloon.patches
    longest = splat(0)
    lay_out_points(balloon.mesh, work)
    for patch in range(patches.count):
        a, b, c = corners_of(patches, patch, work)
        middle = (a + b + c) * (1 / 3)
        squared = maximum(maximum(dot(b - a, b - a), dot(c - b, c - b)), dot(a - c, a - c))
        longest = maximum(longest, squared)
        radii = maximum(
            maximum(dot(a - middle, a - middle), dot(b - middle, b - middle)), dot(c - middle, c - middle)
        )
        last = patch + 1 == patches.count
        enclose(patches.bounds, patch, last, middle, root(radii))
    patches.longest, patches.drift = math.sqrt(largest(longest)), 0.0


@inline
def refresh_bounds(balloon: Record, work: Record) -> None:
    if balloon.patches.drift > STALE_DRIFT * balloon.surface.grain:
        call_linked(work.bound_patches, balloon, work)


@inline
def bounds_in(bounds: int, row: int) -> tuple[Vec3, Lanes]:
    return load3(bounds, row * BOUND_ROWS + CENTER), load(bounds, row * BOUND_ROWS + RADIUS)


@inline
def bound_at(bounds: int, index: int) -> tuple[Vec3, float]:
    place = (index >> 3) * BOUND_ROWS * LANES + (index & 7)
    return peek(bounds, place + CENTER * LANES), float(peek_number(bounds, place + RADIUS * LANES))


@stage
def enclose_rows(bounds: int, count: int) -> int:
    """Make a bound round each row of `count` bounds, just after them. Returns their address."""
    rows = (count + LANES - 1) >> 3
    upper = bounds + 4 * LANES * BOUND_ROWS * rows
    for row in range(rows):
        centers, radii = bounds_in(bounds, row)
        enclose(upper, row, row + 1 == rows, centers, radii)
    return upper


@inline
def bounds_near(bounds: int, row: int, count: int, center: Vec3, radius: float) -> int:
    """A bit for each of a row's bounds, out of `count` in all, that meets a sphere."""
    centers, radii = bounds_in(bounds, row)
    present = (1 << min(count - row * LANES, LANES)) - 1
    return where_less(dot(centers - center, centers - center), (radii + radius) * (radii + radius)) & present
