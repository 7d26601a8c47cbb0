"""The 3×3 patterns of a sample, and which of them may overlap."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from balloon_app.base.errors import UserError

MAX_PATTERNS = 4096  # a painted cave has 50 to 300; only noise comes near this

# The part of a pattern that its neighbour to the right, below, to the left and above also covers.
_OVERLAPS = (np.s_[:, :, 1:], np.s_[:, 1:, :], np.s_[:, :, :2], np.s_[:, :2, :])


@dataclass(frozen=True)
class Patterns:
    """A set of patterns is a row of 64-bit words, one bit for each pattern."""

    windows: NDArray[np.integer]  # (patterns, 3, 3)
    weights: NDArray[np.float64]  # (patterns,) how often each occurs
    # (16 × words, 16, 4 × words): for each value of each four bits of a set, the sets it allows on four sides
    allowed: NDArray[np.uint64]


def find_patterns(sample: NDArray[np.integer], symmetry: int) -> Patterns:
    """Count the windows of a wrapping sample, in the first `symmetry` of its mirror images and turns."""
    values, indices = np.unique(sample, return_inverse=True)
    wrapped = np.pad(indices.reshape(sample.shape), ((0, 2), (0, 2)), mode="wrap")
    turns = [np.rot90(wrapped, turn) for turn in range(4)]
    views = [view for turned in turns for view in (turned, turned[:, ::-1])][:symmetry]
    every = np.concatenate([sliding_window_view(view, (3, 3)).reshape(-1, 3, 3) for view in views])
    numbers = _number(every)
    count = int(numbers.max()) + 1
    if count > MAX_PATTERNS:
        raise UserError(
            f"the sample has {count} different 3×3 patterns and the limit is {MAX_PATTERNS}: "
            "paint solid shapes, without speckles or dithering"
        )
    windows = np.empty((count, 3, 3), every.dtype)
    windows[numbers] = every

    return Patterns(values[windows], np.bincount(numbers).astype(np.float64), _allowed(windows))


def _allowed(windows: NDArray[np.intp]) -> NDArray[np.uint64]:
    count, words = len(windows), (len(windows) + 63) // 64
    strips = _number(np.concatenate([windows[part].reshape(count, 6) for part in _OVERLAPS])).reshape(
        4, count
    )
    word, bit = np.divmod(np.arange(count), 64)
    bits = np.uint64(1) << bit.astype(np.uint64)
    single = np.zeros((64 * words, 4, words), np.uint64)
    for side in range(4):
        fitting = np.zeros((strips.max() + 1, words), np.uint64)
        np.bitwise_or.at(fitting, (strips[(side + 2) % 4], word), bits)
        single[:count, side] = fitting[strips[side]]
    fours = single.reshape(16 * words, 4, 4 * words)
    allowed = np.zeros((16 * words, 16, 4 * words), np.uint64)
    for place in range(4):
        allowed[:, 1 << place : 2 << place] = allowed[:, : 1 << place] | fours[:, place, None]
    return allowed


def _number(blocks: NDArray[np.intp]) -> NDArray[np.int64]:
    """Number the different blocks from 0. Packing each into one integer is far quicker than sorting rows."""
    base = int(blocks.max()) + 1
    codes = np.zeros(len(blocks), np.int64)
    span = 1
    for column in blocks.reshape(len(blocks), -1).T:
        if span * base >= 2**63:
            codes, span = np.unique(codes, return_inverse=True)[1], len(blocks)
        codes, span = codes * base + column, span * base
    return np.unique(codes, return_inverse=True)[1]
