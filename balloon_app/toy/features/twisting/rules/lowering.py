"""The hands stand the work on the floor, turned a little to the viewer so that all its legs show."""

import math
from collections.abc import Sequence

import numpy as np

from balloon_app.base.vectors import turn_back
from balloon_app.toy.rules.hover import pull_towards
from balloon_app.toy.rules.spatial import UP
from balloon_app.toy.rules.toy_balloon import ToyBalloon

TICKS, STEADY_TICKS = 70, 20  # in all, and of those, at the bottom
TURN = math.radians(28)
SPACING = 0.25  # m between two figures, from front to back
RATE, STRONGEST = 16.0, 30.0  # rad/s and m/s²


class Lowering:
    """Each group of bubbles is carried as it is, in one piece."""

    def __init__(self, groups: Sequence[Sequence[ToyBalloon]]) -> None:
        self._ticks = 0
        self._poses = []
        for number, group in enumerate(groups):
            middle = np.mean([one.center for one in group], axis=0)
            drop = UP * min(one.positions[:, 1].min() for one in group) + (0, 0, SPACING * number)
            self._poses += [(one, middle, drop, one.center - middle, one.rotation) for one in group]

    @property
    def over(self) -> bool:
        return self._ticks >= TICKS

    def tick(self) -> None:
        self._ticks += 1
        share = min(self._ticks / (TICKS - STEADY_TICKS), 1.0)
        share *= share * (3 - 2 * share)
        sine, cosine = math.sin(TURN * share), math.cos(TURN * share)
        turn = np.array([(cosine, 0, sine), (0, 1, 0), (-sine, 0, cosine)])
        for bubble, middle, drop, arm, rotation in self._poses:
            pull_towards(bubble, middle - share * drop + turn @ arm, RATE, 0.8, STRONGEST)
            off = turn_back(bubble.rotation @ (turn @ rotation).T)
            bubble.spin_up(RATE * (RATE * off - 1.6 * bubble.body.angular_velocity))
