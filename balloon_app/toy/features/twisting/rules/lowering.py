"""The hands stand the work on the floor, turned a little to the viewer so that all its legs show."""

import math
from collections.abc import Sequence

import numpy as np

from balloon_app.base.vectors import UP, rotations_by
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.spring import Spring
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.table import BalloonTable
from balloon_app.toy.rules.room_plan import inside_room

TICKS, STEADY_TICKS = 70, 20  # in all, and of those, at the bottom
TURN = math.radians(28)
SPACING = 0.25  # m between two figures, from front to back
LIFT = 0.15  # m, half-way to a spot
TURNING_ROOM = math.sin(TURN)
CARRYING, TURNING = Spring.of(16.0, 0.8, limit=30.0), Spring.of(16.0, 0.8)


class Lowering:
    """Each group of bubbles is carried as it is, in one piece."""

    def __init__(
        self, balloons: BalloonTable, groups: Sequence[Sequence[LiveBalloon]], spot: Floats | None = None
    ) -> None:
        """They come down on a `spot` of the floor, or else beneath where they are."""
        state, (lows, highs), self._ticks = balloons.state, balloons.boxes(), 0
        middles, drops = np.zeros_like(state.centers), np.zeros_like(state.centers)
        for number, group in enumerate(groups):
            own = [one.row for one in group]
            middle, lowest = state.centers[own].mean(axis=0), lows[own, 1].min()
            reach = np.maximum(highs[own].max(axis=0) - middle, middle - lows[own].min(axis=0)) * (1, 0, 1)
            goal = (middle if spot is None else spot) - (0, 0, SPACING * number)
            goal = inside_room(goal, reach + TURNING_ROOM * reach[::-1])
            middles[own], drops[own] = middle, (middle - goal) * (1, 0, 1) + lowest * UP
        self._lift = 0.0 if spot is None else LIFT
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
        middles = self._middles - share * self._drops + UP * (self._lift * math.sin(math.pi * share))
        self._grip.aim(middles + self._arms @ turn.T, turn @ self._rotations)
