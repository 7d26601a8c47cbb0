"""What the screens ask of the game."""

from dataclasses import dataclass
from enum import StrEnum

from balloon_app.cave_game.journey import Journey, Way
from balloon_app.cave_game.screens.status import Screen


@dataclass(frozen=True)
class Fly:
    journey: Journey


@dataclass(frozen=True)
class FlyFreshSeed:
    way: Way


@dataclass(frozen=True)
class ShowScreen:
    screen: Screen


@dataclass(frozen=True)
class ShowPopup:
    name: str  # "" closes the one that is up


@dataclass(frozen=True)
class MenuSound:
    name: str


class MenuAction(StrEnum):
    """Actions that take no argument."""

    GO_ON = "go_on"  # to the next level, or the ending
    TITLE = "title"
    COPY_SEED = "copy_seed"
    LEAVE = "leave"  # for the toy


CaveAction = Fly | FlyFreshSeed | ShowScreen | ShowPopup | MenuSound | MenuAction
