"""The level's rock, as the rules and the solver meet it."""

from itertools import combinations

import numpy as np

from balloon_app.cave import Level
from balloon_app.cave_game.rules.space import CELL, Points, along, heading
from balloon_app.physics.obstacle import DistanceField

FRICTION = 0.1  # Wet rock: the balloon slides along it rather than rolling or catching.
_ROUND = np.exp(2j * np.pi * np.arange(16) / 16).tolist()
_TOUCH = 0.004  # m: a ray ends this near to the rock


class Rock:
    def __init__(self, level: Level) -> None:
        self._metres = level.distance.values * np.float32(CELL)
        self._rows: list[list[float]] = self._metres.tolist()  # Single lookups are far quicker in lists.
        self._spacing = CELL / level.distance.samples_per_cell

    def obstacle(self, friction: float) -> DistanceField:
        bottom = -(len(self._rows) - 1) * self._spacing
        return DistanceField(self._metres[::-1].T, (0, bottom, 0), self._spacing, friction=friction)

    def clearance(self, point: complex) -> float:
        """The distance to the rock in m, negative inside it."""
        row, column = -point.imag / self._spacing, point.real / self._spacing
        if not (0 <= row < len(self._rows) - 1 and 0 <= column < len(self._rows[0]) - 1):
            return -CELL
        i, j = int(row), int(column)
        upper, lower, across = self._rows[i], self._rows[i + 1], column - j
        top = upper[j] + (upper[j + 1] - upper[j]) * across
        return top + (lower[j] + (lower[j + 1] - lower[j]) * across - top) * (row - i)

    def nearest(self, points: Points) -> tuple[complex, float]:
        """Which of these is nearest to the rock, and its clearance."""
        return min(((point, self.clearance(point)) for point in points.tolist()), key=lambda pair: pair[1])

    def away(self, point: complex) -> complex:
        """The direction that leads from the nearest rock."""
        step = self._spacing
        across, up = (self.clearance(point + way) - self.clearance(point - way) for way in (step, step * 1j))
        return heading(complex(across, up))

    def cast(self, start: complex, direction: complex, limit: float) -> float | None:
        """How far a ray goes before it meets rock, or None if that is beyond the limit."""
        travelled = 0.0
        while travelled <= limit:
            gap = self.clearance(start + direction * travelled)
            if gap < _TOUCH:
                return travelled
            travelled += gap
        return None

    def half_gap(self, point: complex, limit: float) -> float:
        """Half the narrowest way from rock to rock through this point, up to a limit; 0 inside the rock."""
        near = self.clearance(point)
        if not 0 < near < limit:
            return limit if near > 0 else 0.0
        narrowest = 2 * limit
        for way in _ROUND[:8]:
            if (ahead := self.cast(point, way, narrowest - near)) is not None:
                behind = self.cast(point, -way, narrowest - ahead)
                narrowest = narrowest if behind is None else ahead + behind
        return narrowest / 2

    def pinches(self, center: complex, radius: float) -> bool:
        """Whether rock reaches into this circle from two sides."""
        if self.clearance(center) > radius:
            return False
        touching = [way for way in _ROUND if self.clearance(center + radius * way) < 0]
        return any(along(one, other) < -0.3 for one, other in combinations(touching, 2))

    def in_sight(self, start: complex, end: complex) -> bool:
        return self.cast(start, heading(end - start), abs(end - start)) is None
