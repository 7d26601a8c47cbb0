"""Unit icospheres, turned so that six like vertices lie 60° apart round the z axis."""

import numpy as np
from numpy.typing import NDArray

from balloon_app.mesh.geometry import unit_rows
from balloon_app.mesh.shipped import read_shipped

MAX_SUBDIVISIONS = 6
SHIPPED_SUBDIVISIONS = (2, 3, 4, 5)

Mesh = tuple[NDArray[np.float64], NDArray[np.int64]]


def build_icosphere(subdivisions: int) -> Mesh:
    """Subdivide an icosahedron whose three-fold axis is z and which has an edge midpoint on +x."""
    import trimesh  # Late, because it takes a second.

    base = trimesh.creation.icosahedron()
    z_axis = base.face_normals[0]
    midpoints = base.vertices[base.edges_unique].mean(axis=1)
    x_axis = midpoints[np.argmin(np.abs(midpoints @ z_axis))]
    x_axis = x_axis / np.linalg.norm(x_axis)
    sphere = trimesh.creation.icosphere(subdivisions)
    axes = np.array([x_axis, np.cross(z_axis, x_axis), z_axis])
    return np.asarray(sphere.vertices) @ axes.T, np.asarray(sphere.faces)


def load_icosphere(subdivisions: int) -> Mesh:
    """The unit icosphere from assets/meshes/, or a built one for sizes that are not shipped."""
    if subdivisions not in SHIPPED_SUBDIVISIONS:
        return build_icosphere(subdivisions)
    vertices, faces, *_ = read_shipped(f"icosphere_{subdivisions}")
    # PLY holds float32.
    return unit_rows(vertices), faces
