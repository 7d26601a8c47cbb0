"""Finds the balloons of a crowd that nearer ones all but hide. In a heap, that is half of them."""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.simd.access import read
from balloon_app.base.simd.vectors import dot
from balloon_app.draw.records import OPAQUE, Lens, Records
from balloon_app.draw.topology import Floats

GRID = (72, 128)  # points across the picture at which it is asked what is nearest
BURIED_ABOVE = 0.85  # the share of a balloon's points at which another is nearer


@lean_kernel
def mark_buried(rows: Records, meshes: Records, lens: Lens, nearest: Floats) -> None:
    """Round balloons are taken for balls. `nearest` is an array of GRID, all infinite, to work in."""
    for counting in (False, True):  # First lay them all on the grid, and then count what lies over each.
        for index in range(len(rows)):
            row = rows[index]
            row.buried, offset = False, read(row.center) - read(lens.eye)
            depth = np.float32(-dot(offset, read(lens.axes[2])))
            solid_ball = row.crowded and row.layer == OPAQUE and meshes[row.mesh].round
            if not (solid_ball and depth > 2 * row.radius > 0):
                continue
            across, up = GRID[1] / (2 * lens.half_width * depth), GRID[0] / (2 * lens.half_height * depth)
            middle_x = dot(offset, read(lens.axes[0])) * across + (GRID[1] - 1) / 2
            middle_y = dot(offset, read(lens.axes[1])) * up + (GRID[0] - 1) / 2
            points, covered, high = 0, 0, row.radius * up
            for y in range(max(math.ceil(middle_y - high), 0), min(math.ceil(middle_y + high), GRID[0])):
                first, end = _chord(middle_x, row.radius * across, (y - middle_y) / high)
                for x in range(first, end):
                    points, covered = points + 1, covered + (nearest[y, x] < depth)
                    nearest[y, x] = min(nearest[y, x], depth)
            row.buried = counting and covered > BURIED_ABOVE * points


@inline
def _chord(middle: float, wide: float, height: float) -> tuple[int, int]:
    """The range of columns inside an ellipse, at this share of its half height above its middle."""
    half = wide * math.sqrt(max(1 - height * height, 0.0))
    return max(math.ceil(middle - half), 0), min(math.ceil(middle + half), GRID[1])
