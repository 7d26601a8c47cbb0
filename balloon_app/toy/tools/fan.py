"""Blows from the pointer, into the room."""

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import UP, Ray, as_vector, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.rays import on_plane
from balloon_app.toy.rules.tool import BreezeSign, FanSign, Tool, ToolPress

FAN_SPEED = 4.5  # m/s
GUST_RATES = np.array([7.1, 5.3, 6.2])  # rad/s
LOW = (0.3, 0.5)  # m above the floor, at which all of its air turns upwards, and none
FOUNTAIN_REACH = 0.45  # m to each side
FOUNTAIN_SHAPE = (1.0, 0.45, 0.4)  # It is taller and deeper than it is wide.
NEAREST = 0.1  # m: a balloon that is this much further than the nearest counts e times less in its aim


class Fan(ToolPress):
    """Stands under the pointer, a little in front of the focus, and turns towards the nearest balloons."""

    def act(self, ray: Ray) -> None:
        balloons, forward = self.room.balloons, np.array(ray.direction)
        position = self.room.inside(on_plane(ray, self.focus - 0.25 * forward, forward), 0.05)
        offsets = balloons.state.centers - position
        distances = np.sqrt(np.einsum("ij,ij->i", offsets, offsets)) + 1e-9
        ways, aim = offsets / distances[:, None], forward
        if balloons:
            nearness = np.exp((distances.min() - distances) / NEAREST)
            aim = unit(nearness @ ways / nearness.sum() + 0.35 * UP)
        lowness = min(max((LOW[1] - position[1]) / (LOW[1] - LOW[0]), 0.0), 1.0)
        updraughts = np.zeros(len(balloons))
        if lowness:  # The floor turns its air upwards, which lifts whatever lies round it in a fountain.
            reaches = np.linalg.norm(offsets * FOUNTAIN_SHAPE, axis=1) / FOUNTAIN_REACH
            updraughts = lowness / (1 + reaches**4) * ~balloons.column("hovers")
            aim = unit(aim + 2 * UP * updraughts.max(initial=0))
        self._direction: Floats = unit(self._direction + 0.1 * aim) if self.ticks else aim
        self._show(position, self._direction, 0.08)
        self.room.events.append(Event(EventKind.FAN, as_vector(position)))

        spreads = np.maximum(ways @ self._direction, 0) ** 3 / (1 + (distances / 0.9) ** 2) * (1 - updraughts)
        gusts = np.sin(GUST_RATES * (self.ticks * TICK) + balloons.column("key")[:, None])
        stream = (self._direction + 0.3 * gusts) * spreads[:, None]
        fountain = (UP + 0.3 * gusts + offsets * (0.6, 0, 0)) * updraughts[:, None]
        balloons.column("wind")[:] += FAN_SPEED * (stream + fountain)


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
    rough=True,
    hint="Hold the button down to blow",
    signs=(BreezeSign(), FanSign()),
    needs_balloon=False,
    always_cursor=True,
)
