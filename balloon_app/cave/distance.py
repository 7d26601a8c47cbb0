"""The signed distance to the rock, for collision."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.jit import kernel
from balloon_app.cave.cells import Floats

SAMPLES_PER_CELL = 2
_EXACT_BAND = 1  # samples each side of an outline that are measured to it; the rest borrow from neighbours


@dataclass(frozen=True, eq=False)
class RockDistance:
    """Cells to the nearest outline: positive in the open, negative in rock.

    `values[i, j]` is at (row, column) = (i, j) / `samples_per_cell`.
    """

    values: NDArray[np.float32]
    samples_per_cell: int = SAMPLES_PER_CELL

    def at(self, points: ArrayLike) -> Floats:
        """The distance at (..., 2) points, interpolated. Beyond the grid it is that of the nearest edge."""
        last = np.subtract(self.values.shape, 1)
        places = np.asarray(points, np.float64)
        if places.shape[-1:] != (2,) or np.isnan(places).any():
            raise ValueError(f"points must be (row, column) pairs of numbers, not {points!r:.60}")
        scaled = np.clip(places * self.samples_per_cell, 0, last)
        corner = np.minimum(scaled.astype(np.intp), last - 1)
        i, j = corner[..., 0], corner[..., 1]
        down, across = scaled[..., 0] - i, scaled[..., 1] - j
        upper = self.values[i, j] * (1 - across) + self.values[i, j + 1] * across
        lower = self.values[i + 1, j] * (1 - across) + self.values[i + 1, j + 1] * across
        return upper * (1 - down) + lower * down


def measure_distance(outlines: tuple[Floats, ...], shape: tuple[int, ...]) -> RockDistance:
    size = tuple((side - 1) * SAMPLES_PER_CELL + 1 for side in shape)
    segments = np.concatenate([np.hstack([loop[:-1], loop[1:]]) for loop in outlines]) * SAMPLES_PER_CELL
    nearest = np.full((*size, 3), 1e9, np.float32)  # row, column, squared distance
    crossings = np.zeros(size, np.bool_)
    _measure_band(segments, nearest, crossings)
    _spread(nearest)
    distance = np.sqrt(nearest[..., 2]) / np.float32(SAMPLES_PER_CELL)
    # Each row starts in rock, and changes side wherever it crosses an outline.
    return RockDistance(np.where(np.logical_xor.accumulate(crossings, axis=1), distance, -distance))


@kernel
def _measure_band(segments: Floats, nearest: NDArray[np.float32], crossings: NDArray[np.bool_]) -> None:
    """Outlines keep over a cell from the grid's edge, so the band needs no clipping."""
    for index in range(len(segments)):
        y0, x0, y1, x1 = segments[index, 0], segments[index, 1], segments[index, 2], segments[index, 3]
        dy, dx = y1 - y0, x1 - x0
        inverse = 1 / (dy * dy + dx * dx + 1e-12)
        for i in range(int(min(y0, y1)) - _EXACT_BAND, int(max(y0, y1)) + _EXACT_BAND + 2):
            if (y0 <= i) != (y1 <= i):
                j = math.ceil(x0 + (i - y0) / dy * dx)
                crossings[i, j] = not crossings[i, j]
            for j in range(int(min(x0, x1)) - _EXACT_BAND, int(max(x0, x1)) + _EXACT_BAND + 2):
                part = min(max(((i - y0) * dy + (j - x0) * dx) * inverse, 0.0), 1.0)
                y, x = y0 + part * dy, x0 + part * dx
                squared = (y - i) ** 2 + (x - j) ** 2
                if squared < nearest[i, j, 2]:
                    nearest[i, j, 0], nearest[i, j, 1], nearest[i, j, 2] = y, x, squared


@kernel
def _spread(nearest: NDArray[np.float32]) -> None:
    """Sweep down and then up, each row both ways, offering each sample its neighbours' nearest points."""
    rows, columns = nearest.shape[0], nearest.shape[1]
    for down in (1, -1):
        for i in range(1 if down > 0 else rows - 2, rows if down > 0 else -1, down):
            for back, across in ((down, 0), (down, 1), (down, -1), (0, 1), (0, -1)):
                for j in range(
                    1 if across > 0 else columns - 1 + across, columns if across > 0 else -1, across or -1
                ):
                    y, x = nearest[i - back, j - across, 0], nearest[i - back, j - across, 1]
                    dy, dx = y - np.float32(i), x - np.float32(j)
                    squared = dy * dy + dx * dx
                    if squared < nearest[i, j, 2]:
                        nearest[i, j, 0], nearest[i, j, 1], nearest[i, j, 2] = y, x, squared
