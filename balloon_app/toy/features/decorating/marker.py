"""Draws on the skin, or rubs out."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray, as_vector, norm, unit
from balloon_app.scene.decor.decoration import MOST_MARKS, PenLine
from balloon_app.scene.decor.home import home_skin
from balloon_app.scene.events import EventKind
from balloon_app.toy.features.decorating.rules import SkinPress, SkinSpot, between
from balloon_app.toy.rules.tool import Tool

if TYPE_CHECKING:
    from balloon_app.scene.balloon import LiveBalloon

NIB_RADII = (0.007, 0.13)  # of the skin's slimness
ERASER = 2.5  # times as wide
STEP = 0.05  # of the skin's slimness: the most between two points, so that the line keeps to the skin
JUMP = 6.0  # steps: the pointer has passed to another limb
MOST_STEPS = 16  # in a tick
LAG = 0.45  # of the way to the pointer is left for later ticks, which rounds off a shaky hand's corners
LONGEST_LINE = 200  # points; it goes on as another


class Marker(SkinPress):
    size_field = "nib"  # of the Kit

    def begin(self, balloon: LiveBalloon, ray: Ray) -> None:
        self._slimness = home_skin(balloon.skin).slimness
        self._aim = np.array(ray.direction)
        self._path: list[np.ndarray] = []

    def work(self, balloon: LiveBalloon, ray: Ray) -> None:
        self._ray = ray
        self._advance(balloon, 1 - LAG)

    def lift(self) -> None:
        if self.balloon and self.balloon in self.room.balloons:
            self._advance(self.balloon, 1.0)

    def _advance(self, balloon: LiveBalloon, share: float) -> None:
        origin, turn = self._ray.origin, share * (self._ray.direction - self._aim)
        travel = norm(turn) * norm(balloon.center - origin) / balloon.radius
        steps = min(math.ceil(travel / (STEP * self._slimness) + 1e-9), MOST_STEPS)
        for _ in range(steps):
            self._aim = self._aim + turn / steps
            self._reach(
                balloon, self.spot_on(balloon, Ray(origin, as_vector(unit(self._aim)))), travel / steps
            )
        if self._path and travel / TICK > 0.2:
            self.room.events.append(balloon.event(EventKind.RUB, min(travel / TICK / 12, 0.45)))

    def _reach(self, balloon: LiveBalloon, spot: SkinSpot | None, step: float) -> None:
        if spot is None:
            self._path = []
            return
        kit, decoration = self.kit, balloon.decoration
        radius = self._slimness * between(NIB_RADII, kit.nib) * (ERASER if kit.erasing else 1)
        gap = norm(spot.place - self._path[-1][0]) if self._path else math.inf
        if gap < min(0.3 * radius, 0.2 * STEP * self._slimness) or len(decoration.marks) >= MOST_MARKS:
            return
        if gap > JUMP * max(STEP * self._slimness, step):
            self._path = []
        if not self._path or len(self._path) == LONGEST_LINE:
            self._path, self._under = self._path[-1:], decoration
        self._path.append(np.array([spot.place, spot.normal]))
        line = PenLine(np.array(self._path, np.float32), radius, None if kit.erasing else kit.ink)
        balloon.decoration = self._under.with_mark(line)


TOOL = Tool(
    "marker",
    "Decorate",
    order=130,
    key="",
    icon="M2.5 21.5 C5 19.5 3.5 14.6 7.6 13.6 C10.4 13.2 12 15.6 11.2 18 C10 21.4 6 22 2.5 21.5 Z F "
    "M9.4 13.4 L18.6 3.4 C20.4 1.8 22.6 4 21 5.8 L11.8 15.8 M6 3.5 L6 8.5 M3.5 6 L8.5 6 "
    "M19 15.5 L19 19.5 M17 17.5 L21 17.5 P2.5 21.5",
    tip="Draw on it, or add stickers, words, a photo or a face",
    press=Marker,
    hint="Draw on a balloon. Drag beside it to look round",
    traces=True,
    door="make",
)
