"""Where a ray enters a mesh."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.vectors import axes_round
from balloon_app.mesh.geometry import Floats, Indices

SEAM = 1e-9  # of a face: a ray through an edge hits both faces, not neither


class FaceHit(NamedTuple):
    face: int
    weights: Floats  # barycentric
    distance: float


def face_hit(origin: ArrayLike, direction: ArrayLike, vertices: Floats, faces: Indices) -> FaceHit | None:
    """The first face that the ray meets from outside. `direction` has length 1."""
    x, y, depth = axes_round(direction) @ (vertices - np.asarray(origin)).T
    # Seen along the ray, a face is hit if it surrounds the origin. Signs alone rule out nearly all.
    sides = ((x >= 0) * 1 + (x <= 0) * 2 + (y >= 0) * 4 + (y <= 0) * 8).astype(np.uint8)
    tried = np.flatnonzero(sides[faces[:, 0]] | sides[faces[:, 1]] | sides[faces[:, 2]] == 15)
    near = faces[tried]
    ahead, behind = near[:, [1, 2, 0]], near[:, [2, 0, 1]]
    weights = y[ahead] * x[behind] - x[ahead] * y[behind]
    areas = weights.sum(axis=1)
    depths = (weights * depth[near]).sum(axis=1) / np.maximum(areas, 1e-30)
    entered = np.flatnonzero((weights >= -SEAM * areas[:, None]).all(axis=1) & (areas > 0) & (depths >= 0))
    if not len(entered):
        return None
    first = entered[np.argmin(depths[entered])]
    return FaceHit(int(tried[first]), weights[first] / areas[first], float(depths[first]))
