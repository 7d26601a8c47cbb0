"""A picture on a mesh, finer than its vertices."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from balloon_app.mesh.geometry import Floats, Indices

Pixels = NDArray[np.uint8]
_ATLAS_SIDE = 1536  # texels, about
_CELL_RANGE = (6, 96)  # texels along the square that two faces share
_SAMPLES_AT_ONCE = 250_000


@dataclass(frozen=True, eq=False)
class SkinTexture:
    """It goes with the faces, so the vertices may be moved, turned or scaled."""

    pixels: Pixels  # (rows, columns, 3) sRGB
    uv: NDArray[np.float32]  # (f, 3, 2) for each face's corners, 0..1 from the top left


def baked_texture(face_count: int, colours_at: Callable[[Indices, Floats], Pixels]) -> SkinTexture:
    """Give each face a triangle of its own in one picture, and fill those in.

    `colours_at` is given some faces and (k, 3) barycentric weights, and returns (faces, k, 3) colours.
    The weights reach a little outside a face, so that filtering finds the right colour there.
    """
    across = math.ceil(math.sqrt(face_count / 2))
    side = int(np.clip(_ATLAS_SIDE // across, *_CELL_RANGE))
    rows, columns = np.nonzero(np.add.outer(np.arange(side), np.arange(side)) < side - 1)
    leg = side - 4
    weights = np.column_stack([leg + 1 - columns - rows, columns - 0.5, rows - 0.5]) / leg
    pixels = np.zeros((across * side, across * side, 3), np.uint8)
    every = np.arange(face_count)
    # The second face of a square is the first one turned half round.
    ways = np.where(every % 2, -1, 1)[:, None]
    tops, lefts = (side * cells[:, None] + (side - 1) * (ways < 0) for cells in np.divmod(every // 2, across))
    for faces in np.array_split(every, math.ceil(face_count * len(rows) / _SAMPLES_AT_ONCE)):
        way = ways[faces]
        pixels[tops[faces] + way * rows, lefts[faces] + way * columns] = colours_at(faces, weights)
    steps = np.array([(0, 0), (leg, 0), (0, leg)]) + 0.5
    uv = (np.stack([lefts, tops], axis=2) + 0.5 + ways[:, None] * steps) / len(pixels)
    return SkinTexture(pixels, uv.astype(np.float32))
