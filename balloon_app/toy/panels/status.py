"""All that the toy's panels are told."""

from dataclasses import dataclass
from pathlib import Path

from balloon_app.shell.input.keys import Keymap
from balloon_app.toy.draw.renderer import Overlay
from balloon_app.toy.rules.status import Status


@dataclass(frozen=True)
class PanelStatus:
    toy: Status
    play: int  # counts the scenes that have been started or opened
    tool: str  # the one in hand
    paused: bool
    slow: bool
    lab_open: bool
    overlay: Overlay
    inflating: tuple[str, float] | None  # a model's name, and the share of its loading that is done
    timings: tuple[float, float, float, float]  # s of the last frame: physics, upload, drawing and panels
    popup: str
    keymap: Keymap
    rebinding: str
    own_keys: bool  # whether the player has changed any
    hints: bool
    tried: frozenset[str]
    muted: bool
    recorded: float | None  # s, while a clip is being recorded
    output: Path
    medals: int = 0  # won in the cave
