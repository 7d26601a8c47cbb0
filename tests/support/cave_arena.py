"""Plain caves with exact shapes, and a way to play them by hand, for the cave game's tests."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np

from balloon_app.cave import Asset, Kind, Level
from balloon_app.cave.course.stonework import with_stone
from balloon_app.cave.distance import measure_distance
from balloon_app.cave.level import Trial, TrialKind
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.cave_game.rules.entities import Entities
from balloon_app.cave_game.rules.game import Flight
from balloon_app.cave_game.rules.hero import body
from balloon_app.cave_game.rules.space import CELL

SHAPE = (48, 96)
TOP, BOTTOM, LEFT, RIGHT = 4, 40, 4, 90
HALL = [(TOP, LEFT), (TOP, RIGHT), (BOTTOM, RIGHT), (BOTTOM, LEFT)]
UP, DOWN = (-1, 0), (1, 0)


def arena(start=(22, 40), assets=(), outline=HALL, finish=(8, 87), route=None, difficulty=0.5, seed=0):
    loop = np.array([*outline, outline[0]], np.float64)
    distance = measure_distance((loop,), SHAPE)
    walls = distance.values[::2, ::2] <= 0
    rows, columns = np.indices(SHAPE)
    return Level(
        seed=seed,
        sample="arena",
        difficulty=difficulty,
        walls=walls,
        hazards=np.zeros(SHAPE, bool),
        start=start,
        finish=finish,
        route=np.array([start, finish], np.float64) if route is None else route,
        to_finish=np.hypot(rows - finish[0], columns - finish[1]),
        tile_cases=np.zeros(SHAPE, np.uint8),
        tiles=np.zeros(SHAPE, np.uint8),
        outlines=(loop,),
        distance=distance,
        assets=(Asset(Kind.EXIT, finish, (TOP, finish[1]), DOWN, radius=2.5), *assets),
        layers=(),
        gas_range=50.0,
    )


def set_in_a_tunnel(kind, heading=(0, 1), half_width=3.5):
    """A trial at (22, 40), in a straight tunnel that runs this way. The balloon starts before it."""
    way, middle = np.array(heading, float) / np.hypot(*heading), np.array([22.0, 40.0])
    across = half_width * np.array([way[1], -way[0]])
    outline = [
        middle + along * way + side * across for along, side in ((-18, -1), (18, -1), (18, 1), (-18, 1))
    ]

    def cell(along, side=0.0):
        return tuple(np.rint(middle + along * way + side * across).astype(int).tolist())

    lantern = tuple(middle - 11 * way) if kind == "bramble" else None
    trial = Trial(TrialKind(kind), tuple(middle), tuple(way), (half_width, half_width), lantern)
    level = arena(cell(-3 if kind == "headwind" else -6), (), outline, cell(16))
    return replace(level, distance=with_stone(level.distance, trial), trials=(trial,))


def with_a_stalactite(loose, start, **options):
    """One that hangs at column 40. Chance decides which are loose, so this tries seeds."""
    level = arena(start, [hanging(Kind.STALACTITE, 40, 3, 0.5)], difficulty=1.0)
    levels = (replace(level, seed=seed) for seed in range(40))
    return Player(next(one for one in levels if _stalactite_of(one).loose == loose), **options)


def _stalactite_of(level):
    return Entities(Cavern(level), ()).stalactites[0]


def hanging(kind, column, reach, radius, path=()):
    return Asset(kind, (TOP + 1, column), (TOP, column), DOWN, reach, radius, path)


def standing(kind, column, reach, radius):
    return Asset(kind, (BOTTOM - 1, column), (BOTTOM, column), UP, reach, radius)


class Player:
    """Knows only what the window does: frames and events. Places are (row, column)."""

    def __init__(self, level, **options):
        with patch.object(body, "FIRST_SCALE", 1.0):  # The first balloon need not be waited for as it swells.
            self.flight = Flight(level, **options)
        self.log = []  # of (tick, event)
        self.ticks = 0
        self._frame = None  # of this tick
        self.hold(0.15)

    def hold(self, seconds, until=None, steer=0.0, inflate=0.0, bumps=(), spikes=(), **buttons):
        """Hold these keys, or stop early at an event or a condition. Returns the seconds that passed."""
        command = FlightCommand(steer, inflate, frozenset(bumps), frozenset(spikes), **buttons)
        ticks = 0
        while ticks < round(60 * seconds):
            events = self.flight.tick(command)
            ticks, self.ticks, self._frame = ticks + 1, self.ticks + 1, None
            self.log += [(self.ticks, event) for event in events]
            if until() if callable(until) else any(event.name == until for event in events):
                break
        return ticks / 60

    def times(self, name):
        return [tick / 60 for tick, event in self.log if event.name == name]

    @property
    def frame(self):
        self._frame = self._frame or self.flight.frame()
        return self._frame

    @property
    def place(self):
        return to_cells(self.frame.position)

    @property
    def velocity(self):
        """In m/s over the last tick, with y up."""
        return 60 * np.subtract(self.frame.position, self.flight.frame(0).position)[:2]


def to_cells(points):
    """(..., 2 or 3) metres as (..., 2) rows and columns."""
    metres = np.asarray(points, np.float64)
    return np.stack([-metres[..., 1], metres[..., 0]], axis=-1) / CELL
