"""Where rays meet planes and meshes."""

import numpy as np

from balloon_app.base.vectors import Ray
from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.mesh.raycast import face_hit


def on_plane(ray: Ray, point: Floats, normal: Floats) -> Floats:
    """Where a ray meets a plane that faces it."""
    origin, direction = np.array(ray.origin), np.array(ray.direction)
    return origin + direction * ((point - origin) @ normal / max(direction @ normal, 0.05))


def across(ray: Ray, points: Floats) -> Floats:
    """From the ray's line to each point, at right angles."""
    offsets, direction = points - ray.origin, np.array(ray.direction)
    return offsets - (offsets @ direction)[..., None] * direction


def cast(ray: Ray, vertices: Floats, faces: Indices) -> tuple[Floats, int] | None:
    """Where a ray first enters a mesh, and the nearest corner of that face."""
    if (hit := face_hit(ray.origin, ray.direction, vertices, faces)) is None:
        return None
    corners, weights = faces[hit.face], hit.weights
    return weights @ vertices[corners], int(corners[np.argmax(weights)])
