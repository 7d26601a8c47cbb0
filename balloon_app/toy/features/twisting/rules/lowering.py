"""The hands stand the work on the floor, turned a little to the viewer so that all its legs show."""

import math
from collections.abc import Sequence

import numpy as np

from balloon_app.base.vectors import UP, rotations_by
from balloon_app.physics.spring import Spring
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.table import BalloonTable

TICKS, STEADY_TICKS = 70, 20  # in all, and of those, at the bottom
TURN = math.radians(28)
SPACING = 0.25  # m between two figures, from front to back
CARRYING, TURNING = Spring.of(16.0, 0.8, limit=30.0), Spring.of(16.0, 0.8)


class Lowering:
    """Each group of bubbles is carried as it is, in one piece."""

    def __init__(self, balloons: BalloonTable, groups: Sequence[Sequence[LiveBalloon]]) -> None:
        state, lowest, self._ticks = balloons.state, balloons.boxes()[0][:, 1], 0
        middles, drops = np.zeros_like(state.centers), np.zeros_like(state.centers)
        for number, group in enumerate(groups):
            own = [one.row for one in group]
            middles[own], drops[own] = (
                state.centers[own].mean(axis=0),
                (0, lowest[own].min(), SPACING * number),
            )
        bubbles = [one for group in groups for one in group]
        rows = [one.row for one in bubbles]
        self._middles, self._drops, self._rotations = middles[rows], drops[rows], state.rotations[rows]
        self._arms = state.centers[rows] - self._middles
        self._grip = balloons.grip(bubbles, CARRYING, TURNING)

    def release(self) -> None:
        self._grip.release()

    @property
    def over(self) -> bool:
        return self._ticks >= TICKS

    def tick(self) -> None:
        self._ticks += 1
        share = min(self._ticks / (TICKS - STEADY_TICKS), 1.0)
        share *= share * (3 - 2 * share)
        turn = rotations_by(UP * (TURN * share))
        self._grip.aim(self._middles - share * self._drops + self._arms @ turn.T, turn @ self._rotations)
