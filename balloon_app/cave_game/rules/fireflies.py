"""Fireflies wait in dead ends and nooks. Those that are found follow the balloon, and scout the way out."""

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Vector
from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.flood.basins import Water
from balloon_app.cave_game.rules.space import Points, cell_at, heading, in_space, point_at, points_at

CALL = 0.36  # m from which one joins the balloon
FOLLOW_RATE = 4.0  # 1/s
SCOUTING = 7  # cells ahead that the furthest flies
FLEEING_GAP, FLEEING_RATE = 0.4, 25.0  # m that one keeps above a flood, and 1/s at which it makes that up
LAST_PERCH = 4.5  # cells from the exit
_STEPS = tuple((down, across) for down in (-1, 0, 1) for across in (-1, 0, 1))


class Fireflies:
    def __init__(self, cavern: Cavern) -> None:
        self._cavern = cavern
        self._nests = points_at(np.reshape(cavern.level.fireflies, (-1, 2)))
        self._homes = self._nests.copy()  # where each waits
        self._places = self._homes.copy()
        self._found: list[int] = []
        self._cell, self._ahead = (-1, -1), 0j
        self._phases = 2.4 * np.arange(len(self._homes))  # The golden angle keeps neighbours apart.

    @property
    def count(self) -> int:
        return len(self._found)

    def waiting(self) -> list[complex]:
        return [home for index, home in enumerate(self._homes.tolist()) if index not in self._found]

    def tick(self, here: complex, in_play: bool, time: float, water: Water | None = None) -> None:
        """They outlive a pop, and wait at `here` for the next balloon."""
        cavern = self._cavern
        self._flee(water)
        for index, home in enumerate(self._homes.tolist()) if in_play else ():
            if abs(home - here) < CALL and index not in self._found and cavern.rock.in_sight(here, home):
                self._found.append(index)
                cavern.emit(CaveEventKind.FIREFLY, home, self.count / len(self._homes))
                cavern.effects.spray(effects.GLIMMER, home)
        turns = self._phases + time * (1.3 + 0.5 * np.sin(self._phases))
        wanted = self._homes + 0.05 * (np.cos(turns) + 1j * np.sin(1.7 * turns))
        if self._found:
            ranks = (np.arange(self.count) + 1) % 3 / 2  # Some scout ahead, and some stay close.
            rings = (0.27 - 0.17 * ranks) * np.exp(1j * turns[self._found])
            wanted[self._found] = here + ranks * (self._way_out(here) - here) + rings
        self._places += FOLLOW_RATE * TICK * (wanted - self._places)

    def view(self) -> tuple[tuple[Vector, ...], tuple[Vector, ...]]:
        """Those that wait, and those that follow."""
        places: Points = self._places
        waiting = np.delete(places, self._found).tolist()
        return tuple(map(in_space, waiting)), tuple(map(in_space, places[self._found].tolist()))

    def _flee(self, water: Water | None) -> None:
        """Those ahead of a flood keep above it, on the way to the exit, so that it costs no medal."""
        if water is None:
            self._homes = self._nests.copy()
            return
        basins = water.basins
        left = basins.to_finish[basins.sample(self._homes)]
        ahead = (left > LAST_PERCH) & (left < basins.source_to_finish)
        heights = -water.at(self._homes).depths
        for index in np.flatnonzero(ahead & (heights < FLEEING_GAP)):
            home = complex(self._homes[index])
            if onward := self._onward(cell_at(home), 3):
                speed = FLEEING_RATE * min(FLEEING_GAP - heights[index], FLEEING_GAP)
                step = heading(onward - home) * min(speed * TICK, abs(onward - home))
                self._homes[index] += step
                self._places[index] += step

    def _way_out(self, here: complex) -> complex:
        if (cell := cell_at(here)) != self._cell:
            self._cell, self._ahead = cell, self._onward(cell, SCOUTING) or self._ahead
        return self._ahead

    def _onward(self, cell: tuple[int, int], steps: int) -> complex | None:
        """A point so many cells on along the shortest way to the exit; None if there is no way from here."""
        to_finish = self._cavern.level.to_finish
        for _ in range(steps):
            cell = min(((cell[0] + down, cell[1] + across) for down, across in _STEPS), key=to_finish.item)
            if not np.isfinite(to_finish[cell]):
                return None
        return point_at(cell)
