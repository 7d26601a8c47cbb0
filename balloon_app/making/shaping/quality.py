"""How good a mesh is for the solver."""

import numpy as np
from scipy.spatial import KDTree

from balloon_app.mesh.geometry import Floats, Indices, unit_rows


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
