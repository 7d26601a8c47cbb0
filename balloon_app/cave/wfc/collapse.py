"""Stage 1: wave function collapse, the overlapping model with 3×3 patterns.

Each place holds the set of patterns that could still start there. Places are decided row by row, which
is quicker than by least entropy and draws fewer straight corridors. After each choice the neighbours'
sets are narrowed until nothing changes. If a set would become empty, a block round it is undecided again.

A 3×3 pattern knows nothing of chambers, and left alone the output is a litter of small rocks. So the
weights lean towards rock or space by a random field that has the sample's own spectrum.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.errors import checked_integer
from balloon_app.base.jit import kernel
from balloon_app.base.native import lowest_bit
from balloon_app.cave.cells import Floats, checked_seed, checked_size
from balloon_app.cave.noise import noise_like
from balloon_app.cave.wfc.patterns import find_patterns

MAX_SAMPLE_SIDE = 256  # cells
MAX_OUTPUT_SIDE = 1024  # cells

_LEAN = 90.0  # log-odds of all rock over all space, for each standard deviation of the field
_CACHE_BITS = 13  # the same few thousand sets recur all over a cave
_WORK_PER_PLACE = 20_000  # word operations before giving up; a cave needs a few hundred
_LEAST_WORK = 50_000_000  # lets a small output try hard
_STRIKE_TILE = 8  # places; contradictions in one such square widen each other's repairs

_ONE = np.uint64(1)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)

Words = NDArray[np.uint64]


def wave_function_collapse(
    sample: ArrayLike, size: tuple[int, int], seed: int = 0, symmetry: int = 2
) -> NDArray[np.integer]:
    """Return a (rows, columns) grid in which every 3×3 window occurs in `sample`, which wraps round.

    `symmetry` 1 takes the sample as it is, 2 adds its left-right mirror, and 8 every turn and mirror.
    It always ends: a sample too rigid to rearrange is repeated like wallpaper, which obeys the same rule.
    """
    cells = _checked_sample(sample)
    rows, columns = checked_size(size, 3, MAX_OUTPUT_SIDE)
    random = np.random.default_rng(checked_seed(seed))
    patterns = find_patterns(cells, checked_integer("symmetry", symmetry, 1, 8))

    count, words = len(patterns.weights), patterns.allowed.shape[2] // 4
    everything = np.full(words, 2**64 - 1, np.uint64)
    everything[-1] >>= np.uint64(64 * words - count)
    chosen = np.full((rows - 2, columns - 2), -1)
    solved = _collapse(
        chosen,
        np.tile(everything, (chosen.size, 1)),
        everything,
        patterns.weights,
        (patterns.windows != cells.min()).mean(axis=(1, 2)),
        _LEAN * noise_like(cells != cells.min(), chosen.shape, random).ravel(),
        patterns.allowed,
        np.zeros((1 << _CACHE_BITS, 5 * words), np.uint64),
        random.random(2 * chosen.size + 1009),
        max(_WORK_PER_PLACE * chosen.size, _LEAST_WORK),
    )
    row, column = np.ogrid[:rows, :columns]
    if not solved:
        down, across = random.integers(cells.shape)
        return cells[(row + down) % cells.shape[0], (column + across) % cells.shape[1]]
    # The last two rows and columns come from the far sides of the last patterns.
    top, left = np.minimum(row, rows - 3), np.minimum(column, columns - 3)
    return patterns.windows[chosen[top, left], row - top, column - left]


def _checked_sample(sample: ArrayLike) -> NDArray[np.integer]:
    cells = np.asarray(sample)
    if cells.dtype.kind not in "iub" or cells.ndim != 2:
        raise ValueError(f"sample must be a 2D array of integers, not {cells.dtype} of shape {cells.shape}")
    if not 1 <= min(cells.shape) <= max(cells.shape) <= MAX_SAMPLE_SIDE:
        raise ValueError(f"sample must have sides from 1 to {MAX_SAMPLE_SIDE}, not {cells.shape}")
    return cells


@kernel
def _choose(wave: Words, place: int, weights: Floats, rockiness: Floats, lean: float, draw: float) -> int:
    """Narrow a place to one of its patterns, by weight. `draw` is uniform in [0, 1)."""
    total, picked = 0.0, 0
    for word in range(wave.shape[1]):
        bits = wave[place, word]
        wave[place, word] = 0
        while bits:
            pattern = 64 * word + lowest_bit(np.int64(bits))
            bits &= bits - _ONE
            weight = weights[pattern] * np.exp(lean * rockiness[pattern])
            total += weight
            # Each pattern takes over with its share of the weight so far; the draw is rescaled for reuse.
            if draw * total < weight or total == weight:
                picked, draw = pattern, draw * total / weight
            else:
                draw = (draw * total - weight) / (total - weight)
    wave[place, picked // 64] = _ONE << np.uint64(picked % 64)
    return picked


@kernel
def _fill_cache(wave: Words, place: int, allowed: Words, cache: Words, slot: int) -> None:
    """Fill a cache entry: the set allowed on each of four sides, then the set itself."""
    words = wave.shape[1]
    for index in range(4 * words):
        cache[slot, index] = 0
    for word in range(words):
        bits = cache[slot, 4 * words + word] = wave[place, word]
        group = 16 * word
        while bits:
            four = bits & np.uint64(15)
            if four:
                for index in range(4 * words):
                    cache[slot, index] |= allowed[group, four, index]
            bits >>= np.uint64(4)
            group += 1


@kernel
def _collapse(
    chosen: NDArray[np.int64],
    wave: Words,
    everything: Words,
    weights: Floats,
    rockiness: Floats,
    lean: Floats,
    allowed: Words,
    cache: Words,
    draw: Floats,
    work_left: int,
) -> bool:
    """Fill `chosen` with a pattern for each place. False if the work ran out first."""
    rows, columns = chosen.shape
    places, words = wave.shape
    queue = np.zeros(places + 1, np.int64)  # a ring of the places whose change has yet to be propagated
    queued = np.zeros(places, np.int64)
    strikes = np.zeros(places, np.int64)
    head = tail = cursor = draws = 0
    while work_left > 0:
        if head == tail:
            while cursor < places and chosen[cursor // columns, cursor % columns] >= 0:
                cursor += 1
            if cursor == places:
                return True
            place = cursor
            pattern = _choose(wave, place, weights, rockiness, lean[place], draw[draws % len(draw)])
            chosen[place // columns, place % columns] = pattern
            draws += 1
        else:
            place = queue[head]
            head = head + 1 if head < places else 0
            queued[place] = 0

        digest = np.uint64(0)
        for word in range(words):
            digest = (digest ^ (digest >> np.uint64(29)) ^ wave[place, word]) * _GOLDEN
        slot = int(np.int64(digest >> np.uint64(64 - _CACHE_BITS)))
        for word in range(words):
            if cache[slot, 4 * words + word] != wave[place, word]:
                _fill_cache(wave, place, allowed, cache, slot)
                work_left -= 16 * words * words
                break
        work_left -= 16 + 4 * words

        row, column = divmod(place, columns)
        for side in range(4):
            next_row = row + (side == 1) - (side == 3)
            next_column = column + (side == 0) - (side == 2)
            if not (0 <= next_row < rows and 0 <= next_column < columns):
                continue
            neighbour = next_row * columns + next_column
            kept = lost = np.uint64(0)
            for word in range(words):
                kept |= wave[neighbour, word] & cache[slot, side * words + word]
                lost |= wave[neighbour, word] & ~cache[slot, side * words + word]
            if not lost:
                continue
            if kept:
                for word in range(words):
                    wave[neighbour, word] &= cache[slot, side * words + word]
                if not queued[neighbour]:
                    queue[tail], queued[neighbour] = neighbour, 1
                    tail = tail + 1 if tail < places else 0
                continue

            # A contradiction. Reset a block of places, and propagate into it from those round it.
            tile = row // _STRIKE_TILE * columns + column // _STRIKE_TILE
            strikes[tile] += 1
            reach = 2 + strikes[tile]
            for near_row in range(max(row - reach - 1, 0), min(row + reach + 2, rows)):
                for near_column in range(max(column - reach - 1, 0), min(column + reach + 2, columns)):
                    near = near_row * columns + near_column
                    work_left -= words
                    if abs(near_row - row) <= reach and abs(near_column - column) <= reach:
                        chosen[near_row, near_column] = -1
                        cursor = min(cursor, near)
                        for word in range(words):
                            wave[near, word] = everything[word]
                    elif not queued[near]:
                        queue[tail], queued[near] = near, 1
                        tail = tail + 1 if tail < places else 0
            break
    return False
