"""Finds the balloons of a crowd that nearer ones hide altogether. In a heap that is many of them."""

import math

import numpy as np

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record
from balloon_app.base.simd.access import read
from balloon_app.base.simd.vectors import dot
from balloon_app.draw.records import CROWD, Lens, Records
from balloon_app.draw.topology import Floats

GRID = (108, 192)  # points across the picture at which it is asked what is nearest
LEAST_POINTS = 2.0  # of radius. A smaller balloon might show between the points.


@lean_kernel
def mark_hidden(rows: Records, lens: Lens, nearest: Floats) -> None:
    """A balloon hides what is behind the largest ball inside it. `nearest` is an array of GRID to work in."""
    for y in range(GRID[0]):
        for x in range(GRID[1]):
            nearest[y, x] = math.inf
    for index in range(len(rows)):
        row = rows[index]
        middle_x, middle_y, depth, wide, high = _on_grid(row, lens, row.core)
        if row.layer != CROWD or not (depth > 2 * row.extent and row.core > 0):
            continue
        for y in range(max(math.ceil(middle_y - high), 0), min(int(middle_y + high) + 1, GRID[0])):
            first, end = _chord(middle_x, wide, (y - middle_y) / high)
            for x in range(first, end):
                nearest[y, x] = min(nearest[y, x], np.float32(depth))
    for index in range(len(rows)):
        row = rows[index]
        middle_x, middle_y, depth, wide, high = _on_grid(row, lens, row.extent)
        row.hidden = row.layer == CROWD and depth > 2 * row.extent and min(wide, high) > LEAST_POINTS
        y = max(math.ceil(middle_y - high), 0) if row.hidden else GRID[0]
        while row.hidden and y < min(middle_y + high, GRID[0]):
            first, end = _chord(middle_x, wide, (y - middle_y) / high)
            for x in range(first, end):
                row.hidden &= nearest[y, x] < depth - row.core
            y += 1


@inline
def _on_grid(row: Record, lens: Lens, radius: float) -> tuple[float, float, float, float, float]:
    """Of a ball about a row's centre: where it shows, its depth in m, and half its width and height."""
    offset = read(row.center) - read(lens.eye)
    depth = -dot(offset, read(lens.axes[2]))
    across, up = GRID[1] / (2 * lens.half_width * depth), GRID[0] / (2 * lens.half_height * depth)
    x, y = dot(offset, read(lens.axes[0])) * across, dot(offset, read(lens.axes[1])) * up
    return x + (GRID[1] - 1) / 2, y + (GRID[0] - 1) / 2, depth, radius * across, radius * up


@inline
def _chord(middle: float, wide: float, height: float) -> tuple[np.uint64, np.uint64]:
    """The range of columns inside an ellipse, at this share of its half height above its middle.

    It is unsigned, so that loops over it vectorise.
    """
    half = wide * math.sqrt(max(1 - height * height, 0.0))
    return np.uint64(max(math.ceil(middle - half), 0)), np.uint64(min(max(middle + half + 1, 0), GRID[1]))
