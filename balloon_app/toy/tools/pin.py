"""Pops the balloon under the pointer."""

import numpy as np

from balloon_app.base.vectors import Ray, norm
from balloon_app.scene.rays import on_plane
from balloon_app.toy.rules.tool import RodSign, Tool, ToolPress

PIN_TICKS = 10  # between two pops, so that one press does not run through a whole row
SWEEPING_TICKS = 3  # the same, once the pin has moved on
MOVED_ON = 0.01  # rad
_HEAD = (0.075, 0.075, 0.05)  # m from the point
_GLINT = (0.0685, 0.078, 0.066)


class Pin(ToolPress):
    _popped_at, _aim = -PIN_TICKS, np.zeros(3)

    def act(self, ray: Ray) -> None:
        direction = np.array(ray.direction)
        picked = self.room.balloons.pick(ray)
        self._show(picked[1] if picked else on_plane(ray, self.focus, direction), direction, 0.02)
        wait = SWEEPING_TICKS if norm(direction - self._aim) > MOVED_ON else PIN_TICKS
        if picked and self.ticks >= self._popped_at + wait:
            self.room.prick(picked.balloon, picked.vertex, pinned=True)
            self._popped_at, self._aim = self.ticks, direction


TOOL = Tool(
    "pin",
    "Pin",
    order=30,
    key="J",
    icon="O16.8 7.2 4 F M13.5 10.5 L3 21 P3 21",
    tip="Pop it",
    press=Pin,
    feels="frightening",
    hint="Click a balloon to pop it, or sweep through several",
    signs=(
        RodSign((0, 0, 0), _HEAD, (0.0006, 0.003), (0.24, 0.19, 0.31, 1.0)),
        RodSign((0.002, 0.002, 0.002), _HEAD, (0.0002, 0.0015), (0.86, 0.89, 0.95, 1.0)),
        RodSign(_HEAD, _HEAD, (0.0155, 0.0155), (0.24, 0.19, 0.31, 1.0)),
        RodSign(_HEAD, _HEAD, (0.014, 0.014), (1.0, 0.78, 0.18, 1.0)),
        RodSign(_GLINT, _GLINT, (0.0036, 0.0036), (1.0, 1.0, 1.0, 0.9)),
    ),
    needs_balloon=False,
    always_cursor=True,
)
