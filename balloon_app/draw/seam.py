"""Where a foil balloon is welded: along the rim of a skin sewn from two sheets, or else round z = 0."""

import numpy as np

from balloon_app.draw.kernels import Floats, Indices
from balloon_app.mesh.geometry import is_flat, unit_rows

SAMPLES = np.arange(6)[:, None, None] / 6  # along each edge of the rim


def rim_edges(rest: np.ndarray, hinges: Indices) -> Indices:
    """The edges where two flat sheets meet. Any other skin has none."""
    ends = hinges[:, :2]
    return ends[(rest[ends, 2] == 0).all(axis=1) & is_flat(rest)]


def seam_places(home: Floats, rim: Indices) -> Floats:
    """For each vertex, the nearest point of the seam in x-y, and its distance from it, negative at the back.

    The unit is the greatest such distance, so that a narrow stroke has fine crinkles.
    """
    if not len(rim):
        return np.column_stack([unit_rows(home[:, :2].astype(float)), home[:, 2]]).astype(np.float32)
    from scipy.spatial import KDTree  # Late, so that the first balloon does not wait for scipy.

    points = ((1 - SAMPLES) * home[rim[:, 0], :2] + SAMPLES * home[rim[:, 1], :2]).reshape(-1, 2)
    depths, nearest = KDTree(points).query(home[:, :2])
    places = np.column_stack([points[nearest], depths * np.sign(home[:, 2])])
    return (places / (depths.max() or 1.0)).astype(np.float32)
