"""Static friction for a figure on the floor.

Ties and contact are solved in turn, so a lock hums by a tenth of a millimetre, and on that a dog would creep
away. Once it is all but still, whatever touches the floor is held there, until something disturbs it.
"""

from collections.abc import Sequence

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.ties import Grab
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.table import BalloonTable

CALM_TICKS = 20
CALM_DISTANCE = 0.02 * CALM_TICKS * TICK  # m
TOUCHING = 0.001  # m above the floor
BREAKAWAY = 0.04  # N at one foot: about a dog's weight


class Footing:
    """Of one group of bubbles."""

    def __init__(self, balloons: BalloonTable, bubbles: Sequence[LiveBalloon]) -> None:
        self._balloons, self._bubbles = balloons, bubbles
        self._keys = np.array([one.key for one in bubbles])
        self._feet: list[Grab] = []
        self._places: Floats | None = None
        self._calm = 0  # ticks

    def tick(self) -> None:
        state, bubbles = self._balloons.state, self._bubbles
        rows = self._balloons.column("key").searchsorted(self._keys)
        centers = state.centers[rows]
        strayed = (
            self._places is not None and np.linalg.norm(centers - self._places, axis=1).max() > CALM_DISTANCE
        )
        pulled = not state.asleep[rows].all() and any(foot.tension > BREAKAWAY for foot in self._feet)
        if strayed or pulled or self._balloons.column("grips")[rows].any():
            self.release()
        if self._calm in (0, CALM_TICKS):
            self._places = centers
        if self._calm == CALM_TICKS:
            lowest = [(one, int(one.positions[:, 1].argmin())) for one in bubbles]
            self._feet = [
                one.physics.grab(vertex) for one, vertex in lowest if one.positions[vertex, 1] < TOUCHING
            ]
        self._calm += 1

    def release(self) -> None:
        while self._feet:
            self._feet.pop().release()
        self._places, self._calm = None, 0
