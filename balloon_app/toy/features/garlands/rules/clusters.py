"""The balloons of a garland, an arch or a column, as they are tied along its line."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.mesh.geometry import Floats, Indices, unit_rows
from balloon_app.scene.definition import MAX_BALLOONS
from balloon_app.toy.features.garlands.lengths import INCH
from balloon_app.toy.features.garlands.rules import packing
from balloon_app.toy.features.garlands.rules.line import Line
from balloon_app.toy.features.garlands.rules.packing import BALL_PLACES, KNOT, NECK, Pears
from balloon_app.toy.rules.room_plan import HALL

TOO_MANY = f"that would take more than {MAX_BALLOONS:,} balloons, which is the most that a scene holds"
CLUSTER = 4  # balloons that are tied together
FIRST_TUCKED = 2**20  # The keys of balloons on the line count from 0, and lie below this.
# Shares of the size on the packet. A balloon that is blown up all the way has no give left.
EVEN, UNEVEN = 0.96, (0.86, 0.98)
TURNS = 24  # ways round the line in which a balloon is tried
BEHIND = 24  # earlier balloons that it may meet
SWELL = 6.0  # usual widths from one thick part of a garland to the next
PROUD = 0.3  # usual widths, by which a tucked balloon may stand out from those that hold it
LARGE = 1.35  # times the usual size: such balloons are few, and go at the front
FEATURED = (0.05, 0.17)  # the share that they have when a garland is slim, and what fullness adds
HUGE = 2.2  # times the usual size: any larger are fewer still, or they would hide the rest
TAPER = 2.5  # usual widths from its end, within which a garland slims
SPREAD = 1.0  # usual widths by which clusters are tied to each side of the line, at its fullest and lushest
BUNCH_SPACING = (2.0, 1.05)  # usual widths between bunches of small ones, from slim to full
TIGHT, MOST_SHRINKING = 0.15, 0.2  # On the inside of a bend this much shorter, balloons are blown up less.
PASSING, LOOP = 1.0, 3.0  # usual widths: a line that comes this near to itself after this far has met itself
# Of the next size: the smallest goes into the gaps, and not on the line. Any smaller would fall through them.
TUCKED = (0.31, 0.75)
LOW = np.array(HALL.low)


class Tied(NamedTuple):
    pears: Pears
    keys: Indices
    inches: Indices
    along: Floats  # m along the line

    def only(self, which: np.ndarray) -> "Tied":
        return Tied(self.pears.only(which), self.keys[which], self.inches[which], self.along[which])

    def plus(self, other: "Tied") -> "Tied":
        rest = (np.concatenate(both) for both in zip(self[1:], other[1:], strict=True))
        return Tied(self.pears.plus(other.pears), *rest)


def chances(seed: int, keys: Indices, draw: int) -> Floats:
    """From 0 to 1, by the seed and the key alone, so that no balloon changes when others come or go."""
    mixed = keys.astype(np.uint64) + np.uint64((seed * 64 + draw + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):  # SplitMix64
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return (mixed >> np.uint64(11)) / 2.0**53


def line_sizes(sizes: tuple[int, ...]) -> tuple[int, ...]:
    """Those of a garland that are tied on its line. The first is the usual one."""
    return sizes[1:] if len(sizes) > 1 and TUCKED[0] < sizes[0] / sizes[1] < TUCKED[1] else sizes


def _swell(along: Floats | float, usual: float, seed: int) -> Floats:
    """From 0 where a garland is slim to 1 where it is lush."""
    phases = math.tau * (
        np.asarray(along)[..., None] / (SWELL * usual) * (1, 0.43) + chances(seed, np.arange(2), 0)
    )
    return np.asarray(0.5 + np.sin(phases) @ (0.38, 0.12))


def organic(
    line: Line, sizes: tuple[int, ...], fullness: float, seed: int, resized: Mapping[int, int]
) -> Tied:
    """Mixed sizes along the line, then more on top where it is lush, and then small ones in the gaps."""
    on_line = line_sizes(sizes)
    tied, usual = _strung(line, on_line, len(sizes) > 1, fullness, seed, resized), on_line[0] * INCH

    def tuck(layer: int, inches: int, threes: Indices, share: Floats | float, apart: float = 0.0) -> Tied:
        """With about this share of these gaps filled, none within `apart` m of another."""
        keys = FIRST_TUCKED + (chances(layer, tied.keys[threes], 1) * 2**48).astype(np.int64).sum(axis=1)
        luck = chances(seed, keys, 2)
        order = np.argsort(luck)
        order = order[(luck < share)[order]]
        threes, keys, along = threes[order], keys[order], tied.along[threes[order]].mean(axis=1)
        chosen = np.array([resized.get(key, inches) for key in keys.tolist()], np.int64)
        widths, roots = (
            INCH * chosen * np.interp(chances(seed, keys, 3), (0, 1), UNEVEN),
            line.frames(np.minimum(along.clip(usual), line.length - usual))[0],
        )
        pears, lodges = packing.tucked(
            tied.pears, threes, tied.pears.heads[threes].mean(axis=1) - roots, widths
        )
        lodges &= (pears.axes[:, 2] > -0.2) & (pears.heads > LOW + 0.5 * widths[:, None]).all(axis=1)
        proud = np.linalg.norm(pears.heads - roots, axis=1) + widths / 2 - _reach(tied, threes, roots)
        whole = tied.plus(
            Tied(pears, keys, chosen, along).only(lodges & ((proud < PROUD * usual) | (chosen != inches)))
        )
        whole = whole.only(packing.with_room(whole.pears, len(tied.keys), 0.03))
        if not apart:
            return whole
        new = whole.only(np.arange(len(tied.keys), len(whole.keys)))
        spaced = new.pears._replace(axes=0 * new.pears.axes, widths=np.full(len(new.keys), apart))
        return tied.plus(new.only(packing.with_room(spaced)))

    if len(sizes) > 1 or fullness > 0.5:
        threes = packing.gaps(tied.pears)
        lushness = _swell(tied.along[threes].mean(axis=1), usual, seed)
        tied = tuck(0, on_line[0], threes, (0.2 + 4 * fullness**2) * lushness**2)
    if sizes != on_line:
        apart = usual * float(np.interp(fullness, (0, 1), BUNCH_SPACING))
        tied = tuck(1, sizes[0], packing.gaps(tied.pears), 1.0, apart)
        threes = packing.gaps(tied.pears)  # More go beside those, which makes little bunches.
        tied = tuck(2, sizes[0], threes[(tied.inches[threes] == sizes[0]).any(axis=1)], 0.45 + 0.4 * fullness)
    return tied


def _reach(tied: Tied, threes: Indices, roots: Floats) -> Floats:
    """How far from the line the middle one of each three reaches."""
    reaches = (
        np.linalg.norm(tied.pears.heads[threes] - roots[:, None], axis=2) + tied.pears.widths[threes] / 2
    )
    return np.median(reaches, axis=1)


def _strung(
    line: Line, sizes: tuple[int, ...], uneven: bool, fullness: float, seed: int, resized: Mapping[int, int]
) -> Tied:
    """Each in turn is slid along the line, on whichever side it gets furthest before it presses."""
    usual, keys = sizes[0] * INCH, np.arange(MAX_BALLOONS + 1)
    luck, turns, blown = (chances(seed, keys, draw) for draw in range(3))
    blown = np.interp(blown, (0, 1), UNEVEN) if uneven else np.full(len(keys), EVEN)
    inches, (widths, along, spreads) = np.zeros(len(keys), np.int64), np.zeros((3, len(keys)))
    sections = np.zeros((len(keys), 2, 2))  # of each one's two balls: to the left of the line, and in front
    wall = HALL.low[2] - line.points[0, 2]
    common = [size for size in sizes if size < LARGE * sizes[0]]
    large, owed, shown = sizes[len(common) :], 0.8, 0
    rarity = min(HUGE * sizes[0] / sizes[-1], 1.0) ** 1.5
    for key in keys.tolist():
        last = slice(max(key - BEHIND, 0), key)
        reached = float(along[last].max(initial=0))
        taper = min((line.length - reached) / (TAPER * usual), 1.0)
        lushness = (taper * float(_swell(reached, usual, seed))) ** 2
        owed += (FEATURED[0] + FEATURED[1] * fullness) * (0.35 + lushness) * rarity
        featured = bool(large) and owed >= 1 + luck[key] / 2 and (taper > 0.4 or not shown)
        size = large[shown % len(large)] if featured else common[int(luck[key] * len(common))]
        owed, shown = owed - featured, shown + featured
        inches[key], widths[key] = size, size * INCH * blown[key]

        angles = math.tau * (np.arange(TURNS) + turns[key]) / TURNS
        ways = np.column_stack([np.cos(angles), np.sin(angles)])
        spread = ways[:, 0] * SPREAD * usual * fullness * lushness * uneven
        tried = ways[:, None] * (widths[key] * (KNOT + NECK - BALL_PLACES))[:, None]
        tried[..., 0] += spread[:, None]
        aside = ((tried[:, None, :, None] - sections[last][:, None]) ** 2).sum(axis=4)
        rises = packing.pressed_distances(widths[key], widths[last]) ** 2 - aside
        stops = np.where(rises > 0, along[last, None, None] + np.sqrt(abs(rises)), 0)
        stops = stops.max(axis=(1, 2, 3), initial=max(reached - usual, 0))
        too_far_back = widths[key] / 2 + wall * (not featured) - tried[:, 0, 1]
        best = np.lexsort((stops, too_far_back.clip(0)))[0]
        sections[key], along[key], spreads[key] = tried[best], stops[best], spread[best]
        if along[key] > line.length:
            break
    else:
        raise UserError(TOO_MANY)
    points, frames = line.frames(along[:key])
    heads = points + np.einsum("nij,nj->ni", frames[:, :, 1:], sections[:key, 0])
    tied = Tied(Pears(heads, heads, widths[:key]), keys[:key], inches[:key], along[:key])
    roots = points + frames[:, :, 1] * spreads[:key, None]
    clear = _first_to_pass(roots, along[:key], usual)
    return _eased(tied.only(clear), roots[clear], resized, thinned=True)


def _first_to_pass(roots: Floats, along: Floats, usual: float) -> np.ndarray:
    """Which are not where the line has been before. A scribble is filled once, and not at every pass."""
    from scipy.spatial import KDTree  # Late: the first screen does not need it.

    clear = np.ones(len(along), bool)
    for place, near in enumerate(KDTree(roots).query_ball_point(roots, PASSING * usual)):
        clear[place] = not (clear[near] & (along[near] < along[place] - LOOP * usual)).any()
    return clear


def _eased(tied: Tied, roots: Floats, resized: Mapping[int, int], thinned: bool) -> Tied:
    """Resized as the player chose, and eased round bends. If `thinned`, what cannot fit is left out."""
    inches = np.array(
        [resized.get(*pair) for pair in zip(tied.keys.tolist(), tied.inches.tolist(), strict=True)]
    )
    growths = inches / tied.inches
    heads = roots + (tied.pears.heads - roots) * np.maximum(growths, 0.6 + 0.4 * growths)[:, None]
    pears = packing.relaxed(Pears(heads, unit_rows(heads - roots), tied.pears.widths * growths), roots, LOW)
    tied = tied._replace(pears=pears, inches=inches)
    if not thinned:
        return tied
    tied = tied.only(np.argsort(growths == 1, kind="stable"))  # One that was chosen by hand stays.
    return tied.only(packing.with_room(tied.pears))


def quads(line: Line, sizes: tuple[int, ...], is_arch: bool, resized: Mapping[int, int]) -> Tied:
    """Clusters of four, each an eighth of a turn on from the last, and pushed along until it presses on it.

    With several sizes, the largest are at the foot.
    """

    def cluster(number: int, width: float, along: Floats) -> tuple[Pears, Floats]:
        angles = math.tau * (np.arange(CLUSTER) + number / 2 + 0.25) / CLUSTER
        roots, frames = line.frames(along)
        axes = (frames[:, None, :, 1:] * np.column_stack([np.cos(angles), np.sin(angles)])[:, None]).sum(
            axis=3
        )
        roots, axes = roots.repeat(CLUSTER, axis=0), axes.reshape(-1, 3)
        bends = (line.frames(along + width)[1] - line.frames(along - width)[1])[:, :, 0] / (2 * width)  # 1/m
        shortening = np.einsum("ij,ij->i", axes, bends.repeat(CLUSTER, axis=0)) * (KNOT + NECK) * width
        widths = width * (1 - (shortening - TIGHT).clip(0, MOST_SHRINKING))
        return Pears(roots + axes * (KNOT + NECK) * widths[:, None], axes, widths), roots

    def size_at(along: float) -> int:
        height = 1 - abs(2 * along / line.length - 1) if is_arch else along / line.length
        return sizes[::-1][min(int(max(height, 0) * len(sizes)), len(sizes) - 1)]

    inches = [size_at(0)]
    foot = float(_foot(line, inches[0] * INCH * EVEN))
    places, end = [foot], line.length - foot * is_arch
    while places[-1] < end:
        if CLUSTER * len(places) > MAX_BALLOONS + CLUSTER:
            raise UserError(TOO_MANY)
        width, last_width = (size * INCH * EVEN for size in (size_at(places[-1] + foot), inches[-1]))
        tried = places[-1] + np.linspace(0.3, 1.3, 51) * (width + last_width) / 2
        new, last = (
            cluster(len(places), width, tried)[0],
            cluster(len(places) - 1, last_width, np.array(places[-1:]))[0],
        )
        distances = np.linalg.norm(new.heads.reshape(-1, CLUSTER, 1, 3) - last.heads, axis=3)
        overlaps = ((new.widths.reshape(-1, CLUSTER, 1) + last.widths) / 2 - distances).clip(0)
        # Round a bend the inner ones press harder. The push is the same, and so is the energy stored.
        pressing = np.sqrt((overlaps**2).sum(axis=(1, 2)) / (2 * CLUSTER))
        inches.append(size_at(places[-1] + foot))
        pressing = np.maximum.accumulate(pressing[::-1])
        places.append(
            float(np.interp(packing.SQUEEZES[0, 0] * min(width, last_width), pressing, tried[::-1]))
        )
    # A column may end a little high, but an arch's clusters must be pressed up to fit its frame.
    if len(places) > 1 + is_arch and places[-1] - end > min(
        (places[-1] - places[-2]) / 2, 0.02 * end if is_arch else end
    ):
        del places[-1], inches[-1]
    stretch = (end - foot) / max(places[-1] - foot, 1e-9)
    along = foot + (np.array(places) - foot) * (stretch if is_arch else min(max(stretch, 0.98), 1.06))
    made = [cluster(number, size * INCH * EVEN, along[[number]]) for number, size in enumerate(inches)]
    pears = Pears(*map(np.concatenate, zip(*(one for one, _ in made), strict=True)))
    tied = Tied(pears, np.arange(len(pears.widths)), np.repeat(inches, CLUSTER), along.repeat(CLUSTER))
    return _eased(tied, np.vstack([roots for _, roots in made]), resized, False)


def _foot(line: Line, width: float) -> float:
    """The m along it at which the first cluster clears the floor."""
    _, frames = line.frames(line.lengths)
    clear = line.points[:, 1] - abs(frames[:, 1, 1]) * (KNOT + NECK) * width > 0.5 * width
    return float(line.lengths[np.argmax(clear)])
