"""Where a level lies in the world: x to the right, y up, and play in the plane z = 0."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

CELL = 0.12  # m, which gives the balloon the toy's radius of 0.15 m

Floats = NDArray[np.float64]


def to_world(places: ArrayLike) -> Floats:
    """(..., 2) rows and columns, or steps in them, as (..., 3) metres. Cell (0, 0) is at the origin."""
    cells = np.asarray(places, np.float64)
    return CELL * np.stack([cells[..., 1], -cells[..., 0], np.zeros(cells.shape[:-1])], axis=-1)


def to_cells(points: ArrayLike) -> Floats:
    """(..., 2 or 3) metres as (..., 2) rows and columns."""
    metres = np.asarray(points, np.float64)
    return np.stack([-metres[..., 1], metres[..., 0]], axis=-1) / CELL
