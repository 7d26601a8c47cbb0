"""Drops of water. Each flies on a parabola from its birth, so they can be shown at any instant."""

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.vectors import Bounds
from balloon_app.scene.debris.particles import Floats, clear_of

GRAVITY = 9.81  # m/s²
SOAKING = 0.12  # s in which a drop that has landed is gone
SHUTTER = 0.005  # s of its path that a drop is drawn along, in play
NO_DROPS: Floats = np.zeros((0, 7))  # Rows of x y z, the radius, and the x y z of its tail.


def fall_time(heights: ArrayLike, rises: ArrayLike) -> Floats:
    """Seconds to the floor, from these metres above it and these m/s upwards."""
    rises = np.asarray(rises, dtype=np.float64)
    return np.asarray((rises + np.sqrt(np.square(rises) + 2 * GRAVITY * np.maximum(heights, 0))) / GRAVITY)


def thrown(starts: Floats, velocities: Floats, seconds: ArrayLike) -> Floats:
    ages = np.asarray(seconds, dtype=np.float64)[..., None]
    return starts + (velocities + ages * (0, -GRAVITY / 2, 0)) * ages


class Drops:
    """The oldest makes way for a new one."""

    def __init__(self, most: int, bounds: Bounds) -> None:
        self._low, self._high = clear_of(bounds)
        self._starts, self._velocities = np.zeros((2, most, 3))
        self._radii, self._flights = np.zeros((2, most))  # m, and s
        self._births, self._next = np.full(most, -np.inf), 0

    def add(self, starts: Floats, velocities: Floats, births: Floats, radii: Floats) -> None:
        slots = (self._next + np.arange(len(births))) % len(self._births)
        self._next += len(births)
        self._starts[slots], self._velocities[slots] = starts, velocities
        self._births[slots], self._radii[slots] = births, radii
        self._flights[slots] = fall_time(self._starts[slots, 1] - self._low[1], velocities[:, 1])

    def rows(self, time: float, shutter: float = SHUTTER) -> Floats:
        ages = time - self._births
        live = np.flatnonzero((ages > 0) & (ages < self._flights + SOAKING))
        if not len(live):
            return NO_DROPS
        ages, flights = ages[live], self._flights[live]
        head, tail = (
            np.clip(
                thrown(self._starts[live], self._velocities[live], when.clip(0, flights)),
                self._low,
                self._high,
            )
            for when in (ages, ages - shutter)
        )
        return np.column_stack(
            [head, self._radii[live] * np.minimum(1 - (ages - flights) / SOAKING, 1), tail]
        )
