"""One instant of the toy, as plain data to draw. Lengths are metres, in world space."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.vectors import Vector
from balloon_app.scene.debris.drops import NO_DROPS
from balloon_app.scene.frame import NO_BALLOONS, NO_STRINGS, BalloonArrays, ScrapView, StringArrays
from balloon_app.toy.rules.scenery import NO_SCENERY, Scenery


@dataclass(frozen=True)
class PointerView:
    """Where a pressed tool acts."""

    tool: str  # its name
    position: Vector
    direction: Vector  # the way that it pushes or blows
    radius: float


@dataclass(frozen=True)
class Frame:
    time: float  # s of play
    focus: Vector  # the camera looks here...
    focus_radius: float  # ...and keeps a sphere of this size in view; both change smoothly
    balloons: BalloonArrays = NO_BALLOONS
    strings: StringArrays = NO_STRINGS
    scraps: tuple[ScrapView, ...] = ()
    # Rows of x y z, r g b (sRGB), size, and a spin angle (confetti) or brightness (sparks).
    confetti: NDArray[np.float32] = field(default_factory=lambda: np.zeros((0, 8), np.float32))
    sparks: NDArray[np.float32] = field(default_factory=lambda: np.zeros((0, 8), np.float32))
    drops: NDArray[np.float64] = field(default_factory=lambda: NO_DROPS)
    pointer: PointerView | None = None
    scenery: Scenery = NO_SCENERY
    soft_focus: float = 0.0  # 0..1: how far the room blurs behind the focus, so that words stand out
