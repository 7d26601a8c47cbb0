"""A bump that meets the rock draws the balloon in against it, and lets go. The squashed skin does the rest.

The only force that is added points into the rock, so all of the speed away from it is the solver's rebound.
"""

from dataclasses import replace

from balloon_app.base.tick import TICK
from balloon_app.cave_game.rules.hero.body import MATERIAL, PlanarBody
from balloon_app.cave_game.rules.space import along
from balloon_app.physics.material import Material

HAUL = 40.0  # m/s², into the rock
LONGEST_CROUCH, LONGEST_SPRING = 0.15, 0.2  # s
BOTTOM_SPEED = 0.25  # m/s inward, below which the crouch is as deep as it will get
BOUNCE = 0.95
MOST_BRACING = 5.0  # times its stiffness, for a slack model, which would only crumple


def _braced(material: Material) -> Material:
    bracing = min(MATERIAL.stretch / material.stretch, MOST_BRACING)
    return replace(material, bounce=BOUNCE, stiffness=bracing * material.stiffness)


class Shove:
    def __init__(self, body: PlanarBody, wall: complex, away: complex) -> None:
        self.wall, self.away = wall, away
        self._body, self._relaxed = body, body.material
        self._crouched = self._sprung = 0.0  # s
        self._speed = along(body.velocity, away)
        body.physics.material = _braced(self._relaxed)

    def acceleration(self) -> complex | None:
        """For the next tick; None once the rock has done pushing."""
        last, speed = self._speed, along(self._body.velocity, self.away)
        self._speed = speed
        bottomed = self._crouched > 2 * TICK and speed > max(last, -BOTTOM_SPEED)
        if not (self._sprung or bottomed or self._crouched > LONGEST_CROUCH):
            self._crouched += TICK
            return -HAUL * self.away
        if self._sprung > LONGEST_SPRING or (self._sprung and 0 < speed <= last):
            self._body.physics.material = self._relaxed
            return None
        self._sprung += TICK
        return 0j
