"""The give of a piece's line or frame in the wind. Its balloons' knots and holds go with it."""

import math

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.physics.material import AIR_DENSITY
from balloon_app.scene.table import BalloonTable
from balloon_app.toy.features.garlands.design import Kind

DRAG = 0.3  # coefficient. It is a lone ball's 0.47, less what neighbours shelter.
RATE, DAMPING_RATIO = 7.0, 0.22  # rad/s, of the slowest swing
SPAN = 1.3  # m of line for each further way of swinging, as between a garland's hooks
MOST_MODES = 24
WALL_GAP = 0.05  # m by which a piece can go towards the wall
STILL = 5e-4  # m


class Sway:
    """Each of the line's modes is a damped spring, which the balloons' drag drives."""

    def __init__(self, kind: Kind, length: float) -> None:
        self._kind, self._length = kind, length
        count = 1 if kind == "column" else min(math.ceil(length / SPAN), MOST_MODES)
        self._orders = np.arange(1, count + 1)
        self._rates = RATE * (1 + 0.35 * (self._orders[:, None] - 1))
        self._ways, self._speeds = np.zeros((2, count, 3))

    def tick(self, balloons: BalloonTable, rows: Indices, along: Floats) -> Floats | None:
        """How far the line has given at each of these, in m. None once it is still."""
        shares = (along / self._length).clip(0, 1)[:, None]
        shapes = shares**2 if self._kind == "column" else np.sin(math.pi * shares * self._orders)
        winds, inertias = balloons.column("wind")[rows], balloons.state.inertias[rows]
        areas = math.pi * balloons.radii[rows] ** 2
        drags = winds * (0.5 * AIR_DENSITY * DRAG * areas * np.linalg.norm(winds, axis=1))[:, None]
        pushes = shapes.T @ drags / (inertias @ shapes**2 + inertias.mean())[:, None]
        self._speeds += (
            (pushes - self._rates * (self._rates * self._ways + 2 * DAMPING_RATIO * self._speeds))
            * TICK
            / (1 + (self._rates * TICK) ** 2)
        )
        self._ways += self._speeds * TICK
        if not winds.any() and (abs(self._ways) + abs(self._speeds) / self._rates).sum() < STILL:
            return None
        ways = shapes @ self._ways
        ways[:, 1] *= self._kind == "garland"  # A frame neither stretches nor leaves the floor.
        ways[:, 2] = np.maximum(ways[:, 2], -WALL_GAP)
        return ways
