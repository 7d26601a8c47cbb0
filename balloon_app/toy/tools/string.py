"""Cuts the strings that the pointer crosses. A press on a balloon ties or unties it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from balloon_app.base.vectors import Ray, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules.tool import Tool, ToolPress

if TYPE_CHECKING:
    from balloon_app.toy.rules.toy_balloon import ToyBalloon

SCISSORS_REACH = 0.012  # rad


class Stringing(ToolPress):
    def act(self, ray: Ray) -> None:
        if not self.ticks:
            self._last = ray
            if picked := self.room.pick(ray):
                self.room.selected = picked[0]
                self.room.toggle_string(picked[0])
                self._spared: ToyBalloon | None = picked[0]
            else:
                self._spared = None
        for balloon in self.room.balloons:
            if (
                balloon.string
                and balloon.tied
                and balloon is not self._spared
                and self._crosses(ray, balloon.string.points)
            ):
                self.room.toggle_string(balloon)
        self._last = ray

    def _crosses(self, ray: Ray, points: Floats) -> bool:
        """Whether the pointer came near the string on its way here since the last tick."""
        start, end = np.array(self._last.direction), np.array(ray.direction)
        sweep = np.linspace(start, end, 2 + math.ceil(norm(end - start) / SCISSORS_REACH))
        sights = np.linspace(points[:-1], points[1:], 4, endpoint=False).reshape(-1, 3) - ray.origin
        cosines = (sights / np.linalg.norm(sights, axis=1, keepdims=True)) @ (
            sweep.T / np.linalg.norm(sweep, axis=1)
        )
        return bool(cosines.max() > math.cos(SCISSORS_REACH))


TOOL = Tool(
    "string",
    "String",
    order=50,
    key="Y",
    icon="M12 11.5 C7.5 9 7 2 12 2 C17 2 16.5 9 12 11.5 Z M12 11.5 "
    "C12 14.5 6.5 14 6.5 17 C6.5 20 12.5 19 11.5 16.6 "
    "C10.8 15 8.6 16.6 10.4 19.2 C12 21.4 15.5 18.6 18 22 P12 12",
    tip="Tie and cut strings",
    press=Stringing,
    hint="Click a balloon to tie it, or swipe a string to cut it",
    needs_balloon=False,
    always_cursor=True,
)
