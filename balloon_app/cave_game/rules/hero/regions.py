"""The six regions in flight: which are up, and which way they guard."""

import cmath
import math

from balloon_app.balloon.events import EventKind
from balloon_app.base.tick import TICK
from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.cave_game.rules.space import along, clamp
from balloon_app.mesh.regions import BUMP_HEIGHT, SPIKE_HEIGHT
from balloon_app.mesh.skin import REGION_COUNT

DIRECTIONS = tuple(cmath.rect(1, 2 * math.pi * region / REGION_COUNT) for region in range(REGION_COUNT))
GUARD_ANGLE = math.radians(48)  # each way: either upper region guards what comes from straight above
BUMP_REACH = 1 + BUMP_HEIGHT  # radii from the centre
SPIKE_REACH = 1 + SPIKE_HEIGHT  # radii
SHORTEST_RAISE = 0.4  # s, so that a tap of the key is enough
RISE_SECONDS = 0.25  # as the body eases
WORKING_HEIGHT = 0.25  # of a full one


def region_towards(direction: complex) -> int:
    return round(cmath.phase(direction) / (2 * math.pi) * REGION_COUNT) % REGION_COUNT


class Region:
    def __init__(self, direction: complex) -> None:
        self.direction = direction
        self.raised: EventKind | None = None  # BUMP or SPIKE
        self.bump = self.spike = 0.0  # heights, 0..1
        self.age = 0.0  # s since `raised` changed
        self.limp = 0.0  # s until it can rise again
        self.spent = 0.0  # s until it can shove again

    def ask(self, wanted: EventKind | None) -> bool:
        """Advance by a tick with this key held. Returns whether the region changed its mind."""
        self.age += TICK
        self.limp, self.spent = max(self.limp - TICK, 0.0), max(self.spent - TICK, 0.0)
        if wanted is None and self.age < SHORTEST_RAISE:
            wanted = self.raised
        if self.limp:
            wanted = None
        changed = wanted != self.raised
        if changed:
            self.raised, self.age = wanted, 0.0
        step = TICK / RISE_SECONDS
        self.bump = clamp(self.bump + (step if wanted == EventKind.BUMP else -step))
        self.spike = clamp(self.spike + (step if wanted == EventKind.SPIKE else -step))
        return changed

    @property
    def bumped(self) -> bool:
        return self.bump >= WORKING_HEIGHT

    @property
    def spiked(self) -> bool:
        return self.spike >= WORKING_HEIGHT

    def faces(self, direction: complex) -> bool:
        return along(direction, self.direction) >= math.cos(GUARD_ANGLE) * abs(direction)


def wishes(command: FlightCommand, regions: list[Region], most: int) -> list[EventKind | None]:
    """What each region is asked to be. When too many are asked for, those that are up keep their place."""
    asked = [index for index in range(REGION_COUNT) if index in command.spikes or index in command.bumps]
    allowed = sorted(asked, key=lambda index: regions[index].raised is None)[:most]
    return [
        None if index not in allowed else EventKind.SPIKE if index in command.spikes else EventKind.BUMP
        for index in range(REGION_COUNT)
    ]
