"""Where water lies as a cave fills: it rises in one pool until it tops a sill, and runs down into the next.

One number, the `tide`, says how far that has got. It counts the metres that the water has risen and run.
"""

import heapq
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import KDTree

from balloon_app.base.vectors import Floats
from balloon_app.cave import Level
from balloon_app.cave.course.stonework import sample_places
from balloon_app.cave_game.rules.space import CELL, Points, points_at

HEAD = 0.2  # m that a pool stands above its sill, which is also how deep the stream runs
HEAD_TIDE = 0.5  # m that a stream has run by the time that it is so deep
LEAST_DROP = 0.45  # m. A shallower hollow fills from below, along with the pool beside it.
FALL_THINNING = 0.5  # of a stream's depth is lost where it falls sheer
STREAM_SPEED = 1.7  # m/s
FREE_HEADROOM = 0.65  # m. Under a lower roof it runs faster in proportion, up to twice as fast.
CURRENT = 0.7  # m/s, with which a pool sets along the route towards its outlet
CURRENT_REACH = 0.9  # m from the route
ROUTE_REACH = 1.6  # m from the route of the chase, within which a pool's width is measured
DRY = -1e3  # m: the depth where there is no water

Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Stream:
    """For each sample of the level: the nearest point of its bed, the way that it runs there, and when."""

    bed: Points
    ways: Points
    tides: Floats
    speeds: Floats  # m/s
    shares: Floats  # of HEAD that it is thick
    course: Points  # from the sill to the foot


@dataclass(frozen=True, eq=False)
class Pool:
    bottom: float  # m, as y
    brim: float
    fed: float  # the tide at which its stream sets off from the last pool's sill
    begun: float  # the tide at which that arrives
    widths: Floats  # m, for each row of samples
    stream: Stream | None  # The first wells up from below.

    @property
    def full(self) -> float:
        """The tide at which it tops its sill."""
        return self.begun + self.brim - self.bottom


