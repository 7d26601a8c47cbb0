"""All that the toy's panels may ask for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from balloon_app.scene.colours import Colour
from balloon_app.shell.panels.actions import ShellAction
from balloon_app.toy.draw.renderer import Overlay
from balloon_app.toy.features.cards.rules.prints import Source
from balloon_app.toy.features.lab.readings import Readings
from balloon_app.toy.panels.status import ShelfItem
from balloon_app.toy.rules.command import Action
from balloon_app.ui.inputs import Point


@dataclass(frozen=True)
class StartScene:
    name: str


@dataclass(frozen=True)
class OpenFile:
    path: Path


@dataclass(frozen=True)
class Export:
    suffix: str
    for_printing: bool = False


@dataclass(frozen=True)
class ExportReadings:
    readings: Readings


@dataclass(frozen=True)
class SaveList:
    """Of what to buy for the decorations."""

    suffix: str


@dataclass(frozen=True)
class SetOverlay:
    overlay: Overlay


@dataclass(frozen=True)
class HoldPump:
    """For this frame."""

    rate: float  # -1..1


@dataclass(frozen=True)
class ResetView:
    pass


@dataclass(frozen=True)
class EnterCave:
    pass


@dataclass(frozen=True)
class InflateDrawing:
    stroke: tuple[Point, ...]  # in shares of the window, from its top left
    mirrored: bool  # about the middle of the window
    colour: Colour


@dataclass(frozen=True)
class Refit:
    source: Source  # with the fit that is now wanted


@dataclass(frozen=True)
class SaveCard:
    suffix: str


@dataclass(frozen=True)
class ShowFolder:
    pass


@dataclass(frozen=True)
class ShelfAction:
    deed: Literal["open", "discard", "put back"]
    item: ShelfItem


StudioAction = InflateDrawing | Refit | SaveCard | ShowFolder
PanelAction = (
    StudioAction
    | ShelfAction
    | StartScene
    | OpenFile
    | Export
    | ExportReadings
    | SaveList
    | SetOverlay
    | HoldPump
    | ResetView
    | EnterCave
    | Action
    | ShellAction
)
