"""Dijkstra and A* on the grid."""

import heapq
import math

import numpy as np

from balloon_app.base.jit import kernel
from balloon_app.cave.cells import Cell, Floats, Integers, Mask

_DIAGONAL = math.sqrt(2)
# A heap of plain integers is quickest: the estimate in fixed point, then the cell in the low bits.
_CELL_BITS = 20
_STEPS_PER_CELL = 2.0**20


def walking_cost(passable: Mask) -> Floats:
    """The cost of entering each cell, for the searches below. The grid's edge must not be passable."""
    return np.where(passable, 1.0, np.inf)


def distances(
    cost: Floats, sources: Cell | Integers, limit: float = math.inf, known: Floats | None = None
) -> Floats:
    """Dijkstra: the walk from the nearest source to each cell, up to `limit`. Lowers `known` in place."""
    far = np.full(cost.shape, np.inf) if known is None else known
    cells = np.reshape(sources, (-1, 2))
    columns = cost.shape[1]
    starts = np.sort(cells[:, 0].astype(np.int64) * columns + cells[:, 1])
    _search(cost.ravel(), columns, starts, -1, float(limit), far.ravel(), np.empty(cost.size, np.int64))
    return far


def find_path(cost: Floats, start: Cell, goal: Cell) -> Integers:
    """A*: the (n, 2) cells of the cheapest walk, or no cells if there is none."""
    columns = cost.shape[1]
    first, last = start[0] * columns + start[1], goal[0] * columns + goal[1]
    far, came_from = np.full(cost.size, np.inf), np.empty(cost.size, np.int64)
    _search(cost.ravel(), columns, np.array([first], np.int64), int(last), math.inf, far, came_from)
    steps = [last] if far[last] < math.inf else []
    while steps and steps[-1] != first:
        steps.append(came_from.item(steps[-1]))
    return np.column_stack(np.divmod(np.array(steps[::-1], np.int64), columns))


@kernel
def _search(
    cost: Floats, columns: int, starts: Integers, goal: int, limit: float, far: Floats, came_from: Integers
) -> None:
    """Search a flattened grid in eight directions, cutting no corners. A goal of -1 means every cell."""
    frontier = list(starts)  # in rising order, so already a heap
    done = np.zeros(len(cost), np.bool_)
    for start in starts:
        far[start] = 0.0
    while frontier:
        cell = heapq.heappop(frontier) & (1 << _CELL_BITS) - 1
        if cell == goal:
            return
        if done[cell]:
            continue
        done[cell], walked = True, far[cell]
        for down in range(-1, 2):
            for across in range(-1, 2):
                neighbour = cell + down * columns + across
                if done[neighbour] or cost[neighbour] == np.inf:
                    continue
                length = 1.0
                if down and across:
                    if cost[cell + across] == np.inf or cost[cell + down * columns] == np.inf:
                        continue
                    length = _DIAGONAL
                total = walked + length * cost[neighbour]
                if total < far[neighbour] and total <= limit:
                    far[neighbour], came_from[neighbour] = total, cell
                    left = 0.0
                    if goal >= 0:
                        tall = abs(neighbour // columns - goal // columns)
                        wide = abs(neighbour % columns - goal % columns)
                        left = max(tall, wide) + (_DIAGONAL - 1) * min(tall, wide)
                    heapq.heappush(frontier, int((total + left) * _STEPS_PER_CELL) << _CELL_BITS | neighbour)
