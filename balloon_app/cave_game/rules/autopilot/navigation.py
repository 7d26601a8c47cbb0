"""The autopilot's maps: from anywhere, the safest short way to the exit, to gas or to one place."""

import math

import numpy as np
from scipy import ndimage

from balloon_app.base.vectors import Floats
from balloon_app.cave import Kind, Level
from balloon_app.cave.course.sites import SHRUNK_RADIUS
from balloon_app.cave.course.stonework import local, sample_places
from balloon_app.cave.search import distances
from balloon_app.cave_game.rules.space import CELL, cell_at, point_at
from balloon_app.cave_game.rules.trials.cracks import cracks_of

ROCK_MARGIN = 2.6  # cells from rock within which a way costs more
STALACTITE_MARGIN = 3.6  # cells from a stalactite within which a way costs more
CRACK_COST = 3.0  # times that of easy flight
_STEPS = tuple((down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across)


class CostField:
    """A cost-to-go for each sample of the level's distance field, out to `limit` m of easy flight."""

    def __init__(self, cost: Floats, goals: list[complex], spacing: float, limit: float = math.inf) -> None:
        self._spacing = spacing
        self._next: dict[
            tuple[int, int], tuple[int, int]
        ] = {}  # downhill: each way retraces most of the last
        self._costs = distances(cost, np.array([*map(self._sample, goals)], np.int64), limit / spacing)

    def cost(self, point: complex) -> float:
        """In m of easy flight, from the best place within the balloon. So brushing rock changes no plan."""
        return self._costs.item(self._best_near(point)) * self._spacing

    def way(self, point: complex, length: float) -> list[complex]:
        """Points downhill from here, for about this many m or to the goal."""
        at, (row, column) = self._costs.item, self._sample(point)
        if at(row, column) == math.inf:
            row, column = self._best_near(point)
        points = [self._spacing * complex(column, -row)]
        while len(points) * self._spacing < length and 0 < at(row, column) < math.inf:
            if (here := (row, column)) not in self._next:
                self._next[here] = min(((row + i, column + j) for i, j in _STEPS), key=at)
            row, column = self._next[here]
            points.append(self._spacing * complex(column, -row))
        return points

    def _best_near(self, point: complex) -> tuple[int, int]:
        row, column = self._sample(point)
        return min(((row + i, column + j) for i, j in ((0, 0), *_STEPS)), key=self._costs.item)

    def _sample(self, point: complex) -> tuple[int, int]:
        return round(-point.imag / self._spacing), round(point.real / self._spacing)


class NavigationMap:
    """Only the way to the exit leads through cracks and trials."""

    def __init__(self, level: Level) -> None:
        rock, places = level.distance.values.astype(np.float64), sample_places(level.distance)
        sharp = np.full(rock.shape, np.inf)
        for asset in level.assets:
            if asset.kind == Kind.STALACTITE:
                top, column = asset.anchor
                nearest = column - 1j * np.clip(-places.imag, top, top + asset.reach)
                sharp = np.minimum(sharp, np.abs(places - nearest))
        cost = (
            1
            + 1.5 * np.maximum(ROCK_MARGIN - rock, 0) ** 2
            + 3 * np.maximum(STALACTITE_MARGIN - sharp, 0) ** 2
        )
        # Places that are too tight stay on the map, at a price, so that there is a way out of each of them.
        cost += 300 * (rock < level.balloon_radius) + 300 * (sharp < level.balloon_radius + 0.4)
        cost[rock <= 0] = np.inf
        self._spacing, self._detour_cost = CELL / level.distance.samples_per_cell, cost.copy()
        to_finish = ndimage.minimum_filter(level.to_finish, 7, mode="nearest")
        for throat, way in cracks_of(level):
            before, after = (to_finish[cell_at(throat + 2 * side * CELL * way)] for side in (-1, 1))
            # An upright crack goes one way only: up on its wind, or down by sinking.
            if abs(way.imag) > 0.9 and before < after:
                continue
            here = (places - throat / CELL) / way
            lane = (np.abs(here.real) < 7) & (np.abs(here.imag) < 0.6) & (rock > 0.6 * SHRUNK_RADIUS)
            cost[lane] = np.minimum(cost[lane], CRACK_COST)
        for trial in level.trials:
            here = local(trial, places)
            self._detour_cost[(np.abs(here.real) < 1) & (np.abs(here.imag) < max(trial.sides) + 1)] += 300
        vents = [asset for asset in level.assets if asset.kind == Kind.GAS_VENT]
        hovers = [point_at(np.add(vent.position, vent.facing) + np.array(vent.facing)) for vent in vents]
        self.to_exit = CostField(cost, [point_at(level.finish)], self._spacing)
        self.to_gas = CostField(self._detour_cost, hovers, self._spacing)
        self._fields: dict[complex, CostField] = {}

    def to(self, goal: complex, limit: float = math.inf) -> CostField:
        if goal not in self._fields:
            self._fields[goal] = CostField(self._detour_cost, [goal], self._spacing, limit)
        return self._fields[goal]
