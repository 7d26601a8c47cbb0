"""Where rays meet planes and meshes."""

import numpy as np

from balloon_app.base.vectors import Ray, axes_round
from balloon_app.mesh.geometry import Floats, Indices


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
    if (hit := face_hit(ray, vertices, faces)) is None:
        return None
    corners, weights = faces[hit[0]], hit[1]
    return weights @ vertices[corners], int(corners[np.argmax(weights)])


def face_hit(ray: Ray, vertices: Floats, faces: Indices) -> tuple[int, Floats] | None:
    """The face by which a ray first enters a mesh, and its barycentric weights there."""
    x, y, depth = axes_round(ray.direction) @ (vertices - ray.origin).T
    # Seen along the ray, a face is hit if it surrounds the origin. Signs alone rule out nearly all.
    sides = ((x >= 0) * 1 + (x <= 0) * 2 + (y >= 0) * 4 + (y <= 0) * 8).astype(np.uint8)
    tried = np.flatnonzero(sides[faces[:, 0]] | sides[faces[:, 1]] | sides[faces[:, 2]] == 15)
    near = faces[tried]
    ahead, behind = near[:, [1, 2, 0]], near[:, [2, 0, 1]]
    weights = y[ahead] * x[behind] - x[ahead] * y[behind]
    areas = weights.sum(axis=1)
    depths = (weights * depth[near]).sum(axis=1) / np.maximum(areas, 1e-30)
    entered = np.flatnonzero((weights >= -1e-9 * areas[:, None]).all(axis=1) & (areas > 0) & (depths > 0))
    if not len(entered):
        return None
    first = entered[np.argmin(depths[entered])]
    return int(tried[first]), weights[first] / areas[first]
