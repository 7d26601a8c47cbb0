"""The bunting and the curtains: pendulums that the wind swings."""

from collections.abc import Callable

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.frame import ClothView

FLAGS = 27  # in each of two rows
FLAG = (0.09, 0.125)  # m wide and long
CURTAIN_GRID = (8, 25)
CURTAIN_TOP, CURTAIN_DROP = 1.885, 1.47  # m
WINDOW_Z = 0.52  # m, as in shaders/room/shape.glsl
CLEARANCE = 0.02  # m from the wall
FLAG_SWING = (9.0, 0.7)  # rad/s, and the share of its length that 1 m/s of wind moves its tip
CURTAIN_SWING = (2.8, 0.13)
DAMPING_RATIO = 0.2


def _string_points(x: Floats) -> Floats:
    """The low row and the high, as in shaders/room/bunting.glsl."""
    low, high = (x / 1.0667 + 0.5) % 1 * 2 - 1, x / 1.6 % 1 * 2 - 1
    y = np.concatenate([0.8 + 0.13 * low**2, 1.74 + 0.16 * high**2])
    return np.stack([np.tile(x, 2), y, np.full_like(y, CLEARANCE - room_plan.HALF_DEPTH)], axis=1)


def _hanging_curtains() -> Floats:
    down, across = np.meshgrid(*(np.linspace(0, 1, count) for count in CURTAIN_GRID), indexing="ij")
    x = CLEARANCE - room_plan.HALF_WIDTH + (0.01 + 0.014 * down) * (1 + np.sin(8 * np.pi * across))
    aside = 0.72 - across * (0.28 - 0.05 * down)
    y = CURTAIN_TOP - CURTAIN_DROP * down
    return np.array([np.stack([x, y, WINDOW_Z + side * aside], axis=2) for side in (-1, 1)])


class Cloth:
    def __init__(self) -> None:
        middles = (np.arange(FLAGS) - FLAGS // 2) * (2 * room_plan.HALF_WIDTH / FLAGS)
        self._corners = np.stack([_string_points(middles + side * FLAG[0] / 2) for side in (-1, 1)], axis=1)
        self._curtains = _hanging_curtains()
        # One pendulum for each flag, then one for each column of the curtains.
        self._places = np.vstack([self._corners.mean(axis=1), self._curtains[:, -3].reshape(-1, 3)])
        swings = np.repeat([FLAG_SWING, CURTAIN_SWING], [2 * FLAGS, 2 * CURTAIN_GRID[1]], axis=0)
        self._rates, self._gives = swings[:, :1], swings[:, 1:]
        self.leans, self._speeds = np.zeros_like(self._places), np.zeros_like(self._places)
        self._seconds = 0.0

    def tick(self, wind_at: Callable[[Floats], Floats]) -> None:
        self._seconds += TICK
        wind = wind_at(self._places)
        flutter = np.sin(
            self._places @ ((7, 0, 11), (3, 0, 5), (5, 0, 9)) - 2.2 * self._rates * self._seconds
        )
        wanted = np.tanh(self._gives * (wind + 0.6 * np.linalg.norm(wind, axis=1, keepdims=True) * flutter))
        self._speeds += (
            self._rates * (self._rates * (wanted - self.leans) - 2 * DAMPING_RATIO * self._speeds) * TICK
        )
        self.leans += self._speeds * TICK

    def view(self) -> ClothView:
        hang = self.leans[: 2 * FLAGS] * (1, 0, 1) + (0, -1, 0)
        hang[:, 2] = np.abs(hang[:, 2])  # The wall turns it back.
        tips = self._corners.mean(axis=1) + FLAG[1] * hang / np.linalg.norm(hang, axis=1, keepdims=True)
        leans = self.leans[2 * FLAGS :].reshape(2, 1, -1, 3) * (1, 0, 1)
        leans[..., 0] = np.abs(leans[..., 0])
        leans[..., 1] = 0.5 * np.sum(leans**2, axis=-1)
        drops = (CURTAIN_TOP - self._curtains[..., 1:2]) ** 2 / CURTAIN_DROP
        return ClothView(np.hstack([self._corners, tips[:, None]]), self._curtains + leans * drops)
