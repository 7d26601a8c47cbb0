"""A cloud of points as one solid with no thin parts and no narrow gaps.

Lengths here are in cells. A field holds the distance to a surface, positive outside. Every field is a union
of balls, which is exact outside the balls and so places the surface much more finely than the grid.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from balloon_app.making.shaping.cloud import Cloud
from balloon_app.making.shaping.field import Field, Mask, add_balls, places_of, probe
from balloon_app.making.shaping.inside import enclosed, sealed_off
from balloon_app.mesh.geometry import Floats

_WALL = 1.15  # cells from a point; no ray between neighbouring cells slips through such a wall
_LAYER = 1.3  # cells; balls centred in a layer this deep cover a surface smoothly
_NEAR_RIDGE = 0.6  # the slope within a cell of a ridge
_RIDGE_SLOPE = 0.3  # the sine of the half angle of the bluntest wedge that counts as thin
_BLUR = 0.8  # cells
_ROUNDS = 4


@dataclass(frozen=True)
class Solid:
    field: Field
    origin: Floats  # of cell (0, 0, 0), in the model's units
    cell: float


def solidify(cloud: Cloud, cell: float, thin: float, narrow: float, rounds: int = _ROUNDS) -> Solid:
    """Thicken parts to a radius of `thin`, and fill gaps under a radius of `narrow`, in the model's units."""
    thin, narrow = float(thin / cell), float(narrow / cell)
    wall = max(_WALL, cloud.gap / cell)
    first_narrow = max(narrow, 1.5 * wall)
    margin = math.ceil(2 * thin + first_narrow + 3)
    origin = cloud.points.min(axis=0) - margin * cell
    points = (cloud.points - origin) / cell
    shape = tuple(np.ceil(points.max(axis=0)).astype(int) + margin + 1)

    homes = np.ravel_multi_index(tuple(np.rint(points).astype(int).T), shape)
    points = points[np.unique(homes, return_index=True)[1]]
    field = np.full(shape, first_narrow + _LAYER, np.float32)
    add_balls(field, points, np.zeros(len(points)), first_narrow + _LAYER)
    backed = np.zeros(shape, np.bool_)
    backed.ravel()[homes[cloud.backed]] = True
    inside = enclosed(field < wall, backed)
    caps = places_of(inside & ndimage.maximum_filter(~inside & (field >= wall), 3))
    add_balls(field, caps, np.full(len(caps), 0.3), first_narrow + _LAYER)
    field[inside] = 0

    for done in range(rounds):
        field = _close(field, narrow if done else first_narrow, thin + _LAYER + 2)
        field, grown = _thicken(field, thin, narrow + _LAYER)
        joined = _join(field, thin, narrow + _LAYER)
        if done and not grown and not joined:
            break
    return Solid(ndimage.gaussian_filter(field, _BLUR), origin, cell)


def _close(field: Field, radius: float, depth: float) -> Field:
    """Keep as air only what a ball of this radius can touch, rolling in from outside."""
    air = field >= radius
    air[[0, -1]] = air[:, [0, -1]] = air[:, :, [0, -1]] = True
    air &= ~sealed_off(~air)
    to_air = np.where(air, -field, np.float32(depth))
    _add_balls_at(to_air, air & (field < radius + _LAYER - 0.01), field, depth)
    return -to_air


def _thicken(field: Field, radius: float, reach: float) -> tuple[Field, bool]:
    """Round the edges, and put a ball on the middle of every thin part. Says if any was far too thin."""
    core = field <= -radius
    result = np.where(core, field, np.float32(reach))
    _add_balls_at(result, core & (field > -radius - _LAYER), -field, reach)
    smooth = ndimage.gaussian_filter(field, _BLUR)
    ridges = places_of(
        (field < 1) & ~core & (sum(along**2 for along in np.gradient(smooth)) < _NEAR_RIDGE**2)
    )
    for _ in range(3):
        ridges -= probe(smooth, ridges)[1]
    ridges = ridges[np.linalg.norm(probe(smooth, ridges)[1], axis=1) < _RIDGE_SLOPE]
    add_balls(result, ridges, np.full(len(ridges), radius), reach)
    return result, bool((probe(field, ridges)[0] > -0.5 * radius).any())


def _join(field: Field, radius: float, reach: float) -> bool:
    """Tie separate pieces together with the shortest rods. Says whether there were any."""
    pieces, count = ndimage.label(field < 0)
    if count < 2:
        return False
    cells = np.argwhere((field < -0.5 * radius) & (field > -0.5 * radius - _LAYER))
    owners = pieces[tuple(cells.T)]
    # Prim's algorithm: `gaps` and `anchors` lead from each loose cell to the nearest tied one.
    gaps, anchors = np.full(len(cells), np.inf), np.zeros_like(cells)
    nearest = 0
    while (loose := owners != owners[nearest]).any():
        tied = cells[~loose]
        cells, owners, gaps, anchors = cells[loose], owners[loose], gaps[loose], anchors[loose]
        distances, which = KDTree(tied).query(cells, eps=0.02)
        closer = distances < gaps
        gaps[closer], anchors[closer] = distances[closer], tied[which[closer]]
        nearest = int(np.argmin(gaps))
        rod = np.linspace(cells[nearest], anchors[nearest], 2 + int(2 * gaps[nearest]))
        add_balls(field, rod, np.full(len(rod), radius), reach)
    return True


def _add_balls_at(field: Field, where: Mask, radii: Field, reach: float) -> None:
    add_balls(field, places_of(where), radii[where].astype(float), reach)
