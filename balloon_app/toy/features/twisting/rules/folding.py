"""Brings one twist to another. What lies between them buckles, to the side that it is nudged."""

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import norm, unit
from balloon_app.toy.features.twisting.rules.figure import Figure, Tip
from balloon_app.toy.features.twisting.rules.ties import Bubbles, ring_near, tie

QUICKEST = 0.6  # s
SPEED = 0.5  # m/s
LONGEST = 3.0  # times as long as it should take
STRONGEST = 1.6  # N: far too little to crush a bubble, so no lock can burst one
DRAW_SPRING = (60.0, 0.2)  # N/m and N·s/m
DRAW_STATION = 0.006  # m of unstretched tube from a tip, where the fingers are
CLOSED = 0.012  # m between the fingers at the end
NEAR_ENOUGH = 0.07  # m: from any further, the lock slips
NUDGE, NUDGE_SHARE = 25.0, 0.3  # m/s², for this share of the way


class Fold:
    """A band is wound in between the two. It lies to one side of the tube, and bends it like a bow's."""

    def __init__(self, before: Figure, bubbles: Bubbles, first: Tip, second: Tip, upward: bool) -> None:
        self.before, self.tips, self._bubbles = before, (first, second), bubbles
        self.path = before.path(first, second) or []
        tips = (self.path[0], self.path[-1].opposite) if self.path else (first, second)
        start, end = (bubbles[tip.bubble].positions[-tip.end] for tip in tips)
        self._outward = unit(np.cross((0, 0, 1), end - start)) * (1 if upward else -1)
        near, far = (self._inner_vertex(tip) for tip in tips)
        self._band = tie(bubbles, ((tips[0].bubble, near), (tips[1].bubble, far)), DRAW_SPRING)
        self._ends = (bubbles[tips[0].bubble], near), (bubbles[tips[1].bubble], far)
        self._span, self._done, self._effort = self._band.length, 0.0, 0.0
        self._stride = TICK / max(self._span / SPEED, QUICKEST)

    @property
    def over(self) -> bool:
        return self._done >= 1 or self._effort > LONGEST

    def tick(self) -> None:
        self._effort += self._stride
        if self._band.tension < STRONGEST:
            done = self._done = min(self._done + self._stride, 1.0)
            self._band.length = self._span + (CLOSED - self._span) * done * done * (3 - 2 * done)
        for tip in self.path if self._done < NUDGE_SHARE else ():
            bubble = self._bubbles[tip.bubble]
            bubble.force += self._outward * (NUDGE * bubble.physics.inertia)

    def finish(self) -> bool:
        """Returns whether the two have met."""
        self._band.release()
        near, far = (bubble.positions[vertex] for bubble, vertex in self._ends)
        return norm(near - far) < NEAR_ENOUGH

    def _inner_vertex(self, tip: Tip) -> int:
        ring = ring_near(self._bubbles, tip, DRAW_STATION if self.path else 0)
        return int(ring[np.argmin(self._bubbles[tip.bubble].positions[ring] @ self._outward)])
