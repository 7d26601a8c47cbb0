"""Bounds on parts of a skin, eight to a row: a sphere round each part, and one round its unit normals."""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.native import widen
from balloon_app.base.records import Record, array_at, call_linked
from balloon_app.base.simd.access import gather, load, load3, maximum, poke, scatter
from balloon_app.base.simd.vectors import LANES, Lanes, Vec3, cross, dot, largest, root, splat, total
from balloon_app.physics.kernels.state import FIELDS, POSITION

CENTER, NORMAL, RADIUS, SPREAD, BOUND_ROWS = 0, 3, 6, 7, 8
STALE_DRIFT = 0.3  # grains


@inline
def unit(vectors: Vec3) -> Vec3:
    return vectors * (1 / root(dot(vectors, vectors) + 1e-36))


@stage
def enclose(
    bounds: int, index: int, last: bool, centers: Vec3, normals: Vec3, radii: Lanes, spreads: Lanes
) -> None:
    """Make one bound round eight. The `last` one also fills the rest of its row."""
    center, normal = total(centers) * (1 / LANES), total(normals) * (1 / LANES)
    radius = largest(root(dot(centers - center, centers - center)) + radii)
    spread = largest(root(dot(normals - normal, normals - normal)) + spreads)
    first = (index >> 3) * BOUND_ROWS * LANES
    numbers = array_at(bounds, first + BOUND_ROWS * LANES, np.float32)
    for place in range(first + (index & 7), first + (LANES if last else (index & 7) + 1)):
        poke(bounds, place + CENTER * LANES, center)
        poke(bounds, place + NORMAL * LANES, normal)
        numbers[place + RADIUS * LANES], numbers[place + SPREAD * LANES] = radius, spread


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
        enclose(patches.bounds, patch, last, middle, unit(cross(b - a, c - a)), root(radii), splat(0))
    patches.longest, patches.drift = math.sqrt(largest(longest)), 0.0


@inline
def refresh_bounds(balloon: Record, work: Record) -> None:
    if balloon.patches.drift > STALE_DRIFT * balloon.surface.grain:
        call_linked(work.bound_patches, balloon, work)


@inline
def bounds_in(bounds: int, row: int) -> tuple[Vec3, Vec3, Lanes, Lanes]:
    row *= BOUND_ROWS
    return (
        load3(bounds, row + CENTER),
        load3(bounds, row + NORMAL),
        load(bounds, row + RADIUS),
        load(bounds, row + SPREAD),
    )
