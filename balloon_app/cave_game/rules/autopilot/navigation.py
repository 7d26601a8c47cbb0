"""The autopilot's map: from anywhere, the safest short way to the exit or to gas."""

import numpy as np

from balloon_app.cave import Kind, Level
from balloon_app.cave.search import distances
from balloon_app.cave_game.rules.space import CELL, Floats, point_at

COMFORT = 2.6  # cells from rock within which a way costs more
WARINESS = 3.6  # the same for a stalactite
_STEPS = tuple((down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across)


class Slope:
    """A cost-to-go for each sample of the level's distance field."""

    def __init__(self, cost: Floats, goals: list[complex], spacing: float) -> None:
        self._spacing = spacing
        self._rows: list[list[float]] = distances(cost, np.array([*map(self._sample, goals)])).tolist()

    def cost(self, point: complex) -> float:
        """In m of easy flight."""
        row, column = self._sample(point)
        return self._rows[row][column] * self._spacing

    def way(self, point: complex, length: float) -> list[complex]:
        """Points downhill from here, for about this many m or to the goal."""
        rows, (row, column) = self._rows, self._sample(point)
        points = [self._spacing * complex(column, -row)]
        while len(points) * self._spacing < length and rows[row][column] > 0:
            _, row, column = min((rows[row + i][column + j], row + i, column + j) for i, j in _STEPS)
            points.append(self._spacing * complex(column, -row))
        return points

    def _sample(self, point: complex) -> tuple[int, int]:
        return round(-point.imag / self._spacing), round(point.real / self._spacing)


def slopes_of(level: Level) -> tuple[Slope, Slope]:
    """To the exit, and to the nearest vent."""
    rock = level.distance.values.astype(np.float64)
    rows, columns = np.indices(rock.shape) / level.distance.samples_per_cell
    sharp = np.full(rock.shape, np.inf)
    for asset in level.assets:
        if asset.kind == Kind.STALACTITE:
            top, column = asset.anchor
            gap = np.hypot(rows - np.clip(rows, top, top + asset.reach), columns - column)
            sharp = np.minimum(sharp, gap)
    cost = 1 + 1.5 * np.maximum(COMFORT - rock, 0) ** 2 + 3 * np.maximum(WARINESS - sharp, 0) ** 2
    # Places that are too tight stay on the map, at a price, so that there is a way out of each of them.
    cost += 300 * (rock < level.balloon_radius) + 300 * (sharp < level.balloon_radius + 0.4)
    cost[rock <= 0] = np.inf
    spacing = CELL / level.distance.samples_per_cell
    vents = [asset for asset in level.assets if asset.kind == Kind.GAS_VENT]
    hovers = [point_at(np.add(vent.position, vent.facing) + np.array(vent.facing)) for vent in vents]
    return Slope(cost, [point_at(level.finish)], spacing), Slope(cost, hovers, spacing)
