"""Where along the route each kind of trial could stand."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from balloon_app.cave.cells import Cell, Floats, Mask
from balloon_app.cave.course.stonework import (
    PAD_DEPTH,
    PAD_FACE,
    PAD_HALF_WIDTH,
    THROATS,
    Places,
    as_places,
    as_point,
    as_points,
)
from balloon_app.cave.distance import RockDistance
from balloon_app.cave.level import Kind, Level, Trial, TrialKind
from balloon_app.cave.search import distances, walking_cost

SHRUNK_RADIUS = 0.7  # cells: a little under a deflated balloon's
_WIDEST = 6.0  # cells from a throat's middle to the rock at either side
_DETOUR = 14.0  # cells by which the way through a site may be longer than the shortest way out
_HEADWAY = 0.85  # of a trial's run, by which it must shorten the way out
_SAFE_SPOT_GAP = 3.5  # cells from a trial's run to where the balloon appears, the exit, or a crack
_LANTERN_WALKS = (20, 16, 24, 12)  # route points back from a bramble, by preference
_TURNS = np.exp(1j * np.radians([0, -20, 20, -40, 40]))  # headings to try, from the route's own
_STEEPEST_SQUEEZE = 0.2  # the sine of its climb: a deflated balloon sinks


@dataclass(frozen=True)
class Site:
    trial: Trial
    first: int  # the points of the route that it takes up
    last: int
    room: float  # the least clearance along its run
    bars: bool  # whether every way out goes through it


def sample_at(distance: RockDistance, point: Floats | Cell) -> Cell:
    row, column = np.rint(np.multiply(point, distance.samples_per_cell)).astype(int).tolist()
    return row, column


def joined(free: Mask, level: Level) -> Mask:
    """The samples of the distance field that can be reached from the start."""
    labels, _ = ndimage.label(free, np.ones((3, 3)))
    return np.asarray(free & (labels == labels[sample_at(level.distance, level.start)]))


class SiteFinder:
    def __init__(self, level: Level) -> None:
        self._level, self._route = level, as_places(level.route)
        ends = np.pad(self._route, 3, "edge")
        self._ways = np.exp(1j * np.angle(ends[6:] - ends[:-6]))
        self._free = level.distance.values > SHRUNK_RADIUS
        cost, fine = walking_cost(self._free), level.distance.samples_per_cell
        come, self._to_go = (
            distances(cost, sample_at(level.distance, end)) / fine for end in (level.start, level.finish)
        )
        self._lengths = self._read(come + self._to_go, self._route)  # of the way out through each point
        self._direct = self._lengths < self._lengths[0] + _DETOUR
        safe_spots = [
            level.start,
            level.finish,
            *(a.position for a in level.assets if a.kind == Kind.CHECKPOINT),
        ]
        mouths = [mouth for a in level.assets if a.kind == Kind.SQUEEZE for mouth in (a.position, *a.path)]
        self._safe_spots = as_places([*safe_spots, *mouths])
        self._bars: dict[int, bool] = {}

    def sites(self, kind: TrialKind) -> list[Site]:
        throat, shape = THROATS[kind], (len(self._route), len(_TURNS))
        ways = self._ways[:, None] * _TURNS
        fits = np.broadcast_to(self._direct[:, None], shape).copy()
        if kind == TrialKind.GATE:  # It stands upright, so try heights in place of headings.
            fits &= (np.abs(self._ways.real) > 0.7)[:, None]
            ways = np.broadcast_to(np.where(self._ways.real > 0, 1 + 0j, -1)[:, None], shape)
            middles = self._route[:, None] + 0.6j * np.array([0, -1, 1, -2, 2])
        else:
            left, right = self._sides(self._route[:, None], ways)
            middles = self._route[:, None] + 1j * ways * np.clip((left - right) / 2, -1, 1)
        left, right = self._sides(middles, ways)
        run = middles[..., None] + ways[..., None] * np.linspace(-throat.before, throat.after, 12)
        room = self._clearance(run).min(axis=2)
        fits &= (np.maximum(left, right) < _WIDEST) & (room > (1.85 if kind == TrialKind.GATE else 1.6))
        fits &= np.abs(run[..., None] - self._safe_spots).min(axis=(2, 3)) > _SAFE_SPOT_GAP
        first, last = (np.minimum(self._read(self._to_go, run[..., end]), 1e6) for end in (0, -1))
        fits &= first - last > _HEADWAY * (throat.before + throat.after)
        if kind == TrialKind.SQUEEZE:
            fits &= ways.imag < _STEEPEST_SQUEEZE
        if kind == TrialKind.HEADWIND:  # Its pad must be backed by rock.
            corners = PAD_FACE - PAD_DEPTH + 1 + 1j * PAD_HALF_WIDTH * np.array([-1, 0, 1])
            fits &= self._clearance(middles[..., None] + ways[..., None] * corners).min(axis=2) < 0
        found = []
        for index, turn in np.argwhere(fits).tolist():
            at, start, lantern = (index, turn), index - round(throat.before) - 2, None
            if kind == TrialKind.BRAMBLE:
                if (start := self._lantern_for(index)) < 0:
                    continue
                lantern = as_point(self._route[start])
            sides = float(left[at]), float(right[at])
            trial = Trial(kind, as_point(middles[at]), as_point(ways[at]), sides, lantern)
            end = index + round(throat.after) + 2
            found.append(Site(trial, start, end, float(room[at]), self._bars_the_way(index)))
        return found

    def _read(self, field: Floats, places: Places) -> Floats:
        samples = np.rint(self._level.distance.samples_per_cell * as_points(places)).astype(int)
        return np.asarray(field[tuple(np.moveaxis(samples.clip(0, np.subtract(field.shape, 1)), -1, 0))])

    def _clearance(self, places: Places) -> Floats:
        return self._level.distance.at(as_points(places))

    def _sides(self, places: Places, ways: Places) -> tuple[Floats, Floats]:
        """How far the rock is to the left and to the right, up to a little past the widest."""
        steps = np.arange(0, _WIDEST + 0.5, 0.25)
        left, right = (
            0.25 * np.cumprod(self._clearance(places[..., None] + side * ways[..., None] * steps) > 0, -1)
            for side in (1j, -1j)
        )
        return left.sum(axis=-1), right.sum(axis=-1)

    def _lantern_for(self, index: int) -> int:
        for spot in (index - walk for walk in _LANTERN_WALKS):
            place = self._route[max(spot, 0)]
            apart = (
                abs(place - self._route[index]) > 9
                and np.abs(place - self._safe_spots).min() > _SAFE_SPOT_GAP
            )
            if spot > 0 and apart and self._lengths[spot:index].max() < self._lengths[index] + 3:
                return spot
        return -1

    def _bars_the_way(self, index: int) -> bool:
        index -= index % 2  # Neighbours share an answer.
        if index not in self._bars:
            level, place, way = self._level, self._route[index : index + 1], self._ways[index : index + 1]
            (left,), (right,) = self._sides(place, way)
            bar = place + way * (1j * np.arange(-right, left, 0.25)[:, None] + np.array([-0.4, 0, 0.4]))
            free = self._free.copy()
            samples = np.rint(level.distance.samples_per_cell * as_points(bar)).astype(int)
            free[samples[..., 0], samples[..., 1]] = False
            self._bars[index] = not joined(free, level)[sample_at(level.distance, level.finish)]
        return self._bars[index]
