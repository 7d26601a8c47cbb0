"""Lines with a width, for shaders/common/stroke.vert.

A row holds the start and its half width (m), the end and its half width, and sRGB colour with opacity.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Rows = NDArray[np.float64]
COLUMNS = 12


def segments(
    starts: ArrayLike, ends: ArrayLike, widths: ArrayLike, end_widths: ArrayLike, colours: ArrayLike
) -> Rows:
    rows = np.empty((len(np.atleast_2d(starts)), COLUMNS))
    rows[:, :3], rows[:, 3], rows[:, 4:7], rows[:, 7], rows[:, 8:] = starts, widths, ends, end_widths, colours
    return rows


def path(points: Rows, widths: ArrayLike, colours: ArrayLike) -> Rows:
    """A line through points. Widths are one or one a point; colours are one or one a piece."""
    widths = np.broadcast_to(widths, len(points))
    return segments(points[:-1], points[1:], widths[:-1], widths[1:], colours)
