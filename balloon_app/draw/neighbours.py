"""Finds the balloons that shade and tint each balloon. shaders/balloon/neighbours.glsl does the shading.

The table names each one's nearest by their rows, so the shaders see them where they are now, and a list
holds until something has moved a good way. All the others within reach are summed into one soft lobe.
"""

import math

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import read, write
from balloon_app.base.simd.vectors import dot, vec3, xyz
from balloon_app.draw.records import NEIGHBOUR_REACH, NEIGHBOURS, Records
from balloon_app.draw.topology import Floats, Indices

LEEWAY = 0.1  # radii that a balloon may move or swell by, in play, before its neighbours are sought again
TURNS = 4  # In play, with many balloons, each may seek them in one frame of this many.
MANY = 64
_GRID = 16  # cells along each axis, after which the grid wraps round


class Neighbours:
    """For the first `count` rows, which are balloons."""

    def __init__(self, count: int) -> None:
        self.sought = 0  # how many balloons' neighbours were, in the last update
        self._turn = -1
        self._noted = np.zeros((count, 8), np.float32)  # each one's `presence`, when it last counted as moved
        self._stale = np.zeros(count, bool)
        self._balls = np.zeros((count, 8), np.float32)
        self._firsts, self._nexts = np.zeros(_GRID**3, np.int32), np.zeros(count, np.int32)
        self._nearest = np.zeros((2, NEIGHBOURS))

    def update(self, table: Records, live: bool) -> None:
        """A picture that is not `live` owes nothing to the frames before it."""
        if len(self._balls) > 1:
            afresh, self._turn = self._turn < 0 or not live, (self._turn + 1) % TURNS
            turn = -1 if afresh or len(self._balls) <= MANY else self._turn
            work = self._balls, self._firsts, self._nexts, self._nearest
            self.sought = _update(table, afresh, turn, self._noted, self._stale, *work)


@lean_kernel
def _update(
    table: Records,
    afresh: bool,
    turn: int,
    noted: Floats,
    stale: NDArray[np.bool_],
    balls: Floats,
    firsts: Indices,
    nexts: Indices,
    nearest: NDArray[np.float64],
) -> int:
    """Only the rows of this `turn` are looked at, or all if it is -1. Returns how many were searched for."""
    widest, wanted = 1e-9, False
    for row in range(len(balls)):
        for column in range(8):
            balls[row, column] = table[row].presence[column // 4, column % 4]
        widest = max(widest, balls[row, 3])
        wanted |= afresh or stale[row] or _has_changed(balls[row], noted[row])
    if not wanted:
        return 0
    cell = 2 * NEIGHBOUR_REACH * widest
    for place in range(len(firsts)):
        firsts[place] = -1
    for row in range(len(balls)):  # Each cell is a linked list.
        place = _cell_of(balls[row], cell, 0, 0, 0)
        nexts[row], firsts[place] = firsts[place], row
    sought = 0
    for row in range(max(turn, 0), len(balls), 1 if turn < 0 else TURNS):
        if afresh or _has_changed(balls[row], noted[row]):
            for column in range(8):
                noted[row, column] = balls[row, column]
            for slot in range(int(table[row].crowding[1, 3])):  # It may have left these far behind.
                stale[int(table[row].neighbours[slot // 4, slot % 4])] = True
            _seek(row, table[row], balls, cell, firsts, nexts, nearest, stale, not afresh)
            stale[row], sought = False, sought + 1
    for row in range(max(turn, 0), len(balls), 1 if turn < 0 else TURNS):
        if stale[row] and not afresh:
            _seek(row, table[row], balls, cell, firsts, nexts, nearest, stale, False)
            sought += 1
        stale[row] = False
    return sought


@inline
def _has_changed(ball: Floats, noted: Floats) -> bool:
    way, dyed = read(ball) - read(noted), read(ball[4:]) - read(noted[4:])
    return bool(dot(way, way) + (ball[3] - noted[3]) ** 2 > (LEEWAY * ball[3]) ** 2 or dot(dyed, dyed) > 0)


@inline
def _cell_of(ball: Floats, cell: float, right: int, up: int, forward: int) -> int:
    """The number of the cell that lies this many from the ball's own."""
    x, y, z = xyz(read(ball) / cell)
    column, level, slab = math.floor(x) + right, math.floor(y) + up, math.floor(z) + forward
    return (column % _GRID * _GRID + level % _GRID) * _GRID + slab % _GRID


@stage
def _seek(
    row: int,
    entry: Record,
    balls: Floats,
    cell: float,
    firsts: Indices,
    nexts: Indices,
    nearest: NDArray[np.float64],
    stale: NDArray[np.bool_],
    disturbs: bool,
) -> None:
    """Write a row's `neighbours` and `crowding`. If it `disturbs` those within reach, mark them as stale."""
    ball, gaps, rows, found = balls[row], nearest[0], nearest[1], 0
    for column in range(4):
        entry.crowding[0, column] = entry.crowding[1, column] = 0.0
    for around in range(27):
        other = firsts[_cell_of(ball, cell, around // 9 - 1, around // 3 % 3 - 1, around % 3 - 1)]
        while other >= 0:
            way, radius = read(balls[other]) - read(ball), balls[other, 3]
            if 0 < dot(way, way) < (NEIGHBOUR_REACH * (ball[3] + radius)) ** 2 and radius > 0:
                stale[other] |= disturbs
                # In its own radii, so that a small one that touches counts before a large one that is near.
                gap, left_out = (math.sqrt(dot(way, way)) - ball[3]) / radius, other
                if found < NEIGHBOURS or gap < gaps[found - 1]:
                    left_out = int(rows[found - 1]) if found == NEIGHBOURS else -1
                    found = min(found + 1, NEIGHBOURS)
                    slot = found - 1
                    while slot and gap < gaps[slot - 1]:
                        gaps[slot], rows[slot], slot = gaps[slot - 1], rows[slot - 1], slot - 1
                    gaps[slot], rows[slot] = gap, other
                if left_out >= 0:
                    _add_to_lobe(ball, balls[left_out], entry.crowding)
            other = nexts[other]
    for slot in range(found):
        entry.neighbours[slot // 4, slot % 4] = rows[slot]
    write(entry.crowding[1], read(entry.crowding[1]) / (entry.crowding[0, 3] + 1e-9))
    entry.crowding[1, 3] = found


@inline
def _add_to_lobe(ball: Floats, other: Floats, lobe: Floats) -> None:
    """Its weight is the square of the sine of its angular radius, which fades to nothing out of reach."""
    way = read(other) - read(ball)
    squared = dot(way, way)
    fade = 1 - squared / (NEIGHBOUR_REACH * (ball[3] + other[3])) ** 2
    weight = min(other[3] * other[3] / squared, 1.0) * fade * other[7]
    write(lobe[0], read(lobe[0]) + way * (weight / math.sqrt(squared)))
    write(lobe[1], read(lobe[1]) + vec3(other[4], other[5], other[6]) * weight)
    lobe[0, 3] += weight
