"""All that the toy's panels may ask for."""

from dataclasses import dataclass
from pathlib import Path

from balloon_app.shell.panels.actions import ShellAction
from balloon_app.toy.draw.renderer import Overlay
from balloon_app.toy.rules.command import Action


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
class SetOverlay:
    overlay: Overlay


@dataclass(frozen=True)
class HoldPump:
    """For this frame."""

    rate: float  # -1..1


@dataclass(frozen=True)
class EnterCave:
    pass


PanelAction = StartScene | OpenFile | Export | SetOverlay | HoldPump | EnterCave | Action | ShellAction
