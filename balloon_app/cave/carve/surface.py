"""Stages 5 and 7: marching squares, for styled tiles, smooth outlines and the backdrop."""

import itertools
from dataclasses import dataclass
from enum import IntEnum
from typing import cast

import contourpy
import numpy as np
from numpy.typing import NDArray

from balloon_app.cave.carve.digging import paint
from balloon_app.cave.cells import Floats, Mask, block_counts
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

_ROUGHNESS = 0.13  # moves the outline by up to 0.4 cells
_CRACK_DEPTH = 0.18
_LEAST_DEPTH = 0.05  # keeps the outline off every cell's centre


def march(walls: Mask) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The case (0..15) and the Tile of each square: two arrays one smaller each way than `walls`."""
    rock = walls.view(np.uint8)
    cases = 8 * rock[:-1, :-1] + 4 * rock[:-1, 1:] + 2 * rock[1:, 1:] + rock[1:, :-1]
    return cases, _STYLES[cases]


def trace_walls(walls: Mask, squeezes: list[Floats], random: np.random.Generator) -> tuple[Floats, ...]:
    """Smooth outlines that keep every cell's centre on its own side."""
    space = block_counts(~walls)
    field = 0.5 - space / 18 - block_counts(space) / 162
    field += _ROUGHNESS * value_noise(walls.shape, (1.9, 1.6), random)
    # Blur and roughness would choke cracks and tight places, so there the outline keeps to the cells' edges.
    fits = space == 9
    tight = fits & (block_counts(block_counts(fits) == 9) == 0)
    cracks = ~walls & ((block_counts(fits) == 0) | (block_counts(block_counts(tight)) > 0))
    for mouths in squeezes:
        paint(cracks, np.linspace(mouths[0], mouths[1], 30), np.full(30, 0.9), True, 0)
    field[cracks] = np.minimum(field[cracks], -_CRACK_DEPTH)
    np.minimum(field, _CRACK_DEPTH, out=field, where=block_counts(cracks) > 0)
    return trace(np.where(walls, np.maximum(field, _LEAST_DEPTH), np.minimum(field, -_LEAST_DEPTH)))


def trace(field: Floats) -> tuple[Floats, ...]:
    """Closed (n, 2) loops where a field is 0; it must be positive, for rock, all round its edge.

    The last point repeats the first. As drawn with row 0 at the top, rock is on the right of each step.
    """
    lines = contourpy.contour_generator(z=field, name="serial", line_type="ChunkCombinedOffset").lines(0.0)
    (points,), (offsets,) = cast(tuple[list[Floats | None], list[NDArray[np.uint32]]], lines)
    if points is None:
        return ()
    # One round of Chaikin's corner cutting, on all the loops at once.
    points = points[:, ::-1]
    step = np.diff(points, axis=0) / 4
    smooth = np.empty((2 * len(points), 2))
    smooth[:-2:2], smooth[1:-2:2] = points[:-1] + step, points[1:] - step
    smooth[2 * offsets[1:] - 2] = smooth[2 * offsets[:-1]]
    return tuple(smooth[2 * first : 2 * after - 1] for first, after in itertools.pairwise(offsets.tolist()))


# Cells behind the level, how far it scrolls for each cell the camera moves, and the width of its pillars.
_LAYERS = ((6.0, 0.8, 8.0), (16.0, 0.6, 6.5), (36.0, 0.4, 5.0))


@dataclass(frozen=True, eq=False)
class Layer:
    """A backdrop the size of the level. A 3D camera needs `depth`; a flat one needs `scroll`."""

    depth: float
    scroll: float
    rock: Mask
    outlines: tuple[Floats, ...]


def make_layers(shape: tuple[int, ...], random: np.random.Generator) -> tuple[Layer, ...]:
    """Nearest first."""
    layers = []
    for depth, scroll, width in _LAYERS:
        field = value_noise(shape, (1.5 * width, width), random) - 0.08
        # Tall, thin noise hangs like dripstone.
        field += 0.45 * value_noise(shape, (1.3 * width, 1.7), random)
        field[[0, -1]] = field[:, [0, -1]] = 1.0
        layers.append(Layer(depth, scroll, field > 0, trace(field)))
    return tuple(layers)
