"""A net under the ceiling, which is drawn aside from the middle."""

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.obstacle import Box
from balloon_app.physics.world import World
from balloon_app.toy.rules import prop_sizes, room_plan

HEIGHT = prop_sizes.NET_HEIGHT
OPENING_TIME = 2.6  # s
MESHES = (14, 16)  # across each half, and from back to front
SAG = 0.035  # m
FADING = 0.25  # the last share of its opening
THICKNESS = 0.1  # m, of the boxes that stand for it
CORD = (0.0028, (1.0, 0.97, 0.9, 1.0))  # half its width in m, and its colour


class Net:
    def __init__(self, world: World, front: float, opened: float) -> None:
        self.opened, self._world, self._front = opened, world, front  # 0..1
        size = (room_plan.HALF_WIDTH + 0.1, THICKNESS, 2 * room_plan.HALF_DEPTH + 0.2)
        self._halves = {side: Box(self._middle(side), size, friction=0.0) for side in (-1, 1) if opened < 1}
        for half in self._halves.values():
            world.add_obstacle(half)

    def open_further(self) -> None:
        self.opened = min(self.opened + TICK / OPENING_TIME, 1.0)
        for side, half in self._halves.items():
            half.position = self._middle(side)
        if self.opened == 1:
            self.remove()

    def remove(self) -> None:
        while self._halves:
            self._world.remove(self._halves.popitem()[1])

    @property
    def _gap(self) -> float:
        """From the middle to each half's edge, in m."""
        return (room_plan.HALF_WIDTH - 0.06) * self.opened**2 * (3 - 2 * self.opened)

    def _middle(self, side: int) -> tuple[float, float, float]:
        return side * (self._gap + room_plan.HALF_WIDTH / 2 + 0.05), HEIGHT - THICKNESS / 2, 0.0

    def cords(self) -> Floats:
        """It fades as it bunches at the walls."""
        if self.opened == 1:
            return np.zeros((0, 12))
        across, along = np.meshgrid(*(np.linspace(0, 1, count + 1) for count in MESHES), indexing="ij")
        x = self._gap + (room_plan.HALF_WIDTH - self._gap) * across
        y = HEIGHT - SAG * np.sin(np.pi * across) * (1 + 3 * self.opened)
        knots = np.stack([x, y, along * (self._front + room_plan.HALF_DEPTH) - room_plan.HALF_DEPTH], axis=2)
        hem = knots[:, -1]  # The front is laced up to the ceiling.
        top = hem * (1, 0, 1) + (0, room_plan.HEIGHT, 0)
        middle = (hem + top) / 2
        pairs = [(knots[:-1], knots[1:]), (knots[:, :-1], knots[:, 1:])]
        pairs += [
            pair
            for low, high in ((hem, middle), (middle, top))
            for pair in ((low[:-1], high[1:]), (low[1:], high[:-1]))
        ]
        ends = np.vstack([np.stack(pair, axis=-2).reshape(-1, 2, 3) for pair in pairs])
        ends = np.vstack([ends, ends * (-1, 1, 1)])
        rows = np.empty((len(ends), 12))
        rows[:, :3], rows[:, 4:7] = ends[:, 0], ends[:, 1]
        rows[:, [3, 7]], rows[:, 8:] = CORD
        rows[:, 11] = min((1 - self.opened) / FADING, 1)
        return rows
