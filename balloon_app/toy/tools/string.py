"""Cuts the strings that the pointer crosses. A press on a balloon ties or unties it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from balloon_app.base.vectors import Ray, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules.tool import Tool, ToolPress

if TYPE_CHECKING:
    from balloon_app.scene.balloon import LiveBalloon

SCISSORS_REACH = 0.012  # rad


class Stringing(ToolPress):
    _spared: LiveBalloon | None = None  # the one that this press began on

    def act(self, ray: Ray) -> None:
        room = self.room
        if not self.ticks:
            self._last = ray
            if picked := room.balloons.pick(ray):
                self._spared = room.selected = picked.balloon
                self._toggle(picked.balloon)
        state = room.balloons.state
        crossed = state.string_tied & self._crossed(ray, state.string_points)
        for row, number in zip(state.string_rows[crossed], state.string_ids[crossed], strict=True):
            if (balloon := room.balloons[row]) is not self._spared:
                room.cut(balloon, next(tie for tie, string in balloon.strings if string.id == number))
        self._last = ray

    def _toggle(self, balloon: LiveBalloon) -> None:
        self.room.toggle_string(balloon)

    def _crossed(self, ray: Ray, strings: Floats) -> np.ndarray:
        """Which of them the pointer came near on its way here since the last tick."""
        start, end = np.array(self._last.direction), np.array(ray.direction)
        sweep = np.linspace(start, end, 2 + math.ceil(norm(end - start) / SCISSORS_REACH))
        sights = np.linspace(strings[:, :-1], strings[:, 1:], 4, endpoint=False) - ray.origin
        sights /= np.linalg.norm(sights, axis=-1, keepdims=True)
        cosines = sights @ (sweep.T / np.linalg.norm(sweep, axis=1))
        return cosines.max(axis=(0, 2, 3)) > math.cos(SCISSORS_REACH)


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
    rough=True,
    hint="Click a balloon to tie it, or swipe a string to cut it",
    needs_balloon=False,
    always_cursor=True,
)
