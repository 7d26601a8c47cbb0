"""All that has been done to one balloon's skin, as plain data that never changes.

Places are in home space: where the skin lies at rest, from its middle, in mean radii. So one decoration
suits a skin of any size or fineness, and goes wherever the skin goes.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.vectors import Vector, as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.colours import Colour

MOST_MARKS = 5000
MOST_PULLS = 1000


@dataclass(frozen=True)
class Footprint:
    """A square that touches the skin, and faces outward. What it holds is projected onto the skin."""

    center: Vector
    right: Vector  # from the centre to the middle of an edge
    up: Vector

    def turned(self, matrix: Floats) -> "Footprint":
        return Footprint(*map(as_vector, np.array([self.center, self.right, self.up]) @ matrix))


@dataclass(frozen=True)
class Sticker:
    name: str  # in STICKERS


@dataclass(frozen=True)
class Lettering:
    text: str
    colour: Colour


@dataclass(frozen=True)
class Photo:
    data: bytes = field(repr=False)  # a WebP file; `art.photo_of` makes one


Art = Sticker | Lettering | Photo


@dataclass(frozen=True)
class Stamp:
    art: Art  # fitted inside the square
    footprint: Footprint

    def turned(self, matrix: Floats) -> "Stamp":
        return Stamp(self.art, self.footprint.turned(matrix))


@dataclass(frozen=True, eq=False)
class PenLine:
    path: NDArray[np.float32]  # (n, 2, 3): each point, and the skin's normal there
    radius: float
    colour: Colour | None  # None rubs out

    def turned(self, matrix: Floats) -> "PenLine":
        return replace(self, path=(self.path @ matrix).astype(np.float32))


Mark = Stamp | PenLine


@dataclass(frozen=True)
class Pull:
    """Moves the rest shape: by `offset` at `center`, and by less and less out to `radius`."""

    center: Vector
    normal: Vector
    offset: Vector
    radius: float

    def turned(self, matrix: Floats) -> "Pull":
        center, normal, offset = map(as_vector, np.array([self.center, self.normal, self.offset]) @ matrix)
        return Pull(center, normal, offset, self.radius)


@dataclass(frozen=True)
class Decoration:
    marks: tuple[Mark, ...] = ()  # later ones lie on top
    face: Footprint | None = None
    pulls: tuple[Pull, ...] = ()

    def with_mark(self, mark: Mark) -> "Decoration":
        return replace(self, marks=(*self.marks, mark))

    def turned(self, matrix: Floats) -> "Decoration":
        """For a skin whose vertices are `vertices @ matrix`, a rotation."""
        return Decoration(
            tuple(mark.turned(matrix) for mark in self.marks),
            self.face and self.face.turned(matrix),
            tuple(pull.turned(matrix) for pull in self.pulls),
        )


BARE = Decoration()
