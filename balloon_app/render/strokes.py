"""Lines with a width, for shaders/common/stroke.vert.

A row holds the start and its half width (m), the end and its half width, and sRGB colour with opacity.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Rows = NDArray[np.float64]
COLUMNS = 12
NO_STROKES: Rows = np.zeros((0, COLUMNS))


def segments(
    starts: ArrayLike, ends: ArrayLike, widths: ArrayLike, end_widths: ArrayLike, colours: ArrayLike
) -> Rows:
    """`starts` may have several axes before its last. The rest are broadcast against it."""
    rows = np.empty((*np.shape(starts)[:-1], COLUMNS))
    rows[..., :3], rows[..., 3], rows[..., 4:7], rows[..., 7] = starts, widths, ends, end_widths
    rows[..., 8:] = colours
    return rows.reshape(-1, COLUMNS)


def path(points: Rows, widths: ArrayLike, colours: ArrayLike) -> Rows:
    """A line through points, or a stack of such lines.

    Widths are one or one a point; colours are one or one a piece.
    """
    widths = np.broadcast_to(widths, points.shape[-2])
    return segments(points[..., :-1, :], points[..., 1:, :], widths[:-1], widths[1:], colours)


def placed(rows: Rows, origin: ArrayLike, axes: Rows, scale: float) -> Rows:
    """Strokes that were laid out once, with points at `origin + points @ axes`, `scale` times as wide."""
    matrix, shift = np.eye(COLUMNS), np.zeros(COLUMNS)
    matrix[:3, :3] = matrix[4:7, 4:7] = axes
    matrix[3, 3] = matrix[7, 7] = scale
    shift[:3] = shift[4:7] = origin
    return rows @ matrix + shift
