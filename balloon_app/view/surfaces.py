"""Triangles for obstacles and bodies. They need no GL."""

import itertools
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from balloon_app.mesh.geometry import Floats, Indices, unit_rows
from balloon_app.physics.obstacle import DistanceField

MOST_QUADS = 400_000  # A field that would have more is drawn from every second distance, or fewer.
CREASE = 0.8  # the cosine between a face and its corner's normal, under which the corner is drawn sharp
MARGIN = 0.02  # spacings outside the surface. A tidy level's faces lie on samples, whose signs are noise.
_SPLIT = (0, 1, 2, 0, 2, 3)  # a quad's two triangles


class Mesh(NamedTuple):
    vertices: NDArray[np.float32]  # rows of corner and normal
    faces: NDArray[np.int32]


class FieldSurface(NamedTuple):
    mesh: Mesh  # in m, from the field's position and along its axes. A 2D field's runs from z = -1 to 1.
    inside: NDArray[np.bool_]  # of each point of its grid
    spacing: float  # m
    endless: bool  # along z
    bounds: Floats  # the mesh's lowest and highest corner


def _mesh(corners: Floats, normals: Floats, quads: Indices) -> Mesh:
    return Mesh(np.hstack([corners, normals], dtype=np.float32), quads[:, _SPLIT].astype(np.int32, order="C"))


@cache
def square() -> Mesh:
    """It faces +z."""
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], float)
    return _mesh(corners, np.tile([0.0, 0.0, 1.0], (4, 1)), np.arange(4)[None])


@cache
def rounded_box(steps: int) -> Mesh:
    """A ball in eight parts, each at a corner of a cube. Stretched, it is any box, capsule or sphere."""
    quarter = np.linspace(1e-4, np.pi / 2 - 1e-4, steps)
    rise, turn = np.meshgrid(
        *((quarter + np.pi / 2 * np.arange(count)[:, None]).ravel() for count in (2, 4)), indexing="ij"
    )
    normals = np.stack([np.sin(rise) * np.sin(turn), -np.cos(rise), np.sin(rise) * np.cos(turn)], axis=2)
    grid = np.arange(rise.size).reshape(rise.shape)
    onward = np.roll(grid, -1, axis=1)
    sides = np.stack([grid[:-1], onward[:-1], onward[1:], grid[1:]], axis=2).reshape(-1, 4)
    quads = np.vstack([sides, grid[0, ::steps][::-1], grid[-1, ::steps]])
    return _mesh(np.sign(normals).reshape(-1, 3), normals.reshape(-1, 3), quads)


_surfaces: WeakKeyDictionary[DistanceField, FieldSurface] = WeakKeyDictionary()


def surface_of(field: DistanceField) -> FieldSurface:
    """Kept for as long as the field lives."""
    if field not in _surfaces:
        grid, spacing = np.asarray(field.distances, np.float32), field.spacing
        grid -= MARGIN * spacing
        while min(grid.shape) > 2 and _crossings(grid) > MOST_QUADS:
            grid, spacing = grid[(slice(None, None, 2),) * grid.ndim], 2 * spacing
        endless = grid.ndim == 2
        points, quads, caps = _surface_net(np.stack([grid, grid], axis=2) if endless else grid)
        mesh = _creased(points * spacing, quads, caps)
        if endless:
            mesh.vertices[:, 2] = 2 * mesh.vertices[:, 2] / spacing - 1
        corners = mesh.vertices[:, :3] if len(quads) else np.zeros((1, 3))
        bounds = np.array([corners.min(axis=0), corners.max(axis=0)], float)
        _surfaces[field] = FieldSurface(mesh, grid < 0, spacing, endless, bounds)
    return _surfaces[field]


def _crossings(grid: NDArray[np.float32]) -> int:
    inside = grid < 0
    return sum(int(np.count_nonzero(np.diff(inside, axis=axis))) for axis in range(grid.ndim))


def _surface_net(grid: NDArray[np.float32]) -> tuple[Floats, Indices, NDArray[np.bool_]]:
    """Points, in spacings, and outward quads: one across each edge of the grid where the sign changes.

    Each cell round those has one point, at the mean of its crossings. The grid's border closes the surface,
    and the quads that lie there are marked as caps.
    """
    beyond = np.float32(1e30)
    padded, steps = np.pad(grid, 1, constant_values=beyond), np.eye(3, dtype=np.int64)
    inside, cells, crossings, at_border = padded < 0, [], [], []
    for axis in range(3):
        starts = np.argwhere(np.diff(inside, axis=axis))
        near, far = (padded[tuple(ends.T)].astype(float) for ends in (starts, starts + steps[axis]))
        crossings.append(starts - 1 + (near / (near - far))[:, None] * steps[axis])
        at_border.append(np.maximum(near, far) == beyond)
        u, v = steps[(axis + 1) % 3], steps[(axis + 2) % 3]
        round_it = np.ravel_multi_index(tuple((starts[:, None] - [u + v, v, 0 * u, u]).T), padded.shape).T
        cells.append(np.where((near < 0)[:, None], round_it, round_it[:, ::-1]))
    corners = np.unique(np.concatenate(cells).ravel(), return_inverse=True)[1]
    caps, crossing = np.concatenate(at_border), np.concatenate(crossings).repeat(4, axis=0)
    weight = np.where(caps, 1e-6, 1.0).repeat(4)  # so that a cap's rim follows the true surface
    sums = np.column_stack([np.bincount(corners, weight * along) for along in crossing.T])
    return sums / np.bincount(corners, weight)[:, None], corners.reshape(-1, 4), caps


def _creased(points: Floats, quads: Indices, caps: NDArray[np.bool_]) -> Mesh:
    """Each quad has corners of its own, which share their normals only where the surface is smooth."""
    a, b, c, d = points[quads.T]
    facets = unit_rows(np.cross(c - a, d - b)).repeat(4, axis=0)
    curved = ~caps.repeat(4)
    sums = np.column_stack([np.bincount(quads.ravel(), along * curved) for along in facets.T])
    smooth = unit_rows(sums.astype(float))[quads.ravel()]
    curved &= np.einsum("ij,ij->i", smooth, facets) > CREASE
    normals = np.where(curved[:, None], smooth, facets)
    return _mesh(points[quads.ravel()], normals, np.arange(quads.size).reshape(-1, 4))


CUBE = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
