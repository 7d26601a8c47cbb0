"""What tells the player where they are: checkpoints, guide lights, drips and the explored map."""

import math

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.tick import TICK
from balloon_app.cave import Asset, Level
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import CheckpointView
from balloon_app.cave_game.rules.space import CELL, cell_at, in_space, point_at, points_at

GUIDE_COUNT = 14
GUIDE_SPEED = 0.8  # m/s: about as fast as the balloon
GUIDE_STAGGER = 0.28  # s between one light and the next
DRIP_GRAVITY = 4.5  # m/s²
DRIP_COLOUR = (0.55, 0.8, 1.0)
MAP_SIGHT = 15  # cells


class Checkpoint:
    def __init__(self, cavern: Cavern, index: int, asset: Asset) -> None:
        self._cavern, self._index = cavern, index
        self.center, self._anchor = point_at(asset.position), point_at(asset.anchor)
        self._radius = asset.radius * CELL
        self.to_finish = float(cavern.level.to_finish[asset.position])
        self.lit_at: float | None = None  # s

    def lights(self, point: complex, time: float) -> bool:
        """Light up if the balloon has come, and say so."""
        cavern = self._cavern
        if self.lit_at is not None or abs(point - self.center) > self._radius:
            return False
        if not cavern.rock.in_sight(point, self.center):
            return False
        self.lit_at = time
        cavern.emit(CaveEventKind.CHECKPOINT, self.center, source=self._index)
        for spray in effects.BLOOM:
            cavern.effects.spray(spray, self.center, 0j, 0.04)
        return True

    def view(self, time: float, current: bool) -> CheckpointView:
        lit_for = None if self.lit_at is None else max(time - self.lit_at, 0.0)
        return CheckpointView(self._index, in_space(self._anchor), in_space(self.center), lit_for, current)


class DeadEnd:
    """Sends a string of lights back along the passage, again and again while the balloon stays."""

    def __init__(self, cavern: Cavern, index: int, asset: Asset) -> None:
        self._cavern, self._index = cavern, index
        self._center, self._radius = point_at(asset.position), asset.radius * CELL
        path = np.pad(points_at(asset.path), 2, "edge")
        self._path = np.convolve(path, np.full(5, 0.2), "valid")
        self._marks = np.concatenate([[0.0], np.cumsum(np.abs(np.diff(self._path)))])  # m along the path
        self._flights: list[float] = []  # when each string set off

    def tick(self, point: complex | None, time: float) -> None:
        cavern, leaving = self._cavern, GUIDE_COUNT * GUIDE_STAGGER
        if self._flights and time - self._flights[0] > leaving + self._marks[-1] / GUIDE_SPEED:
            del self._flights[0]
        if self._flights:
            ahead = GUIDE_SPEED * (time - self._flights[-1] - 0.4 * leaving)
            middle = complex(np.interp(ahead, self._marks, self._path))
            cavern.emit(CaveEventKind.FAIRY, middle, source=self._index)
        if point is None or abs(point - self._center) > self._radius:
            return
        if (not self._flights or time - self._flights[-1] > leaving) and cavern.rock.in_sight(
            point, self._center
        ):
            if not self._flights:
                cavern.emit(CaveEventKind.DEAD_END, self._center, source=self._index)
            self._flights.append(time)

    def guides(self, time: float) -> list[NDArray[np.float32]]:
        return [self._string(time - start) for start in self._flights]

    def _string(self, age: float) -> NDArray[np.float32]:
        number = np.arange(GUIDE_COUNT)
        flown = GUIDE_SPEED * (age - GUIDE_STAGGER * number)
        out = (flown > 0) & (flown < self._marks[-1])
        number, flown = number[out], flown[out]
        behind, places, ahead = (np.interp(flown + step, self._marks, self._path) for step in (-0.1, 0, 0.1))
        ways = ahead - behind
        places += 0.15j * ways * np.sin(number - 3 * age)
        rows = np.zeros((len(number), 7), np.float32)
        rows[:, 0], rows[:, 1], rows[:, 3], rows[:, 4] = places.real, places.imag, ways.real, ways.imag
        rows[:, 6] = np.minimum(np.minimum(flown, self._marks[-1] - flown) / 0.3, 1)
        return rows


class Drip:
    """A drop gathers on the ceiling, and falls."""

    def __init__(self, cavern: Cavern, index: int, asset: Asset) -> None:
        self._cavern, self._index = cavern, index
        self.top, self._height = point_at(asset.anchor), asset.reach * CELL
        self._gathering = 1.6 + 0.37 * (index % 7)  # s
        self._period = self._gathering + math.sqrt(2 * self._height / DRIP_GRAVITY)

    def tick(self, time: float) -> None:
        if time % self._period < TICK and self._cavern.near(floor := self.top - 1j * self._height):
            self._cavern.emit(CaveEventKind.DRIP, floor, source=self._index)
            self._cavern.effects.spray(effects.SPLASH, floor, 0.45j)

    def spark(self, time: float) -> tuple[float, ...]:
        age = time % self._period
        fallen = 0.5 * DRIP_GRAVITY * max(age - self._gathering, 0.0) ** 2
        size = 0.012 * min(age / self._gathering, 1.0)
        return (*in_space(self.top - 1j * (fallen + size)), *DRIP_COLOUR, size, 0.7)


class SeenCells:
    """The cells that the balloon has had in sight, and the rock that bounds them."""

    def __init__(self, level: Level) -> None:
        self._walls = level.walls
        self.explored = np.zeros_like(level.walls)
        self._last: tuple[int, int] | None = None
        angles = np.linspace(0, 2 * np.pi, 10 * MAP_SIGHT, endpoint=False)
        rays = np.exp(1j * angles)[:, None] * np.arange(0, MAP_SIGHT, 0.7)
        self._rows, self._columns = (np.rint(part).astype(np.intp) for part in (rays.imag, rays.real))

    def look_from(self, point: complex) -> None:
        if (cell := cell_at(point)) == self._last:
            return
        self._last = cell
        rows = np.clip(self._rows + cell[0], 0, self._walls.shape[0] - 1)
        columns = np.clip(self._columns + cell[1], 0, self._walls.shape[1] - 1)
        rock = self._walls[rows, columns]
        passed = np.cumsum(rock, axis=1)
        seen = np.where(rock, passed <= 2, passed == 0)
        if not self.explored[rows[seen], columns[seen]].all():
            self.explored = self.explored.copy()
            self.explored[rows[seen], columns[seen]] = True
