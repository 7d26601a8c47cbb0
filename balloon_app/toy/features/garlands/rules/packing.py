"""Where a decorator's hands put each balloon: pushed along the line, or into a gap, until it presses.

That needs only a rough shape, which is two balls for each pear. The solver then inflates the real skins
there, and decides how they flatten and where they rest.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from balloon_app.mesh.geometry import Floats, Indices, unit_rows

# In widths of the pear: the radii of its head and its tail, and how far each lies behind the head's middle.
BALL_RADII, BALL_PLACES = np.array([0.5, 0.33]), np.array([0.0, 0.46])
CENTRE, KNOT = 0.2, 0.79  # how far those lie behind it
NECK = 0.03  # widths from the knot to the line
REACH = KNOT + NECK + BALL_RADII[0]  # from the line to the far end of a balloon
# How far two balls are pressed together, in shares of their width. Necks pull the tails in harder.
SQUEEZES = np.array([[0.045, 0.08], [0.08, 0.2]])
CRUSHED = 0.09  # of the width beyond that: there is no room for the balloon
RELAXING_STEPS, HOMING = 40, 0.04  # and the share of its way home that a balloon is drawn in each
TUCK_SPAN = 1.3  # times their touching distance, within which three balloons make a gap


class Pears(NamedTuple):
    heads: Floats  # m: the middle of each one's widest part
    axes: Floats  # unit, from the knot to the top
    widths: Floats  # m

    @property
    def balls(self) -> Floats:
        """(n, 2, 3) centres."""
        return self.heads[:, None] - self.axes[:, None] * (self.widths[:, None] * BALL_PLACES)[..., None]

    def only(self, which: Indices | np.ndarray) -> "Pears":
        return Pears(*(part[which] for part in self))

    def plus(self, others: "Pears") -> "Pears":
        return Pears(*map(np.concatenate, zip(self, others, strict=True)))


def turned_to(rotation: Floats, axis: Floats) -> Floats:
    """A balloon's axes, in columns, with its top turned this way and its sides about where they were."""
    side = unit_rows(rotation[:, 0] - axis * (rotation[:, 0] @ axis))
    return np.column_stack([side, axis, np.cross(side, axis)])


def pressed_distances(first: Floats, second: Floats) -> Floats:
    """(..., 2, 2) m between the balls of pears of these widths, when they are as tight as they are tied."""
    ours, theirs = first[..., None, None] * BALL_RADII[:, None], second[..., None, None] * BALL_RADII
    return ours + theirs - SQUEEZES * 4 * ours * theirs / (ours + theirs)


def near_pairs(pears: Pears, margin: float = 1.0) -> Indices:
    """Rows of two that may touch, the lower number first. The cost follows the count, whatever the sizes."""
    from scipy.spatial import KDTree  # Late: the first screen does not need it.

    tree, order = KDTree(pears.heads), np.arange(len(pears.heads))
    found = tree.query_ball_point(pears.heads, 1.3 * margin * pears.widths)  # The larger finds the smaller.
    pairs = np.column_stack([order.repeat(list(map(len, found))), np.concatenate([order[:0], *found])])
    pairs = np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1).astype(np.int64)
    return np.column_stack(np.divmod(np.unique(pairs @ (len(order), 1)), max(len(order), 1)))


def _excesses(pears: Pears, pairs: Indices) -> tuple[Floats, Floats]:
    """For each pair, the m by which it is too tight at its worst, and the way there from first to second."""
    balls, (first, second) = pears.balls, pairs.T
    ways = (balls[second][:, None] - balls[first][:, :, None]).reshape(-1, 4, 3)
    excesses = pressed_distances(pears.widths[first], pears.widths[second]).reshape(-1, 4)
    excesses = excesses - np.sqrt(np.einsum("pbk,pbk->pb", ways, ways))
    worst = np.arange(len(pairs)), excesses.argmax(axis=1)
    return excesses[worst], unit_rows(ways[worst])