class Basins:
    """The water wells up from y = `bottom`, wherever is further from the exit than `source`."""

    def __init__(self, level: Level, source: complex, bottom: float) -> None:
        self.spacing = CELL / level.distance.samples_per_cell
        self.clearance = CELL * level.distance.values
        self.places: Points = CELL * sample_places(level.distance)
        self.to_finish = _to_finish(level, self.places)
        is_open, heights = self.clearance > 0, self.places.imag
        self.source_to_finish = self.left_from(source)
        behind = is_open & (self.to_finish >= self.source_to_finish)
        order, parents = _wetting_order(is_open, behind)

        route = points_at(level.route)
        gaps, nearest = _nearest(route, self.places)
        ahead = np.gradient(ndimage.gaussian_filter1d(route, 2))
        self.currents = (
            CURRENT * np.clip(1 - gaps / CURRENT_REACH, 0, 1) ** 0.5 * (ahead / np.abs(ahead)).real[nearest]
        )

        furthest = self.source_to_finish + (source.imag - bottom) / CELL
        chased = (gaps < ROUTE_REACH) & (self.to_finish < furthest)

        self.pools: list[Pool] = []
        wetted_in = np.full(is_open.shape, -1, np.intp)
        spills = _spills(heights.ravel()[order])
        ends = [*(sill for sill, _ in spills), len(order) - 1]
        for (sill, pit), end in zip([(-1, -1), *spills], ends, strict=True):
            wetted_in.flat[order[sill + 1 : end + 1]] = len(self.pools)
            widths = self.spacing * ((wetted_in == len(self.pools)) & chased).sum(axis=1)
            brim = float(heights.flat[order[end]])
            if not self.pools:
                self.pools.append(Pool(bottom, brim, 0.0, 0.0, widths, None))
                continue
            fed = self.pools[-1].full
            stream = self._stream(parents, int(order[pit]), self.pools[-1].brim, fed)
            low = float(heights.flat[order[pit]]) - self.spacing
            self.pools.append(Pool(low, brim, fed, float(stream.tides.max()), widths, stream))
        self.pool_of = self._shared_out(wetted_in, wetted_in >= 0)

    def sample(self, points: Points | complex) -> tuple[Indices, Indices]:
        rows, columns = self.clearance.shape
        return (
            np.clip(np.rint(np.asarray(points).imag / -self.spacing), 0, rows - 1).astype(np.intp),
            np.clip(np.rint(np.asarray(points).real / self.spacing), 0, columns - 1).astype(np.intp),
        )

    def left_from(self, point: complex) -> float:
        """The cells of flight to the exit."""
        return float(self.to_finish[self.sample(point)])

    def filling(self, tide: float) -> Pool:
        """The one that rises, or that the stream is on its way to."""
        return next((pool for pool in self.pools if tide < pool.full), self.pools[-1])

    def tide_at(self, point: complex) -> float:
        """When a pool reaches this point."""
        first = self.pool_of[self.sample(point)]
        pool = next((one for one in self.pools[first:] if point.imag <= one.brim), self.pools[-1])
        return pool.begun + point.imag - pool.bottom

    def levels(self, tide: float) -> Floats:
        """Of each pool, as y. One that has risen to those before it takes them up with it."""
        own = [
            pool.bottom + min(tide, pool.full) - pool.begun + _head(tide - pool.full)
            if tide >= pool.begun
            else DRY
            for pool in self.pools
        ]
        return np.maximum.accumulate(own[::-1])[::-1]

    def _stream(self, parents: dict[int, int], pit: int, sill: float, fed: float) -> Stream:
        course = [pit]
        while self.places.flat[course[-1]].imag < sill and course[-1] in parents:
            course.append(parents[course[-1]])
        bed = ndimage.gaussian_filter1d(self.places.ravel()[course[::-1]], 2.0, mode="nearest")
        steps = np.gradient(bed)
        tides = fed + np.abs(steps).cumsum()
        nearest = _nearest(bed, self.places)[1]
        ways = steps / np.abs(steps)
        steepness = np.pad(ways.imag**2, (4, 0))[:-4]  # a little upstream: it takes a while to gather speed
        shares = 1 - FALL_THINNING * ndimage.gaussian_filter1d(steepness, 3)
        rows, columns = np.unravel_index(course[::-1], self.places.shape)
        roofs = [
            np.argmax(self.clearance[row::-1, column] <= 0) for row, column in zip(rows, columns, strict=True)
        ]
        headroom = ndimage.gaussian_filter1d(self.spacing * np.array(roofs), 1)
        speeds = STREAM_SPEED * np.clip(FREE_HEADROOM / headroom, 1, 2)
        return Stream(bed[nearest], ways[nearest], tides[nearest], speeds[nearest], shares[nearest], bed)

    def _shared_out(self, wetted_in: Indices, is_open: NDArray[np.bool_]) -> Indices:
        """The pool of each sample: that of the floor below it, and for rock, that of the nearest air."""
        rows, columns = np.indices(is_open.shape)
        floors = np.minimum.accumulate(np.where(is_open, len(is_open), rows)[::-1])[::-1] - 1
        floors = floors.clip(0, len(is_open) - 1)
        # Standing over its sill, a pool also covers banks that the next one was the first to wet.
        for index, pool in enumerate(self.pools[:-1]):
            pools = wetted_in[floors, columns]
            bank = (pools > index) & (self.places.imag[floors, 0] >= pool.brim)
            bank &= is_open & (self.places.imag < pool.brim + 2 * HEAD)
            own = is_open & (pools == index)
            wetted_in[ndimage.binary_propagation(own, mask=own | bank) & bank] = index
        air = ndimage.distance_transform_edt(~is_open, return_distances=False, return_indices=True)
        return np.asarray(wetted_in[floors, columns][tuple(air)])


@dataclass(frozen=True, eq=False)
class Sounding:
    """The water at some points."""

    depths: Floats  # m under the surface, and negative in the air
    flows: Points  # m/s
    white: Floats  # 0 in a pool, and 1 in a stream
    run: Floats  # m along the nearest stream


