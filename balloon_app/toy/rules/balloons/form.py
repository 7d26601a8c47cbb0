"""Which skin a balloon has: a ball of some fineness, or a model."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from balloon_app.balloon.arithmetic import gyration
from balloon_app.balloon.views import BALLOON_RADIUS
from balloon_app.mesh.geometry import Floats, enclosed_volume, volume_gradient
from balloon_app.mesh.skin import Skin

MIN_SUBDIVISIONS = 3  # A coarser ball has too few vertices for a spike.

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
    subdivisions: int  # of the ball
    model: Skin | None = None
    stance: int = 0

    @cached_property
    def skin(self) -> Skin:
        return self.model or Skin.icosphere(self.subdivisions, BALLOON_RADIUS)

    @cached_property
    def radius(self) -> float:
        """Of a sphere of the same volume, in m."""
        if self.model is None:
            return BALLOON_RADIUS
        return math.cbrt(enclosed_volume(self.model.vertices, self.model.faces) * 3 / (4 * math.pi))

    @cached_property
    def reach(self) -> float:
        """From the middle to the furthest vertex, in m."""
        return float(np.linalg.norm(self.skin.vertices - self.skin.vertices.mean(axis=0), axis=1).max())

    @cached_property
    def gyration(self) -> Floats:
        return gyration(self.skin.vertices)

    @cached_property
    def normals(self) -> Floats:
        gradient = volume_gradient(self.skin.vertices, self.skin.faces)
        return gradient / np.maximum(np.linalg.norm(gradient, axis=1, keepdims=True), 1e-30)

    def turned(self) -> "Form":
        if self.model is None:
            return self
        stance = (self.stance + 1) % len(_STANCES)
        vertices = self.model.vertices @ _STANCES[self.stance] @ _STANCES[stance].T
        return Form(self.subdivisions, Skin(vertices, self.model.faces, self.model.colours), stance)
