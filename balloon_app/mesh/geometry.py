"""Measures of a triangle mesh."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from balloon_app.mesh.texture import SkinTexture

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


class MeshArrays(NamedTuple):
    """What a Skin is built from."""

    vertices: Floats
    faces: Indices
    colours: Floats | None = None
    texture: SkinTexture | None = None
    filled: Floats | None = None


def face_vectors(vertices: Floats, faces: Indices) -> Floats:
    """Each face's outward normal times its area."""
    a, b, c = (vertices[faces[:, corner]] for corner in range(3))
    return 0.5 * np.cross(b - a, c - a)


def enclosed_volume(vertices: Floats, faces: Indices) -> float:
    """Sum of signed tetrahedra about the mean vertex, which keeps precision far from the origin."""
    local = (vertices - vertices.mean(axis=0)).T.copy()
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = (local.take(corner, axis=1) for corner in faces.T)
    return float(np.sum(ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx)) / 6)


def edge_lengths(vertices: Floats, edges: Indices) -> Floats:
    spans = vertices.take(edges[:, 0], axis=0) - vertices.take(edges[:, 1], axis=0)
    return np.sqrt(np.einsum("ij,ij->i", spans, spans))


def vertex_areas(vertices: Floats, faces: Indices) -> Floats:
    """A third of the area of the faces round each vertex."""
    thirds = np.linalg.norm(face_vectors(vertices, faces), axis=1) / 3
    return np.asarray(np.bincount(faces.ravel(), np.repeat(thirds, 3), len(vertices)), dtype=np.float64)


def volume_gradient(vertices: Floats, faces: Indices) -> Floats:
    """dV/dx per vertex: its outward normal times its share of the area."""
    thirds = np.repeat(face_vectors(vertices, faces) / 3, 3, axis=0)
    return np.stack([np.bincount(faces.ravel(), axis, len(vertices)) for axis in thirds.T], axis=1).astype(
        np.float64
    )


def principal_stretches(rest: Floats, vertices: Floats, faces: Indices) -> Floats:
    """The most that any line on each face is longer than at rest, as a ratio."""
    before, after = (points[faces[:, 1:]] - points[faces[:, :1]] for points in (rest, vertices))
    (a, b), (_, c) = np.einsum("fik,fjk->ijf", before, before)
    (d, e), (_, f) = np.einsum("fik,fjk->ijf", after, after)
    area_squared = np.maximum(a * c - b * b, 1e-60)
    mean, product = (c * d - 2 * b * e + a * f) / (2 * area_squared), (d * f - e * e) / area_squared
    return np.asarray(np.sqrt(mean + np.sqrt(np.maximum(mean**2 - product, 0))))


def edge_keys(starts: Indices, ends: Indices) -> Indices:
    """One sortable number per directed edge."""
    return starts.astype(np.int64) << 32 | ends


def vertex_rings(faces: Indices) -> Indices:
    """Each vertex's neighbours, anticlockwise, as rows padded with -1. The mesh must be closed."""
    centers, neighbours, following = (np.roll(faces, -turn, axis=1).ravel() for turn in range(3))
    keys = edge_keys(centers, neighbours)
    order = np.argsort(keys)
    valence = np.bincount(centers)
    rings = np.full((len(valence), valence.max()), -1)
    rings[:, 0] = neighbours[order[np.cumsum(valence) - valence]]
    keys, following = keys[order], following[order]
    for place in range(1, rings.shape[1]):
        walking = np.flatnonzero(valence > place)
        rings[walking, place] = following[
            np.searchsorted(keys, edge_keys(walking, rings[walking, place - 1]))
        ]
    return rings


def unit_rows(vectors: Floats) -> Floats:
    """Each vector at length 1, or left at 0."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-30))


def fitted(vertices: Floats, size: float) -> Floats:
    """Centred on the origin, with a longest side of `size`."""
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    return np.asarray((vertices - (low + high) / 2) * (size / (high - low).max()))


def is_flat(vertices: Floats) -> bool:
    """Whether a skin is two sheets in x-y: no thicker than a thousandth of its width."""
    sizes = np.ptp(vertices, axis=0)
    return bool(sizes[2] < 1e-3 * sizes.max())
