"""Choosing the scale at which to wrap a model, and checking the result."""

import math
from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from balloon_app.base.errors import UserError
from balloon_app.making.shaping.cloud import Cloud
from balloon_app.making.shaping.field import level_set, surface_area
from balloon_app.making.shaping.remesh import remesh
from balloon_app.making.shaping.solid import solidify
from balloon_app.mesh.geometry import Floats, Indices, fitted, unit_rows

_THIN = 1.0  # edges: the least radius of a part
_NARROW = 0.66  # edges: the least radius of a gap
_CELLS_PER_EDGE = 2.6
_MAX_CELLS = 4e6
_CLOSE_ENOUGH = 0.027  # of the model's size, for the median vertex
_TOO_SPARSE = 0.03  # of the model's size, from the median vertex to the points of a scan
_SLIM = 0.024  # of the model's size: the radius of thin parts, where an edge would stray too far
_FIRST_GUESS = 0.045  # of the model's size: the edge at which the area is first measured
_LEAST_ANGLE = 25.0  # degrees, for 99% of corners
_ATTEMPTS = 8


def edge_for(area: float, count: int) -> float:
    """The side of the equilateral triangles that cover this area with `count` vertices."""
    return math.sqrt(2 * area / (math.sqrt(3) * count))


def wrap(cloud: Cloud, count: int, progress: Callable[[float], object]) -> tuple[Floats, Indices]:
    """A closed, even mesh of `count` vertices round the cloud."""
    finest = max(
        cloud.spacing,
        cloud.gap / 5,
        float(np.prod(np.ptp(cloud.points, axis=0) + 0.1) / _MAX_CELLS) ** (1 / 3),
    )
    rough = solidify(cloud, max(_FIRST_GUESS / 2, finest), _FIRST_GUESS * 0.8, _FIRST_GUESS * 0.8, rounds=1)
    vertices, faces = level_set(rough.field)
    if cloud.gap > 2 * _TOO_SPARSE and _distance(cloud, vertices) > _TOO_SPARSE:
        raise UserError("it has no faces, and its points are too sparse to show a surface")
    edge = edge_for(surface_area(vertices, faces) * rough.cell**2, count)
    # A cap on the radius of thin parts, and a factor that grows with each failure.
    slim, stout = math.inf, 1.0
    for attempt in range(_ATTEMPTS):
        progress(1 - 0.85 * 0.5**attempt)
        thin = max(stout * min(_THIN * edge, slim), 2 * finest)
        cell = max(min(stout * edge, thin) / _CELLS_PER_EDGE, finest)
        solid = solidify(cloud, cell, thin, max(stout * _NARROW * min(edge, 2 * slim), 1.7 * cell))
        vertices, faces = level_set(solid.field)
        progress(1 - 0.55 * 0.5**attempt)
        found = edge_for(surface_area(vertices, faces) * cell**2, count)
        if attempt < 2 and not 0.85 < found / edge < 1.12 and max(edge, found) > 2 * finest:
            edge = found
            continue
        if stout == 1 and slim >= _SLIM and attempt < 4 and _distance(cloud, vertices) > _CLOSE_ENOUGH:
            slim, edge = min(_SLIM, 0.8 * thin), found
            continue
        vertices, faces = remesh(solid.field, vertices, faces, count)
        if _is_sound(vertices, faces, count):
            return solid.origin + cell * vertices, faces
        stout *= 1.35
    raise UserError(f"its shape is too intricate for a skin of {count:,} vertices")


def _distance(cloud: Cloud, vertices: Floats) -> float:
    """From the median vertex to the model, once both have the same size."""
    return float(np.median(cloud.distances(fitted(vertices, 1)[:: 1 + len(vertices) // 2000])))


def _is_sound(vertices: Floats, faces: Indices, count: int) -> bool:
    return bool(
        len(vertices) <= 1.1 * count
        and np.quantile(corner_angles(vertices, faces), 0.005) > _LEAST_ANGLE
        and count_crossings(vertices, faces) == 0
    )


def corner_angles(vertices: Floats, faces: Indices) -> Floats:
    """(f, 3) degrees."""
    sides = unit_rows(vertices[np.roll(faces, -1, axis=1)] - vertices[faces])
    return np.asarray(np.degrees(np.arccos(np.clip(-(sides * np.roll(sides, 1, axis=1)).sum(axis=2), -1, 1))))


def count_crossings(vertices: Floats, faces: Indices) -> int:
    """How many times an edge passes through a face that it does not touch."""
    edges = np.stack([faces.ravel(), np.roll(faces, -1, axis=1).ravel()], axis=1)
    edges = edges[edges[:, 0] < edges[:, 1]]
    ends, corners = vertices[edges], vertices[faces]
    reach = sum(np.linalg.norm(p - p.mean(axis=1, keepdims=True), axis=2).max() for p in (ends, corners))
    near = KDTree(ends.mean(axis=1)).sparse_distance_matrix(
        KDTree(corners.mean(axis=1)), reach, output_type="ndarray"
    )
    near = near[(edges[near["i"], :, None] != faces[near["j"], None]).all(axis=(1, 2))]
    (p, q), (a, b, c) = ends[near["i"]].swapaxes(0, 1), corners[near["j"]].swapaxes(0, 1)

    def volume(w: Floats, x: Floats, y: Floats, z: Floats) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", np.cross(x - w, y - w), z - w))

    least = 1e-9 * reach**3  # Below this, on a flat side, the signs are rounding noise.
    heights = np.array([volume(a, b, c, p), -volume(a, b, c, q)])
    turns = np.array([volume(p, q, a, b), volume(p, q, b, c), volume(p, q, c, a)])
    through = (heights > least).all(axis=0) | (heights < -least).all(axis=0)
    return int((through & ((turns > 0).all(axis=0) | (turns < 0).all(axis=0))).sum())
