"""What the window and the gamepad report. Events queue up in order, so none is lost between frames."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

Point = tuple[float, float]


class Button(IntEnum):
    LEFT = 0
    RIGHT = 1
    MIDDLE = 2


@dataclass(frozen=True)
class Key:
    position: str  # the key's name on a US keyboard
    down: bool
    shift: bool = False
    ctrl: bool = False
    alt: bool = False


@dataclass(frozen=True)
class Typed:
    """Characters, as the keyboard's layout composed them, or as pasted. "\\b" rubs one out."""

    text: str


@dataclass(frozen=True)
class TextKey:
    """A key that edits text, other than by typing. One that is held down repeats."""

    name: str  # left, right, up, down, home, end, backspace, delete, all, copy or cut
    selects: bool = False
    by_word: bool = False


@dataclass(frozen=True)
class Intent:
    """A named action begins or ends, from a key, a gamepad or an on-screen button."""

    name: str
    down: bool = True
    shift: bool = False


@dataclass(frozen=True)
class Move:
    at: Point  # framebuffer pixels from the top left


@dataclass(frozen=True)
class Click:
    at: Point
    button: Button
    down: bool
    shift: bool = False


@dataclass(frozen=True)
class Wheel:
    notches: float  # positive is away from the user
    ctrl: bool = False


@dataclass(frozen=True)
class Turn:
    """A stick turns the view, as a drag of this many window heights would."""

    by: Point


@dataclass(frozen=True)
class Drop:
    path: Path


@dataclass(frozen=True)
class Focus:
    gained: bool


@dataclass(frozen=True)
class PadState:
    held: frozenset[str] = frozenset()  # buttons by their Xbox names, and the triggers "lt" and "rt"
    left: Point = (0.0, 0.0)  # -1..1, y down
    right: Point = (0.0, 0.0)


Input = Key | Typed | TextKey | Intent | Move | Click | Wheel | Turn | Drop | Focus
