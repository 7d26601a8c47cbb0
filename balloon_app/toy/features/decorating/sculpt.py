"""Pulls lumps out of the rest shape, or pushes dents into it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray, as_vector, at_most, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.decor.decoration import MOST_PULLS, Pull
from balloon_app.scene.decor.home import home_skin
from balloon_app.scene.events import EventKind
from balloon_app.scene.needs import Need
from balloon_app.scene.rays import on_plane
from balloon_app.toy.features.decorating.rules import SkinPress, SkinSpot, between
from balloon_app.toy.rules.tool import RingSign, Tool

if TYPE_CHECKING:
    from balloon_app.scene.balloon import LiveBalloon

THUMB_RADII = (0.22, 0.85)  # girths; the lengths below are in thumb radii
LONGEST_PULL = 3.0
HELD_HEIGHT = 0.65  # of the lump or dent that a press makes without moving
FOLLOWING, SINKING = 0.5, 0.04  # of the way that is left, per tick: for a pull, and for a push
LIFT = 0.6  # A lump that is dragged along the skin rises by this share, or it would fold over.
FURROW = (0.45, 0.14)  # the step between the dents that a drag leaves, and how deep each starts


class Sculpt(SkinPress):
    _spot: SkinSpot | None = None

    def begin(self, balloon: LiveBalloon, ray: Ray) -> None:
        self._radius = home_skin(balloon.physics.skin).girth * between(THUMB_RADII, self.kit.thumb)
        if balloon.kind.has_regions and (spot := self.spot_on(balloon, ray)):
            self._forward = np.array(ray.direction)
            self._scale = float(np.sqrt(norm(np.cross(*spot.stretching(self._radius)[1]))))  # m in a unit
            self._take_hold(balloon, spot, 0.0)
            self.room.events.append(
                balloon.event(EventKind.FLATTEN if self.kit.pushing else EventKind.BUMP, 0.6)
            )

    def _take_hold(self, balloon: LiveBalloon, spot: SkinSpot, height: float) -> None:
        self._spot, self._under = spot, balloon.decoration.pulls
        self._offset = height * self._radius * spot.normal

    def work(self, balloon: LiveBalloon, ray: Ray) -> None:
        if self._spot is None or len(self._under) >= MOST_PULLS:
            return
        pointer = on_plane(ray, self._spot.point, self._forward)
        if self.kit.pushing:
            spot = self.spot_on(balloon, ray)
            if spot and norm(pointer - self._spot.point) > FURROW[0] * self._radius * self._scale:
                self._take_hold(balloon, spot, -FURROW[1])
            step = SINKING * (-HELD_HEIGHT * self._radius * self._spot.normal - self._offset)
        else:
            drag = (pointer - self._spot.point) @ balloon.rotation / self._scale
            step = FOLLOWING * (self._pulled(drag, self._spot.normal) - self._offset)
        self._show(pointer, self._forward, self._radius * self._scale)
        if (speed := norm(step) / self._radius / TICK) > 0.02 and len(self._under) < MOST_PULLS:
            self._offset = self._offset + step
            center, normal, offset = map(as_vector, (self._spot.place, self._spot.normal, self._offset))
            pulls = (*self._under, Pull(center, normal, offset, self._radius))
            balloon.decoration = replace(balloon.decoration, pulls=pulls)
            if speed > 0.5:
                self.room.events.append(balloon.event(EventKind.RUB, min(speed / 12, 0.5), pointer))

    def _pulled(self, drag: Floats, normal: Floats) -> Floats:
        out = float(drag @ normal)
        least = max(HELD_HEIGHT * self._radius, LIFT * norm(drag - out * normal))
        return at_most(drag + max(least - out, 0) * normal, LONGEST_PULL * self._radius)


TOOL = Tool(
    "sculpt",
    "Sculpt",
    order=160,
    key="",
    icon="M11 5.5 C6 5.5 2.8 9 2.8 13.4 C2.8 18 6.4 21.2 10.8 21.2 C15.2 21.2 18.4 18 18.4 13.4 "
    "C18.4 10.6 21.6 8.4 21.2 4.8 C21 2.6 18.4 2.4 16.8 3.2 C14.6 4.2 13.6 5.5 11 5.5 Z "
    "M6.4 13 C6.6 11.2 7.8 9.8 9.6 9.4",
    tip="Pull or push it anywhere, and it stays",
    press=Sculpt,
    need=Need.SHAPING,
    hint="Drag a lump out of a balloon",
    signs=(RingSign(0.35),),
    door="make",
)
