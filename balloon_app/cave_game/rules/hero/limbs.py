"""Bumps and spikes at work: raising and pointing them, shoving off the rock, and holding on to it."""

import cmath
from collections.abc import Callable, Sequence

from balloon_app.cave_game.rules import effects
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.hero.aiming import Threat, bump_aim, spike_aim
from balloon_app.cave_game.rules.hero.body import PlanarBody
from balloon_app.cave_game.rules.hero.regions import (
    DIRECTIONS,
    SPIKE_REACH,
    Region,
    region_towards,
    regions_of,
    wishes,
)
from balloon_app.cave_game.rules.hero.shove import Shove
from balloon_app.cave_game.rules.space import heading
from balloon_app.scene.events import EventKind

LOYALTY = 0.66  # rad that the aim may stray from a raised region before the next takes over
TOUCHING = 0.004  # m from the rock
SHOVE_REST = 0.6  # s before the same bump shoves again
GRIP_SLACK = 0.6  # radii beyond a spike's tip from which it draws itself to the rock
GRIP_RATE = 9.0  # 1/s
GRIP_SWAY = 0.13  # of the wind still moves a balloon that is holding on
_FAN = tuple(cmath.rect(1, angle) for angle in (0, -0.28, 0.28, -0.56, 0.56))  # where a spike feels for it


class Limbs:
    def __init__(self, cavern: Cavern, body: PlanarBody, emit: Callable[..., None]) -> None:
        self._cavern, self._body, self._emit = cavern, body, emit
        self.regions = regions_of(body.physics.skin)
        self.grip: tuple[Region, complex] | None = None  # the spike, and the point of rock that it holds
        self.lean: float | None = None  # rad: the tilt that points the aimed bump or spike, while it is up
        self._aimed = 0  # that region

    def shape(
        self, command: FlightCommand, threats: Sequence[Threat], facing: complex, stirring: bool, most: int
    ) -> None:
        bumps, spikes = command.bumps, command.spikes
        if command.spike or command.bump:
            self._aim(command, threats, facing, stirring)
            aimed = frozenset({self._aimed})
            bumps, spikes = (bumps, spikes | aimed) if command.spike else (bumps | aimed, spikes)
        elif self.regions[self._aimed].raised is None:
            self.lean = None
        for index, wanted in enumerate(wishes(bumps, spikes, self.regions, most)):
            if self.regions[index].ask(wanted):
                raised = self.regions[index].raised
                self._body.physics.set_region(index, raised == EventKind.BUMP, raised == EventKind.SPIKE)
                self._emit(raised or EventKind.FLATTEN, 0.7)

    def _aim(
        self, command: FlightCommand, threats: Sequence[Threat], facing: complex, stirring: bool
    ) -> None:
        if self.grip and command.spike and not command.aim:
            return
        body, rock, steering = self._body, self._cavern.rock, complex(command.steer, command.inflate)
        if command.spike:
            aim = command.aim or spike_aim(body, rock, threats, steering, stirring) or facing
        else:
            aim = command.aim or bump_aim(body, rock, threats, steering) or facing
        if self.lean is None or abs(cmath.phase(aim / DIRECTIONS[self._aimed])) > LOYALTY:
            self._aimed = region_towards(aim)
        self.lean = cmath.phase(aim / DIRECTIONS[self._aimed])

    def shove(self) -> Shove | None:
        """Begins when the solver finds a bump pressing on the rock."""
        body, rock = self._body, self._cavern.rock
        for region in self.regions:
            if region.raised == EventKind.BUMP and region.bumped and not region.spent:
                wall, gap = rock.nearest(body.points(region.bump_vertices))
                if gap < TOUCHING and body.contacts():
                    region.spent, self.grip = SHOVE_REST, None
                    return Shove(body, wall, rock.away(wall))
        return None

    def hold_on(self, willing: bool) -> None:
        if self.grip and not (willing and self.grip[0].raised == EventKind.SPIKE):
            self.grip = None
        for region in self.regions if willing and not self.grip else ():
            if region.raised == EventKind.SPIKE and region.spiked and (hold := self._hold_for(region)):
                self.grip = region, hold
                self._emit(CaveEventKind.GRIP, 1.0, hold)
                self._cavern.effects.spray(effects.GRIT, hold, -0.4 * region.direction)
                return

    def pull(self, wind: complex) -> complex | None:
        """The acceleration that keeps the spike's tip on its hold, if it has one."""
        if self.grip is None:
            return None
        (region, hold), body = self.grip, self._body
        tip = body.point(region.tip)
        lack = 0.5 * GRIP_RATE * (hold - tip) + GRIP_SWAY * wind - body.velocity
        return 2 * GRIP_RATE * lack

    def _hold_for(self, region: Region) -> complex | None:
        """The nearest rock that a spike can reach, straight ahead of it or a little to one side."""
        body, rock = self._body, self._cavern.rock
        reach, ahead = (SPIKE_REACH + GRIP_SLACK) * body.radius, heading(body.point(region.tip) - body.center)
        hits = [(rock.cast(body.center, ahead * turn, reach), ahead * turn) for turn in _FAN]
        nearest = min((way * far for far, way in hits if far is not None), key=abs, default=None)
        return None if nearest is None else body.center + nearest
