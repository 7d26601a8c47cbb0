"""A trial filling of a pattern: only its final shape, which takes a few milliseconds."""

import math

import numpy as np

from balloon_app.base.jit import kernel
from balloon_app.mesh.geometry import Floats, Indices

# The film of `Foil` at rest, in units in which a vertex has mass 1 and a step takes time 1.
_STIFFNESS = 0.45
_WRINKLING = 0.15  # of that, against shortening
_KEPT_SPEED = 0.985


@kernel
def fill(
    points: Floats, edges: Indices, lengths: Floats, faces: Indices, rim: int, pressure: float, steps: int
) -> None:
    """Let one sheet come to rest under pressure. The other mirrors it, so the rim stays at z = 0."""
    speeds = np.zeros(points.shape)
    for _ in range(steps):
        for edge in range(len(edges)):
            a, b = edges[edge, 0], edges[edge, 1]
            x, y, z = points[a, 0] - points[b, 0], points[a, 1] - points[b, 1], points[a, 2] - points[b, 2]
            strain = 1 - lengths[edge] / math.sqrt(x * x + y * y + z * z + 1e-18)
            pull = _STIFFNESS * max(strain, _WRINKLING * strain) * (0.5 if max(a, b) < rim else 1.0)
            speeds[a, 0] -= pull * x
            speeds[a, 1] -= pull * y
            speeds[a, 2] -= pull * z
            speeds[b, 0] += pull * x
            speeds[b, 1] += pull * y
            speeds[b, 2] += pull * z
        for face in range(len(faces)):
            a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
            ux, uy, uz = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1], points[b, 2] - points[a, 2]
            vx, vy, vz = points[c, 0] - points[a, 0], points[c, 1] - points[a, 1], points[c, 2] - points[a, 2]
            for corner in (a, b, c):
                speeds[corner, 0] += pressure * (uy * vz - uz * vy)
                speeds[corner, 1] += pressure * (uz * vx - ux * vz)
                speeds[corner, 2] += pressure * (ux * vy - uy * vx)
        for vertex in range(len(points)):
            for axis in range(2 if vertex < rim else 3):
                points[vertex, axis] += speeds[vertex, axis]
                speeds[vertex, axis] *= _KEPT_SPEED
