"""What a scene adds to a frame beside its balloons, as plain data to draw."""

from dataclasses import dataclass, field

import numpy as np

from balloon_app.mesh.geometry import Floats
from balloon_app.scene.frame import NO_STRINGS, Points, StringArrays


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
class Scenery:
    props: tuple[PropView, ...] = ()
    cloth: ClothView | None = None
    strings: StringArrays = NO_STRINGS
    cords: Floats = field(default_factory=lambda: np.zeros((0, 12)))  # rows as in render/strokes.py
    confetti: Points = field(default_factory=lambda: np.zeros((0, 8), np.float32))  # as a Frame's

    @property
    def marks(self) -> list[np.ndarray]:
        """Numbers that change when any of it moves."""
        return [
            self.cords,
            self.confetti,
            *(part for prop in self.props for part in (prop.position, prop.rotation)),
            *([self.cloth.flags] if self.cloth else []),
        ]


NO_SCENERY = Scenery()
