"""Which cells a model encloses, judged without trusting its faces' winding or its being closed.

A wall's back is the side that sees less sky. A cell is inside if it is sealed off, or if most rays reach it
through the back of a wall. That caps a hole of any size, and leaves the hollow of a closed cup open.
"""

import itertools

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from balloon_app.base.jit import kernel
from balloon_app.making.shaping.field import Mask

_SEALED, _WALL = -1, -2  # in place of a count of sky directions
_CAP_BLUR = 1.5  # cells


def sealed_off(walls: Mask) -> Mask:
    """The free cells that cannot be reached from the grid's corner."""
    rooms = ndimage.label(~walls)[0]
    return np.asarray((rooms != rooms[0, 0, 0]) & ~walls)


def enclosed(walls: Mask, backed: Mask) -> Mask:
    """`backed` marks walls known to be one side of a closed part. The outermost cells must be free."""
    _, rows, columns = walls.shape
    directions = [step for step in itertools.product((-1, 0, 1), repeat=3) if any(step)]
    strides = np.array(directions) @ (rows * columns, columns, 1)
    border = np.pad(np.zeros(np.subtract(walls.shape, 2), np.bool_), 1, constant_values=True).ravel()
    sealed = sealed_off(walls)
    sky, votes = np.zeros((2, *walls.shape), np.int8)
    seen, behind = np.zeros((2, walls.size), np.int8)
    for stride in strides:
        _count_sky(walls.ravel(), border, stride, seen, sky.ravel())
    sky[walls] = _WALL
    sky[sealed | ndimage.maximum_filter(backed, 2) & walls] = _SEALED
    for stride in strides:
        _count_backs(sky.ravel(), border, stride, seen, behind, votes.ravel())
    leaning = np.where(walls | sealed, 0, votes - np.float32(len(strides) / 2))
    if leaning.max() <= 0:
        return sealed
    return np.asarray(sealed | ((leaning > -4) & (ndimage.gaussian_filter(leaning, _CAP_BLUR) > 0) & ~walls))


@kernel
def _count_sky(walls: Mask, border: Mask, stride: int, seen: NDArray[np.int8], sky: NDArray[np.int8]) -> None:
    for step in range(len(walls)):
        cell = step if stride > 0 else len(walls) - 1 - step
        seen[cell] = 1 if border[cell] else 0 if walls[cell] else seen[cell - stride]
        sky[cell] += seen[cell]


@kernel
def _count_backs(
    sky: NDArray[np.int8],
    border: Mask,
    stride: int,
    last_sky: NDArray[np.int8],
    behind: NDArray[np.int8],
    votes: NDArray[np.int8],
) -> None:
    for step in range(len(sky)):
        cell = step if stride > 0 else len(sky) - 1 - step
        last_sky[cell] = sky[cell]
        if border[cell]:
            behind[cell] = 0
            continue
        before = cell - stride
        behind[cell] = behind[before]
        if sky[cell] == _WALL:
            last_sky[cell] = last_sky[before]
        elif sky[before] < 0 and sky[cell] != last_sky[before]:
            behind[cell] = sky[cell] < last_sky[before]
        votes[cell] += behind[cell]
