"""The autopilot's maps: from anywhere, the safest short way to the exit, to gas or to one place."""

import math

import numpy as np
from scipy import ndimage

from balloon_app.cave import Kind, Level
from balloon_app.cave.course.sites import SHRUNK_RADIUS
from balloon_app.cave.course.stonework import local, sample_places
from balloon_app.cave.search import distances
from balloon_app.cave_game.rules.space import CELL, Floats, cell_at, point_at
from balloon_app.cave_game.rules.trials.cracks import cracks_of

COMFORT = 2.6  # cells from rock within which a way costs more
WARINESS = 3.6  # the same for a stalactite
CRACK_COST = 3.0  # times that of easy flight
_STEPS = tuple((down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across)


class Slope:
    """A cost-to-go for each sample of the level's distance field, out to `limit` m of easy flight."""

    def __init__(self, cost: Floats, goals: list[complex], spacing: float, limit: float = math.inf) -> None:
        self._spacing = spacing
        self._costs = distances(cost, np.array([*map(self._sample, goals)], np.int64), limit / spacing)

    def cost(self, point: complex) -> float:
        """In m of easy flight."""
        return self._costs.item(self._sample(point)) * self._spacing

    def way(self, point: complex, length: float) -> list[complex]:
        """Points downhill from here, for about this many m or to the goal."""
        at, (row, column) = self._costs.item, self._sample(point)
        points = [self._spacing * complex(column, -row)]
        while len(points) * self._spacing < length and 0 < at(row, column) < math.inf:
            _, row, column = min((at(row + i, column + j), row + i, column + j) for i, j in _STEPS)
            points.append(self._spacing * complex(column, -row))
        return points

    def _sample(self, point: complex) -> tuple[int, int]:
        return round(-point.imag / self._spacing), round(point.real / self._spacing)


class Chart:
    """Only the way to the exit leads through cracks and trials."""

    def __init__(self, level: Level) -> None:
        rock, places = level.distance.values.astype(np.float64), sample_places(level.distance)
        sharp = np.full(rock.shape, np.inf)
        for asset in level.assets:
            if asset.kind == Kind.STALACTITE:
                top, column = asset.anchor
                nearest = column - 1j * np.clip(-places.imag, top, top + asset.reach)
                sharp = np.minimum(sharp, np.abs(places - nearest))
        cost = 1 + 1.5 * np.maximum(COMFORT - rock, 0) ** 2 + 3 * np.maximum(WARINESS - sharp, 0) ** 2
        # Places that are too tight stay on the map, at a price, so that there is a way out of each of them.
        cost += 300 * (rock < level.balloon_radius) + 300 * (sharp < level.balloon_radius + 0.4)
        cost[rock <= 0] = np.inf
        self._spacing, self._errands = CELL / level.distance.samples_per_cell, cost.copy()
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
            self._errands[(np.abs(here.real) < 1) & (np.abs(here.imag) < max(trial.sides) + 1)] += 300
        vents = [asset for asset in level.assets if asset.kind == Kind.GAS_VENT]
        hovers = [point_at(np.add(vent.position, vent.facing) + np.array(vent.facing)) for vent in vents]
        self.to_exit = Slope(cost, [point_at(level.finish)], self._spacing)
        self.to_gas = Slope(self._errands, hovers, self._spacing)
        self._slopes: dict[complex, Slope] = {}

    def to(self, goal: complex, limit: float = math.inf) -> Slope:
        if goal not in self._slopes:
            self._slopes[goal] = Slope(self._errands, [goal], self._spacing, limit)
        return self._slopes[goal]
