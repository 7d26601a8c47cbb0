"""Shared by every stage. Places are (row, column), row 0 at the top, a cell's centre on whole numbers."""

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.errors import checked_integer

EMPTY, WALL, HAZARD = 0, 1, 2  # black, green and red in a sample

BALLOON_RADIUS = 1.25  # cells, at normal inflation: three cells let it through, two do not
BORDER = 2  # cells of rock round the level that nothing digs into
MAX_SEED = 2**64 - 1

Cell = tuple[int, int]
Point = tuple[float, float]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def checked_seed(seed: object) -> int:
    return checked_integer("seed", seed, 0, MAX_SEED)


def checked_size(size: tuple[int, int], low: int, high: int) -> tuple[int, int]:
    try:
        rows, columns = size
    except (TypeError, ValueError):
        raise ValueError(f"size must be (rows, columns), each from {low} to {high}, not {size!r}") from None
    rows = checked_integer("size (rows)", rows, low, high)
    return rows, checked_integer("size (columns)", columns, low, high)


def block_counts(mask: Mask | NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The sum over the 3×3 cells round each cell, with nothing beyond the edge."""
    cells = mask.view(np.uint8)
    tall = cells.copy()
    tall[1:] += cells[:-1]
    tall[:-1] += cells[1:]
    counts = tall.copy()
    counts[:, 1:] += tall[:, :-1]
    counts[:, :-1] += tall[:, 1:]
    return counts


def body_fits(walls: Mask) -> Mask:
    """Where the balloon's centre may be. A free 3×3 block holds a disc of radius 1.5."""
    return block_counts(~walls) == 9
