"""Brushes that dig and wear away rock. They only ever remove it, so they cannot close a passage."""

import math

import numpy as np
from scipy import ndimage

from balloon_app.base.jit import kernel
from balloon_app.cave.cells import BORDER, Floats, Mask, Point, block_counts

TUNNEL_RADIUS = 2.3  # cells; the least that leaves a free 3×3 block round each cell that a curve crosses
SMALLEST_ROCK = 14  # cells; smaller islands look like litter
_INSET = BORDER + 2  # cells from the grid's edge to a tunnel's middle
_STEP = 0.4  # cells between dabs of the brush


@kernel
def paint(mask: Mask, points: Floats, radii: Floats, value: bool, margin: int) -> None:
    """Set the cells within each radius of each point, except those within `margin` of the edge."""
    rows, columns = mask.shape
    for index in range(len(points)):
        y, x, radius = points[index, 0], points[index, 1], radii[index]
        for row in range(max(int(y - radius), margin), min(int(y + radius) + 1, rows - margin)):
            for column in range(max(int(x - radius), margin), min(int(x + radius) + 1, columns - margin)):
                if (row - y) ** 2 + (column - x) ** 2 <= radius * radius:
                    mask[row, column] = value


def paint_blob(walls: Mask, centre: Point, radius: float, rock: bool, random: np.random.Generator) -> None:
    """A lumpy chamber or boulder, wider than tall, that covers a disc of this radius."""
    points = centre + random.uniform(-1, 1, (6, 2)) * (0.35 * radius, 0.9 * radius)
    radii = radius * random.uniform(0.6, 0.9, 6)
    points[0], radii[0] = centre, radius
    paint(walls, points, radii, rock, BORDER)


def _swell(along: Floats, random: np.random.Generator) -> Floats:
    """A smooth random wave in 0..1, over distances along a curve."""
    slow, quick = random.uniform(0, math.tau, 2)
    return 0.5 + 0.32 * np.sin(along / 4.3 + slow) + 0.18 * np.sin(along / 1.5 + quick)


def dig_tunnel(walls: Mask, start: Point, end: Point, random: np.random.Generator) -> Floats:
    """Dig a winding tunnel of changing width, and return its middle line."""
    span = np.subtract(end, start, dtype=np.float64)
    length = max(math.hypot(*span), 1.0)
    part = np.linspace(0, 1, int(2 * length / _STEP) + 2)  # winding at most doubles the length
    along = part * length
    bends = np.sin(along * random.uniform(0.2, 0.32) + random.uniform(0, math.tau))
    sway = min(0.22 * length, 4.0) * np.sin(np.pi * part) * bends
    points = start + part[:, None] * span + sway[:, None] * (-span[1] / length, span[0] / length)
    points = np.clip(points, _INSET, np.subtract(walls.shape, _INSET + 1))
    paint(walls, points, TUNNEL_RADIUS + 0.6 * _swell(along, random), False, BORDER)
    return points


def crumble(walls: Mask) -> None:
    """Wear away spurs, slivers and small islands."""
    inner = np.s_[BORDER:-BORDER, BORDER:-BORDER]
    walls[inner] &= block_counts(walls)[inner] > 3
    labels, _ = ndimage.label(walls)
    walls &= (np.bincount(labels.ravel()) >= SMALLEST_ROCK)[labels]
