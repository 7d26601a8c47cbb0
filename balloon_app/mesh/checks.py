"""Limits and checks on the plain arrays of a mesh."""

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import checked_array
from balloon_app.mesh.geometry import Floats, Indices

MAX_COORDINATE = 1e6  # m
RADIUS_RANGE = (0.005, 100.0)  # m
SIZE_RANGE = (2 * RADIUS_RANGE[0], 2 * RADIUS_RANGE[1])  # m, the longest side
VERTEX_RANGE = (100, 50_000)  # that a made skin can be asked to have


def checked_colours(colours: ArrayLike | None, vertex_count: int) -> Floats | None:
    if colours is None:
        return None
    values = checked_array("colours", colours, (vertex_count, 3), np.inf)
    outside = (values < 0) | (values > 1)
    if outside.any():
        raise ValueError(f"colours must hold numbers from 0 to 1, not {values[outside][0]:g}")
    values.flags.writeable = False
    return values


def checked_corners(faces: ArrayLike, vertex_count: int) -> Indices:
    numbers = checked_array("faces", faces, (-1, 3), np.iinfo(np.int32).max)
    triangles = numbers.astype(np.int64)
    wrong = (triangles != numbers) | (triangles < 0) | (triangles >= vertex_count)
    if wrong.any():
        raise ValueError(
            f"faces must hold whole numbers from 0 to {vertex_count - 1}, not {numbers[wrong][0]:g}"
        )
    return triangles


def checked_faces(faces: ArrayLike, vertex_count: int) -> Indices:
    triangles = checked_corners(faces, vertex_count)
    unused = np.setdiff1d(np.arange(vertex_count), triangles)
    if len(unused):
        raise ValueError(f"every vertex must belong to a face, but vertex {unused[0]} does not")
    return triangles
