"""Stage 2: seal the cave, and find the rooms that the balloon can move about in."""

import numpy as np
from scipy import ndimage

from balloon_app.cave.carve.digging import crumble, paint_blob
from balloon_app.cave.cells import BORDER, Integers, Mask, block_counts, body_fits
from balloon_app.cave.noise import value_noise

SMALLEST_ROOM = 10  # cells that the balloon's centre can visit
_BLANK_SIDE = 24  # cells; a square this big with nothing in it is dull, and out of reach of gas


def find_rooms(walls: Mask, random: np.random.Generator) -> tuple[Integers, int]:
    """Number the rooms from 1, count them, and fill all other space. Changes `walls`.

    A room is flooded for a body, not for a point: two chambers joined by a crack are two rooms.
    """
    _break_blanks(walls, random)
    walls[:] = block_counts(walls) > 4
    crumble(walls)
    _seal(walls, random)
    labels, _ = ndimage.label(body_fits(walls))
    kept = np.bincount(labels.ravel()) >= SMALLEST_ROOM
    kept[0] = False
    if not kept.any():
        walls[:] = True
        paint_blob(walls, (walls.shape[0] / 2, walls.shape[1] / 2), 5, False, random)
        return ndimage.label(body_fits(walls))
    rooms: Integers = np.where(kept, np.cumsum(kept), 0)[labels]
    walls[:] = block_counts(rooms > 0) == 0
    return rooms, int(kept.sum())


def _seal(walls: Mask, random: np.random.Generator) -> None:
    """Close the edges with rock of uneven thickness, so that no wall there is ruler-straight."""
    row, column = (np.minimum(np.arange(side), np.arange(side)[::-1]) for side in walls.shape)
    thickness = BORDER + 2.6 + 2.5 * value_noise(walls.shape, (5.5, 5.5), random)
    walls |= np.minimum(row[:, None], column) < thickness


def _break_blanks(walls: Mask, random: np.random.Generator) -> None:
    """Put a boulder in each big void and a chamber in each big mass."""
    side = _BLANK_SIDE
    rows, columns = walls.shape[0] // side, walls.shape[1] // side
    rock = walls[: rows * side, : columns * side].reshape(rows, side, columns, side).mean(axis=(1, 3))
    for block in np.argwhere((rock < 0.03) | (rock > 0.97)):
        row, column = (block + random.uniform(0.3, 0.7, 2)) * side
        paint_blob(walls, (row, column), random.uniform(4, 6), bool(rock[tuple(block)] < 0.5), random)
