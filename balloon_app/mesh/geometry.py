"""Measures of a triangle mesh."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


def face_vectors(vertices: Floats, faces: Indices) -> Floats:
    """Each face's outward normal times its area."""
    a, b, c = (vertices[faces[:, corner]] for corner in range(3))
    return 0.5 * np.cross(b - a, c - a)


def enclosed_volume(vertices: Floats, faces: Indices) -> float:
    """Sum of signed tetrahedra about the mean vertex, which keeps precision far from the origin."""
    local = vertices - vertices.mean(axis=0)
    return float(np.sum(local[faces[:, 0]] * face_vectors(local, faces)) / 3)


def edge_lengths(vertices: Floats, edges: Indices) -> Floats:
    return np.linalg.norm(vertices[edges[:, 0]] - vertices[edges[:, 1]], axis=1)


def vertex_areas(vertices: Floats, faces: Indices) -> Floats:
    """A third of the area of the faces round each vertex."""
    thirds = np.linalg.norm(face_vectors(vertices, faces), axis=1) / 3
    return np.asarray(np.bincount(faces.ravel(), np.repeat(thirds, 3), len(vertices)), dtype=np.float64)


def volume_gradient(vertices: Floats, faces: Indices) -> Floats:
    """dV/dx per vertex: its outward normal times its share of the area."""
    gradient = np.zeros_like(vertices)
    np.add.at(gradient, faces, face_vectors(vertices, faces)[:, None] / 3)
    return gradient
