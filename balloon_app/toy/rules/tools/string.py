"""Cuts the strings that the pointer crosses. A press on a balloon ties or unties it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from balloon_app.balloon.arithmetic import norm
from balloon_app.base.vectors import Ray
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules.tools.tool import Tool, ToolPress

if TYPE_CHECKING:
    from balloon_app.toy.rules.balloons.toy_balloon import ToyBalloon

SCISSORS_REACH = 0.012  # rad


class Scissors(ToolPress):
    def act(self, ray: Ray) -> None:
        if not self.ticks:
            self._last = ray
            if picked := self.playroom.pick(ray):
                self.playroom.selected = picked[0]
                self.playroom.toggle_string(picked[0])
                self._spared: ToyBalloon | None = picked[0]
            else:
                self._spared = None
        for balloon in self.playroom.balloons:
            if (
                balloon.string
                and balloon.tied
                and balloon is not self._spared
                and self._crosses(ray, balloon.string.points)
            ):
                self.playroom.toggle_string(balloon)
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
    icon="O6.5 18 3 O17.5 18 3 M8.4 15.6 L18 3 M15.6 15.6 L6 3 P12 7",
    tip="Tie and cut strings",
    press=Scissors,
    hint="Click a balloon to tie it, or swipe a string to cut it",
    needs_balloon=False,
    always_cursor=True,
)
