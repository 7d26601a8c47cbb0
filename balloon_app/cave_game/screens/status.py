"""What the screens are told of the game in each frame, and what they ask of it in return."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from balloon_app.cave import Level
from balloon_app.cave_game.journey import GameMode, Journey
from balloon_app.cave_game.progress import Progress
from balloon_app.cave_game.puzzles.rules.puzzle import PuzzleView
from balloon_app.cave_game.rules.frame import CaveFrame
from balloon_app.shell.input.keys import Keymap
from balloon_app.shell.panels.actions import TogglePopup


class Screen(StrEnum):
    TITLE = "title"
    CAVES = "caves"  # the campaign's levels, to choose from
    ROOMS = "rooms"  # the puzzle rooms, likewise
    PLAY = "play"
    RESULTS = "results"
    ENDING = "ending"


class Device(StrEnum):
    KEYS = "keys"
    MOUSE = "mouse"
    PAD = "pad"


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
    device: Device  # whose keys or buttons to name
    recording: bool

    puzzle: PuzzleView | None  # None in a cave
    kept: Collection[int]  # the sides that stay up with nothing held
    pointed: Collection[int]  # those that a click would raise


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
    ROOMS = "rooms"  # the title screen, at the puzzle rooms
    COPY_SEED = "copy_seed"
    LEAVE = "leave"  # for the toy


class RoomAction(StrEnum):
    REWIND = "rewind"
    RESTART = "restart"
    HINT = "hint"
    GO_ON = "let it run"  # after a rewind or a hint


CaveAction = Fly | FlyFreshSeed | ShowScreen | TogglePopup | MenuSound | MenuAction | RoomAction
