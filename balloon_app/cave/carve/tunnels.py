"""Stage 3: measure the gap between every pair of rooms, and choose which gaps to dig through."""

import itertools
from enum import StrEnum

import numpy as np

from balloon_app.base.jit import kernel
from balloon_app.cave.carve.digging import dig_tunnel
from balloon_app.cave.cells import Floats, Integers, Mask, block_counts

SALESMAN_LIMIT = 11  # rooms; the exact route takes twice as long for each room more


class Joining(StrEnum):
    KRUSKAL = "kruskal"  # least digging: a tree with many side branches
    SALESMAN = "salesman"  # one chain through every room; Kruskal stands in from SALESMAN_LIMIT rooms up


def join_rooms(
    walls: Mask, rooms: Integers, count: int, joining: Joining, random: np.random.Generator
) -> tuple[Joining, list[Floats]]:
    """Dig until all the rooms are one. Returns the method used and each tunnel's middle line."""
    gaps, doors = room_graph(rooms, count)
    if count >= SALESMAN_LIMIT:
        joining = Joining.KRUSKAL
    pairs = kruskal(gaps) if joining is Joining.KRUSKAL else salesman(gaps)
    tunnels = [dig_tunnel(walls, tuple(doors[a, b]), tuple(doors[b, a]), random) for a, b in pairs]
    return joining, tunnels


def room_graph(rooms: Integers, count: int) -> tuple[Floats, Integers]:
    """gaps[a, b]: the shortest line between two rooms, numbered from 0. doors[a, b]: its end in room a."""
    rim = (rooms > 0) & (block_counts(rooms > 0) < 9)
    order = np.argsort(rooms[rim], kind="stable")
    cells = np.ascontiguousarray(np.argwhere(rim)[order], np.int64)
    first = np.searchsorted(rooms[rim][order], np.arange(1, count + 2))
    ends = np.zeros((count, count), np.int64)
    _closest_cells(
        cells, first, np.minimum.reduceat(cells, first[:-1]), np.maximum.reduceat(cells, first[:-1]), ends
    )
    doors = cells[ends]
    return np.linalg.norm(doors - doors.transpose(1, 0, 2), axis=2), doors


@kernel
def _closest_cells(cells: Integers, first: Integers, low: Integers, high: Integers, ends: Integers) -> None:
    for a in range(len(low)):
        for b in range(len(low)):
            # Once for each pair, with b the smaller room: its bounding box then rules out most of a.
            if (first[a + 1] - first[a], a) <= (first[b + 1] - first[b], b):
                continue
            best = 1 << 60
            for stride in (16, 1):  # a rough look first, for a bound
                for i in range(first[a], first[a + 1], stride):
                    row, column = cells[i, 0], cells[i, 1]
                    down = max(low[b, 0] - row, row - high[b, 0], 0)
                    across = max(low[b, 1] - column, column - high[b, 1], 0)
                    if down * down + across * across >= best:
                        continue
                    for j in range(first[b], first[b + 1], stride):
                        squared = (cells[j, 0] - row) ** 2 + (cells[j, 1] - column) ** 2
                        if squared < best:
                            best, ends[a, b], ends[b, a] = squared, i, j


def kruskal(gaps: Floats) -> list[tuple[int, int]]:
    """The pairs of a minimum spanning tree, the narrowest gap first."""
    from scipy.sparse.csgraph import minimum_spanning_tree  # Late: slow to import, and many caves do without.

    pairs = np.argwhere(minimum_spanning_tree(np.triu(gaps)).toarray()).tolist()
    return sorted(((a, b) for a, b in pairs), key=gaps.item)


def salesman(gaps: Floats) -> list[tuple[int, int]]:
    """The pairs along the shortest path through every room, which need not return."""
    lengths = np.full((1 << len(gaps), len(gaps)), np.inf)
    _held_karp(gaps, lengths)
    visited = len(lengths) - 1
    order = [int(lengths[visited].argmin())]
    while visited := visited ^ 1 << order[-1]:
        order.append(int((lengths[visited] + gaps[:, order[-1]]).argmin()))
    return list(itertools.pairwise(order))


@kernel
def _held_karp(gaps: Floats, lengths: Floats) -> None:
    """lengths[visited, last]: the shortest path through the rooms in a bit set that ends at `last`."""
    for visited in range(1, len(lengths)):
        for last in range(len(gaps)):
            if visited >> last & 1:
                before = visited ^ 1 << last
                best = np.inf if before else 0.0
                for previous in range(len(gaps)):
                    best = min(best, lengths[before, previous] + gaps[previous, last])
                lengths[visited, last] = best
