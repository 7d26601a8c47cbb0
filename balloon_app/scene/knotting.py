"""Where on a skin the knot goes."""

from functools import lru_cache

import numpy as np

from balloon_app.mesh.geometry import is_flat, unit_rows, volume_gradient
from balloon_app.mesh.regions import neck_vertex
from balloon_app.mesh.skin import Skin

LOW = 0.1  # of the height: an underside this near the lowest point takes the knot
TIP = 0.06  # of the size: the reach over which a tip is judged
TRIED = 400  # vertices, about
HIGHER = 0.15  # how much blunter a tip counts as at the top than at the bottom


@lru_cache(maxsize=64)
def knot_vertex(skin: Skin) -> int:
    """Underneath; but where that is a belly between legs, on a sharp tip, as on a balloon dog's nose."""
    points, under = skin.vertices, neck_vertex(skin)
    heights = (points[:, 1] - points[:, 1].min()) / np.ptp(points[:, 1])
    if heights[under] < LOW or is_flat(points):  # Sewn sheets have only a valve.
        return under
    reach, normals = TIP * np.ptp(points, axis=0).max(), unit_rows(volume_gradient(points, skin.faces))

    def best_of(tried: np.ndarray) -> int:
        """At a tip, all the skin that is near lies behind."""
        offsets = points[:: max(len(points) // 1500, 1)] - points[tried, None]
        near = np.linalg.norm(offsets, axis=2) < reach
        depths = -np.einsum("tvk,tk,tv->t", offsets, normals[tried], near) / np.maximum(near.sum(axis=1), 1)
        return int(tried[np.argmax(depths * (1 - HIGHER * heights[tried]))])

    rough = best_of(np.arange(0, len(points), max(len(points) // TRIED, 1)))
    return best_of(np.argsort(np.linalg.norm(points - points[rough], axis=1))[: TRIED // 8])
