"""Carries a balloon, or all the words, to where they then stay."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from balloon_app.base.vectors import Ray, norm
from balloon_app.toy.rules.hover import pull_towards
from balloon_app.toy.rules.spatial import on_plane
from balloon_app.toy.rules.tool import RingSign, Tool, ToolPress

if TYPE_CHECKING:
    from balloon_app.toy.rules.toy_balloon import ToyBalloon

TOGETHER = "arrange.together"  # the option: whether a letter takes the others with it
CARRYING_RATE = 16.0  # rad/s
CLICK = 0.008  # m: a press that moves less only selects


class Carry(ToolPress):
    _carried: tuple[ToyBalloon, ...] = ()
    _moving = False

    def act(self, ray: Ray) -> None:
        from balloon_app.toy.features.arranging.rules import hold
        from balloon_app.toy.features.cards.rules.setting import found, shift

        room = self.room
        if not self._carried:
            if (picked := room.pick(ray)) is None:
                return
            room.selected, self._point, _ = picked
            words = found(room, room.banner.identities if room.options.get(TOGETHER) else ())
            self._carried = tuple(words) if picked[0] in words else (picked[0],)
            # Along the wall that is faced most nearly, so that a banner stays flat.
            self._forward = np.round(np.array(ray.direction) / np.abs(ray.direction).max() * 0.51)
        point = on_plane(ray, self._point, self._forward)
        self._moving |= norm(point - self._point) > CLICK
        if self._moving:
            for balloon in filter(room.balloons.__contains__, self._carried):
                station = hold(room, balloon)
                shift(balloon, point - self._point)
                pull_towards(balloon, np.array(station.position), CARRYING_RATE, 0.9, 60.0)
                balloon.held = True
            self._point = point
        self._show(point, self._forward, 0.02)


TOOL = Tool(
    "arrange",
    "Arrange",
    order=180,
    key="",
    icon="M12 3 L12 21 M3 12 L21 12 M9 5.8 L12 2.8 L15 5.8 M9 18.2 L12 21.2 L15 18.2 "
    "M5.8 9 L2.8 12 L5.8 15 M18.2 9 L21.2 12 L18.2 15",
    tip="Move, turn, resize and copy",
    press=Carry,
    hint="Drag a balloon, and it stays where you put it",
    signs=(RingSign(0.7, pixels=9),),
    door="make",
)
