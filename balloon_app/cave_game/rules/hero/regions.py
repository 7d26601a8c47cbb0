"""The six regions in flight: which are up, and which of the skin they are made of."""

import cmath
import math

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.tick import TICK
from balloon_app.cave_game.rules.space import clamp
from balloon_app.mesh.regions import BUMP_HEIGHT, SPIKE_HEIGHT, Feature, features_of
from balloon_app.mesh.skin import REGION_COUNT, Skin
from balloon_app.scene.events import EventKind

DIRECTIONS = tuple(cmath.rect(1, 2 * math.pi * region / REGION_COUNT) for region in range(REGION_COUNT))
BUMP_REACH = 1 + BUMP_HEIGHT  # radii from the centre
SPIKE_REACH = 1 + SPIKE_HEIGHT  # radii
SHORTEST_RAISE = 0.4  # s, so that a tap of the key is enough
RISE_SECONDS = 0.25  # as the body eases
WORKING_HEIGHT = 0.25  # of a full one
_FOOT = 0.25  # of its height: lower skin is no part of a bump or spike


def region_towards(direction: complex) -> int:
    return round(cmath.phase(direction) / (2 * math.pi) * REGION_COUNT) % REGION_COUNT


def _standing_out(feature: Feature) -> NDArray[np.int64]:
    heights = np.linalg.norm(feature.offsets, axis=1)
    return np.asarray(feature.vertices[heights > _FOOT * heights.max()], np.int64)


class Region:
    def __init__(self, direction: complex, tip: int, bump: Feature, spike: Feature) -> None:
        self.direction, self.tip = direction, tip
        self.bump_vertices, self.spike_vertices = _standing_out(bump), _standing_out(spike)
        self.raised: EventKind | None = None  # BUMP or SPIKE
        self.bump = self.spike = 0.0  # heights, 0..1
        self.age = 0.0  # s since `raised` changed
        self.limp = 0.0  # s until it can rise again
        self.spent = 0.0  # s until it can shove again

    def ask(self, wanted: EventKind | None) -> bool:
        """Advance by a tick with this key held. Returns whether the region changed its mind."""
        self.age += TICK
        if not (wanted or self.raised or self.bump or self.spike or self.limp or self.spent):
            return False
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


def regions_of(skin: Skin) -> list[Region]:
    features = features_of(skin)
    return [
        Region(direction, int(skin.region_centers[index]), features[index], features[REGION_COUNT + index])
        for index, direction in enumerate(DIRECTIONS)
    ]


def wishes(
    bumps: frozenset[int], spikes: frozenset[int], regions: list[Region], most: int
) -> list[EventKind | None]:
    """What each region is asked to be. When too many are asked for, those that are up keep their place."""
    asked = [index for index in range(REGION_COUNT) if index in spikes or index in bumps]
    allowed = sorted(asked, key=lambda index: regions[index].raised is None)[:most]
    return [
        None if index not in allowed else EventKind.SPIKE if index in spikes else EventKind.BUMP
        for index in range(REGION_COUNT)
    ]
