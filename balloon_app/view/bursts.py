"""The scraps of rubber balloons that have burst. They are only drawn: nothing in the world feels them."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from balloon_app.base.vectors import Bounds
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.world import World
from balloon_app.scene.debris.scraps import SNAP_TICKS, TornSkin
from balloon_app.scene.frame import BalloonView, ScrapView

MOST_SKINS = 8
RADIUS_RANGE = (0.03, 1.0)  # m: the toy's tearing is made for party balloons
REACH = 1000.0  # m that scraps may go in any direction


class Scrap(NamedTuple):
    origin: Floats  # in the world, of the view's positions
    view: ScrapView

    def seen_from(self, point: Floats) -> ScrapView:
        return replace(self.view, positions=self.view.positions + (self.origin - point).astype(np.float32))


class Scraps:
    def __init__(self, world: World) -> None:
        self._world, self._random = world, np.random.default_rng(0)
        self._skins: deque[tuple[TornSkin, Floats, float]] = deque(maxlen=MOST_SKINS)  # origin; last time

    def tear(self, whole: BalloonView, origin: Floats, vertex: int, velocity: Floats) -> None:
        """`whole` is measured from `origin`."""
        if not RADIUS_RANGE[0] <= whole.radius <= RADIUS_RANGE[1]:
            return
        world = self._world
        floor = -REACH if world.floor is None else max(world.floor - origin[1], -REACH)
        # They fall as on Earth, so anywhere else they are shown only while they snap back.
        lasts = np.inf if np.allclose(world.gravity, (0, -9.81, 0), atol=1) else 2 * SNAP_TICKS / 60
        bounds = Bounds((-REACH, floor, -REACH), (REACH, REACH, REACH))
        self._skins.append(
            (TornSkin(whole, vertex, velocity, bounds, self._random), origin, world.time + lasts)
        )

    def tick(self) -> None:
        for entry in list(self._skins):
            skin, _, until = entry
            skin.tick()
            if skin.gone or self._world.time > until:
                self._skins = deque((one for one in self._skins if one is not entry), MOST_SKINS)

    def views(self) -> list[Scrap]:
        return [Scrap(origin, skin.view(1.0)) for skin, origin, _ in self._skins]
