"""One instant of the toy, as plain data to draw. Lengths are metres, in world space."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from balloon_app.mesh.skin import Skin
from balloon_app.toy.rules.events import Vector

Points = NDArray[np.float32]  # (n, 3)
Colour = tuple[float, float, float]  # sRGB, 0..1

COLOURS: dict[str, Colour] = {
    "red": (0.93, 0.13, 0.20),
    "orange": (1.00, 0.50, 0.12),
    "yellow": (1.00, 0.80, 0.15),
    "green": (0.20, 0.75, 0.40),
    "teal": (0.10, 0.74, 0.78),
    "blue": (0.16, 0.45, 0.95),
    "violet": (0.58, 0.32, 0.92),
    "pink": (1.00, 0.45, 0.68),
}


class Look(StrEnum):
    CLASSIC = "classic"  # the round rubber icosphere that the toy opens on
    LATEX = "latex"  # the skin itself tapers to the neck
    ORB = "orb"
    FOIL = "foil"


@dataclass(frozen=True)
class Touch:
    vertex: int
    age: float  # s
    strength: float  # 0..1


@dataclass(frozen=True)
class BalloonView:
    key: int  # never reused within a toy
    skin: Skin  # the same object for as long as the balloon lives
    positions: Points
    rest_lengths: NDArray[np.float64]  # in the order of skin.edges
    center: Vector
    radius: float  # of a sphere of the same volume, without bumps and spikes
    rotation: NDArray[np.float64]  # (3, 3), from the skin's axes to the world's
    neck: int  # the vertex that carries the knot
    look: Look
    colour: Colour
    inflation: float = 1.0  # 0.4..2.5, and down to 0.3 once let go
    pressure: float = 0.0  # Pa above the outside
    warning: float = 0.0  # 0..1; it bursts at 1
    open_neck: bool = False  # let go: there is no knot
    touches: tuple[Touch, ...] = ()  # the last two seconds' worth, newest last
    selected: bool = False  # last touched, and one of several
    painted: bool = False  # show skin.colours in place of `colour`


@dataclass(frozen=True)
class StringView:
    points: Points  # from the knot outwards
    tied: bool  # whether the far end is fixed


@dataclass(frozen=True)
class ScrapView:
    """The torn skin of one popped balloon."""

    positions: Points
    faces: NDArray[np.int32]
    look: Look
    colour: Colour
    colours: NDArray[np.float32] | None = None  # sRGB for each vertex, in place of `colour`


@dataclass(frozen=True)
class PointerView:
    """Where a pressed tool acts."""

    tool: str  # a Tool's value
    position: Vector
    direction: Vector  # the way that it pushes or blows
    radius: float


@dataclass(frozen=True)
class Frame:
    time: float  # s of play
    focus: Vector  # the camera looks here...
    focus_radius: float  # ...and keeps a sphere of this size in view; both change smoothly
    balloons: tuple[BalloonView, ...] = ()
    strings: tuple[StringView, ...] = ()
    scraps: tuple[ScrapView, ...] = ()
    # Rows of x y z, r g b (sRGB), size, and a spin angle (confetti) or brightness (sparks).
    confetti: NDArray[np.float32] = field(default_factory=lambda: np.zeros((0, 8), np.float32))
    sparks: NDArray[np.float32] = field(default_factory=lambda: np.zeros((0, 8), np.float32))
    pointer: PointerView | None = None
