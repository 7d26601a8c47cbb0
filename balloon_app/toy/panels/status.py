"""All that the toy's panels are told."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from balloon_app.shell.input.keys import Keymap
from balloon_app.toy.draw.renderer import Overlay
from balloon_app.toy.rules.status import Status


@dataclass(frozen=True)
class StudioStatus:
    cutting: bool = False  # a drawing or a picture
    preparing: bool = False  # Something has been asked for, and the foil is still loading.
    preview: Image.Image | None = None  # of the card
    previewed: float = 0.0  # the share of it that has played
    saving: float | None = None  # the share of a card that has been written
    card_saved: bool = False
    proof: object = None  # of the picture that can be adjusted


@dataclass(frozen=True)
class ShelfItem:
    """A draft or a saved scene."""

    path: Path
    written: float  # s since the epoch
    scene: str
    title: str
    thumbnail: Image.Image | None
    draft: bool
    open: bool  # It is the draft of what is being played.
    discarded: bool = False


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
    studio: StudioStatus = StudioStatus()
    toasting: bool = False  # A toast takes the place of the hint...
    toasts_bottom: float = 0.0  # points ...and may reach further down.
    shelf: tuple[ShelfItem, ...] = ()
    medals: int = 0  # won in the cave
    of_tool: object = None  # see Tool.status
    view_moved: bool = False
