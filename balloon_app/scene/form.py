"""Which skin a balloon has: a ball or a party balloon's pear, of some fineness, or a model."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from balloon_app.mesh.geometry import Floats, enclosed_volume, face_vectors, volume_gradient
from balloon_app.mesh.skin import Skin
from balloon_app.scene.frame import BALLOON_RADIUS

SCALE_RANGE = (0.3, 5.0)
PEAR_SCALES = (0.4, 3.05)  # from 5 to 36 inches, as the solver's latex is made
FLAT = 0.03  # A skin is a sewn one if its volume is under this share of a ball's of the same area...
SEWN_FULLNESS = 0.35  # ...and fills to about this share.
FILLED = 0.85  # of its width as cut, for a plump shape
MIN_SUBDIVISIONS = 3  # A coarser ball has too few vertices for a spike, a dent or a neck.

# Each turn brings another of the file's axes to the top: +y, +z, -y, -z, +x, -x.
_STANCES = np.array(
    [
        [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
        [(1, 0, 0), (0, 0, 1), (0, -1, 0)],
        [(1, 0, 0), (0, -1, 0), (0, 0, -1)],
        [(1, 0, 0), (0, 0, -1), (0, 1, 0)],
        [(0, -1, 0), (1, 0, 0), (0, 0, 1)],
        [(0, 1, 0), (-1, 0, 0), (0, 0, 1)],
    ]
)


@dataclass(frozen=True)
class Form:
    subdivisions: int = 4  # of the ball
    model: Skin | None = None
    stance: int = 0
    scale: float = 1.0
    pear: bool = False  # in place of the ball, and as wide as that would be

    @property
    def width(self) -> float:
        """Of the ball or the pear, in m."""
        return 2 * self.scale * BALLOON_RADIUS

    @property
    def scale_range(self) -> tuple[float, float]:
        return PEAR_SCALES if self.pear else SCALE_RANGE

    @cached_property
    def skin(self) -> Skin:
        if self.pear:
            from balloon_app.physics.latex import blown_skin  # Late, so that naming a form loads no solver.

            return blown_skin(self.width, self.subdivisions)
        if self.model is None:
            return Skin.icosphere(self.subdivisions, self.scale * BALLOON_RADIUS)
        return self.model if self.scale == 1 else _mapped(self.model, self.scale * np.eye(3))

    @property
    def full_shape(self) -> Floats:
        """A sewn skin's vertices about its centre: as they will be once it is full, or about so."""
        points = FILLED * self.skin.vertices if self.skin.filled is None else self.skin.filled
        return points - points.mean(axis=0)

    @property
    def coarse(self) -> bool:
        """Whether it is a ball that is cheap in a crowd, and must be made finer before it is shaped."""
        return self.model is None and self.subdivisions < MIN_SUBDIVISIONS

    @property
    def can_taper(self) -> bool:
        return self.model is None and not (self.coarse or self.pear)

    @property
    def painted(self) -> bool:
        return self.skin.colours is not None

    @cached_property
    def sewn(self) -> bool:
        """Whether it is two flat sheets, which only foil can fill."""
        return self.model is not None and self._volume < FLAT * self._ball_volume

    @cached_property
    def _volume(self) -> float:
        return enclosed_volume(self.skin.vertices, self.skin.faces)

    @cached_property
    def _ball_volume(self) -> float:
        area = np.linalg.norm(face_vectors(self.skin.vertices, self.skin.faces), axis=1).sum()
        return float(area**1.5 / (6 * math.sqrt(math.pi)))

    @cached_property
    def radius(self) -> float:
        """Of a sphere of the same volume, in m."""
        if self.model is None and not self.pear:
            return self.scale * BALLOON_RADIUS
        volume = SEWN_FULLNESS * self._ball_volume if self.sewn else self._volume
        if self.skin.filled is not None:
            volume = enclosed_volume(self.skin.filled, self.skin.faces)
        return math.cbrt(volume * 3 / (4 * math.pi))

    @cached_property
    def reach(self) -> float:
        """From the middle to the furthest vertex, in m."""
        return float(np.linalg.norm(self.skin.vertices - self.skin.vertices.mean(axis=0), axis=1).max())

    @cached_property
    def normals(self) -> Floats:
        gradient = volume_gradient(self.skin.vertices, self.skin.faces)
        return gradient / np.maximum(np.linalg.norm(gradient, axis=1, keepdims=True), 1e-30)

    def turned(self) -> "Form":
        if self.model is None:
            return self
        stance = (self.stance + 1) % len(_STANCES)
        model = _mapped(self.model, _STANCES[self.stance] @ _STANCES[stance].T)
        return Form(self.subdivisions, model, stance, self.scale)


def _mapped(skin: Skin, matrix: Floats) -> Skin:
    filled = None if skin.filled is None else skin.filled @ matrix
    return Skin(skin.vertices @ matrix, skin.faces, skin.colours, skin.texture, filled)