@dataclass(frozen=True, eq=False)
class Water:
    """The flood at one instant."""

    basins: Basins
    tide: float
    waves: Floats  # m, over each column of samples
    rising: float = 0.0  # m/s, of the pool that is filling

    def at(self, points: Points) -> Sounding:
        basins = self.basins
        samples, levels = basins.sample(points), basins.levels(self.tide)
        surface = levels[basins.pool_of[samples]]
        waves = np.interp(points.real / basins.spacing, np.arange(len(self.waves)), self.waves)
        depths = surface + waves - points.imag
        rises = surface == levels[basins.pools.index(basins.filling(self.tide))]
        flows = basins.currents[samples] + 1j * self.rising * rises
        (white, run), nearest = np.zeros((2, *points.shape)), np.full(points.shape, np.inf)
        for pool in basins.pools:
            if (stream := pool.stream) is None or self.tide <= pool.fed:
                continue
            ways, off_the_bed = stream.ways[samples], points - stream.bed[samples]
            tides = stream.tides[samples] + (off_the_bed / ways).real
            front = np.sqrt(np.clip((self.tide - tides) / HEAD_TIDE, 0, 1))
            thickness = (_head(self.tide - pool.fed) + waves) * front * stream.shares[samples]
            under = np.where(front > 0, thickness - np.abs(off_the_bed), DRY)
            # Where it plunges into a pool, it is soon lost.
            running = np.clip(2 + under / 0.06, 0, 1) * np.clip(1 + (under - depths) / HEAD, 0, 1)
            flows += running * (stream.speeds[samples] * ways - flows)
            depths, white = np.maximum(depths, under), np.maximum(white, running)
            run = np.where(np.abs(off_the_bed) < nearest, tides, run)
            nearest = np.minimum(nearest, np.abs(off_the_bed))
        return Sounding(depths, flows, white, run)


def _head(run: float) -> float:
    return HEAD * min(max(run / HEAD_TIDE, 0.0), 1.0)


def _nearest(line: Points, places: Points) -> tuple[Floats, Indices]:
    gaps, nearest = KDTree(np.column_stack([line.real, line.imag])).query(
        np.stack([places.real, places.imag], axis=-1)
    )
    return gaps, nearest


def _to_finish(level: Level, places: Points) -> Floats:
    """For each sample, from the nearest cell where the balloon fits."""
    fits = ndimage.distance_transform_edt(
        ~np.isfinite(level.to_finish), return_distances=False, return_indices=True
    )
    rows, columns = (np.rint(part / CELL).astype(np.intp) for part in (-places.imag, places.real))
    return np.asarray(level.to_finish[tuple(fits)][rows, columns])


def _wetting_order(is_open: NDArray[np.bool_], sources: NDArray[np.bool_]) -> tuple[Indices, dict[int, int]]:
    """A priority flood, which wets next the lowest sample that it touches; and where each was wetted from."""
    width, dry = is_open.shape[1], set(np.flatnonzero(is_open & ~sources).tolist())
    # In one row, the first to be reached is the first to be wetted, so that water spreads both ways.
    edge = sorted((-(sample // width), 0, sample) for sample in np.flatnonzero(sources).tolist())
    order: list[int] = []
    parents: dict[int, int] = {}
    while edge:
        *_, sample = heapq.heappop(edge)
        order.append(sample)
        for other in (sample + width, sample - 1, sample + 1, sample - width):
            if other in dry:
                dry.remove(other)
                parents[other] = sample
                heapq.heappush(edge, (-(other // width), len(order), other))
    return np.array(order), parents


def _spills(heights: Floats) -> list[tuple[int, int]]:
    """Each sill and the pit below it, as indices into heights that are in the order of wetting."""
    spills, sill, index, listed = [], 0, 0, heights.tolist()
    while (index := index + 1) < len(listed):
        if listed[index] >= listed[sill]:
            sill = index
        elif listed[index] < listed[sill] - LEAST_DROP:
            while index + 1 < len(listed) and listed[index + 1] <= listed[index]:
                index += 1
            spills.append((sill, listed.index(listed[index], sill)))
            sill = index
    return spills
