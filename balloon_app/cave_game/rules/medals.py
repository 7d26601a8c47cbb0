"""What a flight is judged by."""

from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The toy counts medals as it starts, and must not wait for the generator to load.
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
