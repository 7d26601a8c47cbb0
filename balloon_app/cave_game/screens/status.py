"""What the screens are told of the game in each frame, and what they ask of it in return."""

from dataclasses import dataclass
from enum import StrEnum

from balloon_app.cave import Level
from balloon_app.cave_game.journey import GameMode, Journey
from balloon_app.cave_game.progress import Progress
from balloon_app.cave_game.rules.frame import CaveFrame
from balloon_app.shell.input.keys import Keymap
from balloon_app.shell.panels.actions import TogglePopup


class Screen(StrEnum):
    TITLE = "title"
    CAVES = "caves"  # the campaign's levels, to choose from
    PLAY = "play"
    RESULTS = "results"
    ENDING = "ending"


@dataclass(frozen=True)
class CaveStatus:
    screen: Screen
    screen_time: float  # s since it came up
    popup: str  # "menu", "help" or "settings" over the screen; "" for none
    paused: bool
    on_title: bool  # the title's menu is up, as it stays while the level behind it changes
    iris: float  # 1 is wide open
    departing: bool  # the iris is closing on the way to another screen
    loading: bool  # the next level is still being made

    journey: Journey
    level: Level
    frame: CaveFrame
    piloted: bool
    progress: Progress
    earlier: Progress  # as it was before this level was flown
    name: str  # what the level is kept under in those two

    keymap: Keymap
    on_pad: bool  # whether to name the gamepad's buttons in place of keys
    recording: bool


@dataclass(frozen=True)
class Fly:
    journey: Journey


@dataclass(frozen=True)
class FlyFreshSeed:
    way: GameMode


@dataclass(frozen=True)
class ShowScreen:
    screen: Screen


@dataclass(frozen=True)
class MenuSound:
    name: str


class MenuAction(StrEnum):
    """Actions that take no argument."""

    GO_ON = "go_on"  # to the next level, or the ending
    TITLE = "title"
    COPY_SEED = "copy_seed"
    LEAVE = "leave"  # for the toy


CaveAction = Fly | FlyFreshSeed | ShowScreen | TogglePopup | MenuSound | MenuAction
