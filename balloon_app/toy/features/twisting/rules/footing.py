"""Static friction for a figure on the floor.

Ties and contact are solved in turn, so a lock hums by a tenth of a millimetre, and on that a dog would creep
away. Once it is all but still, whatever touches the floor is held there, until something disturbs it.
"""

from collections.abc import Collection

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import norm
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.ties import Grab
from balloon_app.scene.balloon import LiveBalloon

CALM_TICKS = 20
CALM_DISTANCE = 0.02 * CALM_TICKS * TICK  # m
TOUCHING = 0.001  # m above the floor
BREAKAWAY = 0.04  # N at one foot: about a dog's weight


class Footing:
    """Of one group of bubbles."""

    def __init__(self, bubbles: Collection[LiveBalloon]) -> None:
        self._bubbles = bubbles
        self._feet: list[Grab] = []
        self._places: list[Floats] = []
        self._calm = 0  # ticks

    def tick(self) -> None:
        bubbles = self._bubbles
        strayed = any(
            norm(one.center - place) > CALM_DISTANCE
            for one, place in zip(bubbles, self._places, strict=False)
        )
        if (
            strayed
            or any(one.gripped for one in bubbles)
            or any(foot.tension > BREAKAWAY for foot in self._feet)
        ):
            self.release()
        if self._calm in (0, CALM_TICKS):
            self._places = [one.center for one in bubbles]
        if self._calm == CALM_TICKS:
            lowest = [(one, int(one.positions[:, 1].argmin())) for one in bubbles]
            self._feet = [
                one.physics.grab(vertex) for one, vertex in lowest if one.positions[vertex, 1] < TOUCHING
            ]
        self._calm += 1

    def release(self) -> None:
        while self._feet:
            self._feet.pop().release()
        self._places, self._calm = [], 0
