"""Measures a balloon's vertices: how it is turned, what it encloses, and how far it is stretched."""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import direction, gather_at, length, load, load3, maximum, scatter, write
from balloon_app.base.simd.vectors import LANES, Vec3, cross, dot, largest, root, splat, total, vec3, xyz
from balloon_app.physics.kernels.state import (
    FIELDS,
    INVERSE_GIRTH,
    MOMENT,
    POSITION,
    SHAPE_ROWS,
    SHARE,
    ring_rows,
)

MOST_SWEEPS = 12
SQUARE = 1e-10  # the cosine below which two columns count as being at right angles


@stage
def _square_up(a: Vec3, b: Vec3, u: Vec3, v: Vec3) -> tuple[Vec3, Vec3, Vec3, Vec3]:
    """Mix a and b so that they are at right angles and a is the longer. Mix u and v likewise."""
    difference, twice = dot(a, a) - dot(b, b), 2 * dot(a, b)
    spread = math.sqrt(difference**2 + twice**2)
    if spread < 1e-150:
        return a, b, u, v
    major = math.sqrt((spread + abs(difference)) / (2 * spread))
    minor = twice / (2 * spread * major)
    cosine, sine = (major, minor) if difference >= 0 else (minor, major)
    return a * cosine + b * sine, b * cosine - a * sine, u * cosine + v * sine, v * cosine - u * sine


@inline
def _nearest_rotation(a: Vec3, b: Vec3, c: Vec3, rotation: Record) -> None:
    """To the matrix with these columns, from its singular vectors by one-sided Jacobi."""
    u, v, w = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)
    for _ in range(MOST_SWEEPS):
        a, b, u, v = _square_up(a, b, u, v)
        a, c, u, w = _square_up(a, c, u, w)
        b, c, v, w = _square_up(b, c, v, w)
        if abs(dot(a, b)) + abs(dot(a, c)) <= SQUARE * dot(a, a):
            break
    a = direction(a)
    c = cross(a, b)
    if length(c) < 1e-30:  # The vertices lie on one line, and any turn about it fits.
        c = cross(a, vec3(1, 0, 0) if abs(xyz(a)[0]) < 0.5 else vec3(0, 1, 0))
    c, w = direction(c), cross(u, v)
    b = cross(c, a)
    for row in range(3):
        write(rotation[row], u * xyz(a)[row] + v * xyz(b)[row] + w * xyz(c)[row])


@stage
def measure_turn(mesh: Record, pose: Record) -> None:
    """Bring the pose's rotation, gyration and reach up to date."""
    state, shape = mesh.state, pose.shape
    if pose.turn_revision == pose.revision:
        return
    pose.turn_revision, zero = pose.revision, splat(vec3(0, 0, 0))
    along_x, along_y, along_z, squares, products, furthest = zero, zero, zero, zero, zero, splat(0)
    for block in range(mesh.block_count):
        position = load3(state, block * FIELDS + POSITION)
        x, y, z = xyz(load3(shape, block * SHAPE_ROWS + MOMENT))
        along_x, along_y, along_z = along_x + position * x, along_y + position * y, along_z + position * z
        weighted = position * load(state, block * FIELDS + SHARE)
        x, y, z = xyz(position)
        squares += weighted * position
        products += weighted * vec3(y, z, x)
        furthest = maximum(furthest, dot(position, position))
    _nearest_rotation(total(along_x), total(along_y), total(along_z), pose.rotation)
    (xx, yy, zz), (xy, yz, zx) = xyz(total(squares)), xyz(total(products))
    write(pose.gyration[0], vec3(yy + zz, -xy, -zx))
    write(pose.gyration[1], vec3(-xy, zz + xx, -yz))
    write(pose.gyration[2], vec3(-zx, -yz, xx + yy))
    pose.reach = math.sqrt(largest(furthest))


@stage
def measure_skin(mesh: Record, pose: Record, points: int) -> None:
    """Bring the pose's volume and stretch up to date. `points` is scratch, of four float32 for each slot."""
    state, rings, rows = mesh.state, mesh.offsets, ring_rows(mesh)
    if pose.skin_revision == pose.revision:
        return
    pose.skin_revision = pose.revision
    for block in range(mesh.block_count):
        scatter(points, block * LANES, load3(state, block * FIELDS + POSITION))
    volume, stretch = 0.0, splat(0)
    for block in range(mesh.block_count):
        here, first, end = load3(state, block * FIELDS + POSITION), int(rows[block, 0]), int(rows[block, 1])
        last, fan, girth = gather_at(points, rings, end - 1) - here, splat(vec3(0, 0, 0)), splat(0)
        for ring in range(first, end):
            edge = gather_at(points, rings, ring) - here
            fan += cross(last, edge)
            girth += root(dot(edge, edge)) * load(pose.real_edges, ring)
            last = edge
        volume += total(dot(here, fan))
        stretch = maximum(stretch, girth * load(pose.shape, block * SHAPE_ROWS + INVERSE_GIRTH))
    pose.volume, pose.stretch = volume / 18, largest(stretch)
