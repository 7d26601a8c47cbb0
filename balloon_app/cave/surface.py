"""Stage 5: marching squares, for styled tiles and for smooth outlines."""

from enum import IntEnum

import contourpy
import numpy as np
from numpy.typing import NDArray

from balloon_app.cave.cells import Floats, Mask, block_counts, body_fits
from balloon_app.cave.noise import value_noise


class Tile(IntEnum):
    """The style of the square between four cell centres."""

    OPEN = 0
    ROCK = 1
    FLOOR = 2
    CEILING = 3
    SIDE = 4
    SLOPE = 5  # a slanting floor
    OVERHANG = 6  # a slanting ceiling
    PINCH = 7  # rock at two opposite corners


# A square's case adds 8, 4, 2 and 1 for rock at its top left, top right, bottom right and bottom left.
_CASES = {
    Tile.OPEN: (0,),
    Tile.ROCK: (15,),
    Tile.FLOOR: (3,),
    Tile.CEILING: (12,),
    Tile.SIDE: (6, 9),
    Tile.SLOPE: (1, 2, 7, 11),
    Tile.OVERHANG: (4, 8, 13, 14),
    Tile.PINCH: (5, 10),
}
_STYLES = np.array(
    [next(tile for tile, cases in _CASES.items() if case in cases) for case in range(16)], np.uint8
)

_ROUGHNESS = 0.06  # moves the outline by up to a fifth of a cell
_LEAST_DEPTH = 0.05  # keeps the outline off every cell's centre


def march(walls: Mask) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The case (0..15) and the Tile of each square: two arrays one smaller each way than `walls`."""
    rock = walls.view(np.uint8)
    cases = 8 * rock[:-1, :-1] + 4 * rock[:-1, 1:] + 2 * rock[1:, 1:] + rock[1:, :-1]
    return cases, _STYLES[cases]


def trace_walls(walls: Mask, random: np.random.Generator) -> tuple[Floats, ...]:
    """Smooth outlines that keep every cell's centre on its own side."""
    space = block_counts(~walls)
    field = (
        0.5
        - space / 27
        - 2 * block_counts(space) / 243
        + _ROUGHNESS * value_noise(walls.shape, (2.3, 2.3), random)
    )
    # Blurring would choke the cracks, so they are held open.
    cracks = block_counts(body_fits(walls)) == 0
    return trace(
        np.where(walls, np.maximum(field, _LEAST_DEPTH), np.minimum(field, -_LEAST_DEPTH - 0.13 * cracks))
    )


def trace(field: Floats) -> tuple[Floats, ...]:
    """Closed (n, 2) loops where a field is 0; it must be positive, for rock, all round its edge.

    The last point repeats the first. As drawn with row 0 at the top, rock is on the right of each step.
    """
    generator = contourpy.contour_generator(z=field, name="serial", line_type=contourpy.LineType.Separate)
    return tuple(_cut_corners(np.asarray(line)[:, ::-1]) for line in generator.lines(0.0))


def _cut_corners(loop: Floats) -> Floats:
    """One round of Chaikin's smoothing."""
    step = np.diff(loop, axis=0) / 4
    smooth = np.empty((2 * len(step) + 1, 2))
    smooth[:-1:2], smooth[1::2] = loop[:-1] + step, loop[1:] - step
    smooth[-1] = smooth[0]
    return smooth
