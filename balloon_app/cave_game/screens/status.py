"""All that the screens are told of the game, for one frame."""

from dataclasses import dataclass
from enum import StrEnum

from balloon_app.cave import Level
from balloon_app.cave_game.journey import Journey
from balloon_app.cave_game.progress import Progress
from balloon_app.cave_game.rules.frame import CaveFrame
from balloon_app.shell.input.keys import Keymap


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
