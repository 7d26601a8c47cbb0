"""What the camera should keep in view."""

import math

import numpy as np

from balloon_app.balloon.arithmetic import as_vector, norm
from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Vector
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules import room
from balloon_app.toy.rules.balloons.hover import home_of
from balloon_app.toy.rules.playroom import Playroom

CLOSE_UP = 0.3  # m of view round a balloon of no size; it grows more slowly than the balloon does
WHOLE_ROOM = np.array([0.0, 0.92, 0.0, 1.28])
HEADROOM = 0.16  # m, and more for a wider view, which keeps the eye under the ceiling
RATE = 4.5  # rad/s, critically damped


class Framing:
    """A sphere, as x, y, z and radius, that glides after the balloons."""

    def __init__(self, playroom: Playroom, fixed: tuple[Vector, float] | None) -> None:
        self._fixed = np.array([*fixed[0], fixed[1]]) if fixed else None
        self._goal = np.array([*room.HOME, CLOSE_UP])
        self._before = self._now = self._goal = self._wanted(playroom)
        self._speed = np.zeros(4)

    @property
    def focus(self) -> Floats:
        return self._now[:3]

    @property
    def radius(self) -> float:
        return float(self._now[3])

    def tick(self, playroom: Playroom, steady: bool) -> None:
        """While `steady` it takes no new goal, because a moving view would move the player's aim."""
        if not steady:
            self._goal = self._wanted(playroom)
        self._speed += (RATE**2 * (self._goal - self._now) - 2 * RATE * self._speed) * TICK
        self._before, self._now = self._now, self._now + self._speed * TICK

    def at(self, blend: float) -> tuple[Vector, float]:
        sphere = self._before + (self._now - self._before) * blend
        return as_vector(sphere[:3]), float(sphere[3])

    def _wanted(self, playroom: Playroom) -> Floats:
        if self._fixed is not None:
            return self._fixed
        if not playroom.balloons:
            return self._goal
        if any(balloon.flying for balloon in playroom.balloons):
            return WHOLE_ROOM
        centers = np.array(
            [
                home_of(balloon) if playroom.hovers(balloon) else balloon.center
                for balloon in playroom.balloons
            ]
        )
        extents = np.array([balloon.extent for balloon in playroom.balloons])
        low, high = (centers - extents[:, None]).min(axis=0), (centers + extents[:, None]).max(axis=0)
        middle = (low + high) / 2
        # From far forward or low down, the camera would look past the floor's edge.
        middle[1], middle[2] = max(middle[1], room.HOME[1]), min(middle[2], 0.0)
        middle[1] = min(middle[1], max(room.HEIGHT - HEADROOM - norm(high - low) / 4, WHOLE_ROOM[1]))
        spread = float(np.max(np.linalg.norm(centers - middle, axis=1) + extents))
        return np.array([*middle, min(math.hypot(CLOSE_UP, 1.1 * spread), 1.15 * WHOLE_ROOM[3])])
