"""One instant of the toy, as plain data to draw. Lengths are metres, in world space."""

from dataclasses import dataclass, field

import numpy as np

from balloon_app.base.vectors import Floats, Vector
from balloon_app.scene.frame import (
    NO_BALLOONS,
    NO_PARTICLES,
    NO_STRINGS,
    BalloonArrays,
    ParticleArrays,
    ScrapView,
    StringArrays,
)


@dataclass(frozen=True)
class PropView:
    model: str  # see draw/prop_models.py
    position: Floats  # m
    rotation: Floats = field(default_factory=lambda: np.eye(3))
    tint: tuple[float, float, float] = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class ClothView:
    """The bunting and the curtains, in place of the painted ones."""

    flags: Floats  # (flags, 3, 3): each one's two top corners and its tip
    curtains: Floats  # (2, rows, columns, 3)


@dataclass(frozen=True)
class HallView:
    """The bare wall and floor of `room_plan.HALL`, in place of the painted room."""

    photo: bytes = b""  # a JPEG of a real wall, which then stands for both
    # m on the back wall's plane: the photo's left, bottom, right and top. Its own floor lies below zero.
    edges: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Scenery:
    """What a scene adds beside its balloons."""

    props: tuple[PropView, ...] = ()
    cloth: ClothView | None = None
    cords: Floats = field(default_factory=lambda: np.zeros((0, 12)))  # rows as in render/strokes.py
    particles: ParticleArrays = NO_PARTICLES
    hall: HallView | None = None

    @property
    def marks(self) -> list[np.ndarray]:
        """Numbers that change when any of it moves."""
        return [
            self.cords,
            *self.particles,
            *(part for prop in self.props for part in (prop.position, prop.rotation)),
            *([self.cloth.flags] if self.cloth else []),
            *([np.array(self.hall.edges)] if self.hall else []),
        ]


NO_SCENERY = Scenery()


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
    particles: ParticleArrays = NO_PARTICLES
    pointer: PointerView | None = None
    scenery: Scenery = NO_SCENERY
    soft_focus: float = 0.0  # 0..1: how far the room blurs behind the focus, so that words stand out
