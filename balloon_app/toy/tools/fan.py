"""Blows from the pointer, into the room."""

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray, as_vector, norm, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.events import Event, EventKind
from balloon_app.toy.rules.spatial import UP, inside_room, on_plane
from balloon_app.toy.rules.tool import BreezeSign, FanSign, Tool, ToolPress

FAN_SPEED = 4.5  # m/s


class Fan(ToolPress):
    """Stands under the pointer, a little in front of the focus, and turns towards the nearest balloon."""

    def act(self, ray: Ray) -> None:
        forward = np.array(ray.direction)
        position = inside_room(on_plane(ray, self.focus - 0.25 * forward, forward), 0.05)
        nearest = min(self.room.balloons, key=lambda balloon: norm(balloon.center - position), default=None)
        aim = unit(unit(nearest.center - position) + 0.35 * UP) if nearest else forward
        self._direction: Floats = unit(self._direction + 0.1 * aim) if self.ticks else aim
        self._show(position, self._direction, 0.08)
        self.room.events.append(Event(EventKind.FAN, as_vector(position)))
        for balloon in self.room.balloons:
            offset = balloon.center - position
            spread = max(float(unit(offset) @ self._direction), 0.0) ** 3 / (1 + (norm(offset) / 0.9) ** 2)
            gust = np.sin(np.array([7.1, 5.3, 6.2]) * self.ticks * TICK + balloon.key)
            balloon.body.wind = (self._direction + 0.3 * gust) * (FAN_SPEED * spread)
            balloon.spin_up(np.roll(gust, 1) * (12.0 * spread))

    def lift(self) -> None:
        for balloon in self.room.balloons:
            balloon.body.wind = (0, 0, 0)


TOOL = Tool(
    "fan",
    "Fan",
    order=40,
    key="F",
    icon="M2.5 8.5 L11 8.5 C15 8.5 15 3.5 11.6 3.5 C10.4 3.5 9.6 4.2 9.3 5 "
    "M2.5 12.5 L18 12.5 C22.6 12.5 22.6 6.8 18.8 6.8 C17.8 6.8 17 7.3 16.6 8 "
    "M2.5 16.5 L13.5 16.5 C17.5 16.5 17.5 21.5 14.1 21.5 C12.9 21.5 12.1 20.8 11.8 20",
    tip="Blow it about",
    press=Fan,
    hint="Hold the button down to blow",
    signs=(BreezeSign(), FanSign()),
    needs_balloon=False,
    always_cursor=True,
)