def clashes(pears: Pears, slack: float = CRUSHED) -> Indices:
    """The pairs that are too tight by more than this share of the smaller one's width."""
    pairs = near_pairs(pears)
    return pairs[_excesses(pears, pairs)[0] > slack * pears.widths[pairs].min(axis=1)]


def with_room(pears: Pears, settled: int = 0, slack: float = CRUSHED) -> np.ndarray:
    """Which of them fit, if each gives way to those before it. The first `settled` all stay."""
    fits = np.ones(len(pears.widths), bool)
    pairs = clashes(pears, slack)
    for first, second in pairs[np.argsort(pairs[:, 1], kind="stable")].tolist():
        if fits[first] and second >= settled:
            fits[second] = False
    return fits


def relaxed(pears: Pears, roots: Floats, low: Floats, free: np.ndarray | None = None) -> Pears:
    """Eased apart where too tight, and off the wall and floor at `low`. Each points from its root."""
    homes, heads, widths = pears.heads, pears.heads.copy(), pears.widths
    pairs, moving = near_pairs(pears, 1.3), np.ones(len(widths)) if free is None else free * 1.0
    gives = (moving / widths**2)[pairs]
    shares = gives / np.maximum(gives.sum(axis=1, keepdims=True), 1e-9) * (-0.6, 0.6)
    for step in range(RELAXING_STEPS):
        heads += (homes - heads) * HOMING * (step < 0.7 * RELAXING_STEPS)
        excesses, ways = _excesses(Pears(heads, unit_rows(heads - roots), widths), pairs)
        pushes = (shares * excesses.clip(0)[:, None])[..., None] * ways[:, None]
        for axis in range(3):
            heads[:, axis] += np.bincount(pairs.ravel(), pushes[..., axis].ravel(), len(widths))
        heads = np.maximum(heads, low + 0.49 * widths[:, None])
    return Pears(heads, unit_rows(heads - roots), widths)


def gaps(pears: Pears) -> Indices:
    """Rows of three that lie together."""
    pairs = near_pairs(pears, TUCK_SPAN)
    apart = np.linalg.norm(np.subtract(*pears.heads[pairs.T]), axis=1)
    close = pairs[apart < TUCK_SPAN * pears.widths[pairs].mean(axis=1)].tolist()
    known, later = set(map(tuple, close)), dict[int, list[int]]()
    for first, second in close:
        later.setdefault(first, []).append(second)
    threes = [(one, *two) for one, rest in later.items() for two in combinations(rest, 2) if two in known]
    return np.array(threes, np.int64).reshape(-1, 3)


def tucked(pears: Pears, threes: Indices, outward: Floats, widths: Floats) -> tuple[Pears, np.ndarray]:
    """A pear pushed knot first into each gap, from the side `outward`, and whether it lodges there."""
    first, second, third = corners = pears.heads[threes.T]
    normals = unit_rows(np.cross(second - first, third - first))
    normals *= np.where(np.einsum("ij,ij->i", normals, outward) < 0, -1, 1)[:, None]
    distances = pressed_distances(widths[:, None], pears.widths[threes])[..., 0]  # from each of its balls
    # The point of their plane that lies beneath a head which touches all three.
    squares = np.einsum("cik,cik->ic", corners - first, corners - first) - distances[..., 0] ** 2
    sides = np.stack([second - first, third - first, normals], axis=1)
    sums = np.column_stack([(squares[:, 1:] - squares[:, :1]) / 2, np.zeros(len(first))])
    feet = first + (np.linalg.pinv(sides) @ sums[..., None])[..., 0]
    rises = distances**2 - ((corners - feet) ** 2).sum(axis=2).T[..., None]
    heights = np.where(rises > 0, np.sqrt(abs(rises)) + widths[:, None, None] * BALL_PLACES, -np.inf)
    lodges = (rises[..., 0] > 0).all(axis=1) & (np.einsum("ij,ij->i", normals, unit_rows(outward)) > 0.3)
    return Pears(feet + normals * heights.max(axis=(1, 2)).clip(0)[:, None], normals, widths), lodges
