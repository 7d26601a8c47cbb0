"""Stage 4: the longest way between two corners, with a tunnel dug at each end."""

import itertools

import numpy as np
from scipy import ndimage

from balloon_app.cave.carve.digging import crumble, dig_tunnel, paint, paint_blob
from balloon_app.cave.cells import BORDER, Cell, Floats, Mask, block_counts, body_fits
from balloon_app.cave.search import distances, find_path, walking_cost

# Radius in cells of the brush that clears the route, for difficulty 0 and 1.
_ROUTE_RADIUS = (3.0, 2.5)
_CORNER_INSET = BORDER + 5  # cells from the grid's edges to the start and the finish
_END_RADIUS = 4.3  # cells, of the chambers there
_SMOOTHING = np.array([1, 2, 3, 2, 1]) / 9


def longest_crossing(walls: Mask) -> list[tuple[Cell, Cell]]:
    """The two corners farthest apart on foot, the lower first: each as (corner, the cave's nearest cell)."""
    labels, _ = ndimage.label(body_fits(walls))
    cave = labels == np.bincount(labels.ravel())[1:].argmax() + 1
    rows, columns = np.nonzero(cave)
    sides = [(side - 1 - _CORNER_INSET, _CORNER_INSET) for side in walls.shape]
    corners = [(row, column) for row in sides[0] for column in sides[1]]
    nearest = [((rows - row) ** 2 + (columns - column) ** 2).argmin() for row, column in corners]
    doors = [(int(rows[index]), int(columns[index])) for index in nearest]
    cost = walking_cost(cave)
    walks = [distances(cost, door) for door in doors[:3]]
    digging = np.linalg.norm(np.subtract(corners, doors), axis=1)
    pair = max(
        itertools.combinations(range(4), 2),
        key=lambda p: digging[p[0]] + walks[p[0]][doors[p[1]]] + digging[p[1]],
    )
    return [(corners[index], doors[index]) for index in pair]


def dig_route(walls: Mask, difficulty: float, random: np.random.Generator) -> Floats:
    """Dig the two ends and widen the way between them. Returns it as points about a cell apart."""
    ends = longest_crossing(walls)
    if ends[0][0][0] == ends[1][0][0] and random.random() < 0.5:
        ends.reverse()
    for corner, door in ends:
        dig_tunnel(walls, door, corner, random)
        paint_blob(walls, corner, _END_RADIUS, False, random)
    radius = np.interp(difficulty, (0, 1), _ROUTE_RADIUS)
    # Widening can break into a neighbouring passage, so look for the way again afterwards.
    for _ in range(2):
        route = _middle_way(walls, ends[0][0], ends[1][0])
        paint(walls, route, np.full(len(route), radius), False, BORDER)
    crumble(walls)
    return route


def _middle_way(walls: Mask, start: Cell, finish: Cell) -> Floats:
    """A smooth line from start to finish that keeps off the walls where it can."""
    inside = body_fits(walls)
    cost = walking_cost(inside)
    for penalty in (1.2, 0.6, 0.3):
        counts = block_counts(inside)
        cost += penalty / 3 * (9 - counts)
        inside = counts == 9
    cells = find_path(cost, start, finish)
    padded = np.pad(cells.astype(np.float64), ((2, 2), (0, 0)), "reflect", reflect_type="odd")
    route = np.column_stack([np.convolve(axis, _SMOOTHING, "valid") for axis in padded.T])
    route[[0, -1]] = start, finish
    return np.ascontiguousarray(np.clip(route, BORDER + 2, np.subtract(walls.shape, BORDER + 3)))
