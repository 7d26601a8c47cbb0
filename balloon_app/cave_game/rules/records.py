"""What a flight is judged by, and its track, to be raced against later."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Vector

if TYPE_CHECKING:
    from balloon_app.cave import Level

SECONDS_EACH_CELL = 0.2  # of the route: four fifths of full speed
SECONDS_EACH_TRIAL = 4.0


class Medal(StrEnum):
    TIME = "time"
    FIREFLIES = "fireflies"
    NO_POPS = "no_pops"


def par_seconds(level: "Level") -> int:
    """The time to beat, in whole fives."""
    return 5 * round(
        (SECONDS_EACH_CELL * len(level.route) + SECONDS_EACH_TRIAL * len(level.trials)) / 5 + 0.5
    )


def medals_for(level: "Level", seconds: float, fireflies: int, pops: int) -> frozenset[Medal]:
    won = seconds <= par_seconds(level), fireflies == len(level.fireflies), pops == 0
    return frozenset(medal for medal, earned in zip(Medal, won, strict=True) if earned)


TICKS_EACH = 10  # between two marks
LONGEST = 3600  # marks: ten minutes

Mark = tuple[int, int, int]  # x, y and radius, in cm; the radius is 0 while it is popped


def mark_of(place: complex, radius: float) -> Mark:
    return round(100 * place.real), round(100 * place.imag), round(100 * radius)


@dataclass(frozen=True)
class Ghost:
    seconds: float
    marks: tuple[Mark, ...]

    def at(self, seconds: float) -> tuple[Vector, float] | None:
        """Its centre and radius in m, at this time on the level's clock; None while it is not to be seen."""
        index, share = divmod(seconds / (TICKS_EACH * TICK), 1)
        pair = self.marks[int(index) : int(index) + 2]
        if len(pair) < 2 or not (pair[0][2] and pair[1][2]):
            return None
        x, y, radius = ((old + share * (new - old)) / 100 for old, new in zip(*pair, strict=True))
        return (x, y, 0.0), radius
