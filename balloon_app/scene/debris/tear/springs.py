"""A cut skin, laid out for the recoil kernel."""

import math
from typing import NamedTuple

import numpy as np

from balloon_app.base.simd.vectors import LANES
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.debris.tear import recoil
from balloon_app.scene.debris.tear.cutting import CutSkin
from balloon_app.scene.frame import USUAL_STRETCH, Points

CRACK_SPEEDS = ((1.5, 5.0), (0.65, 1.15))  # stretches, and edges in a step at those
VENTING = 0.9  # of the gas's push is left after each step, once the cracks have stopped
SNAP_DRAG = (0.05, 0.012)  # per step, across the skin and along it
FALLING_DRAG = (9.0, 2.6)  # 1/s
GRAVITY = 9.81  # m/s²


class Moment(NamedTuple):
    points: Points
    normals: Points
    stretches: Points  # 1 at normal inflation


class TornSprings:
    def __init__(self, cut: CutSkin, low: Floats, high: Floats, floors: Floats, core: Floats) -> None:
        """It stays between two corners and outside `core`, a centre and a radius, on each vertex's floor."""
        self._cut, count = cut, len(cut.points)
        self._room = np.array([low, high, (0, 0, 0), (*SNAP_DRAG, 1), core[:3], (core[3], 0, 0)])
        self.opens = cut.opens / np.interp(cut.stretches.mean(), *CRACK_SPEEDS) + 1  # steps
        cracked = self.opens < 1e6
        self._cracked = math.ceil(self.opens[cracked].max())  # the step at which the last crack stops

        axes = (cut.points - cut.points[0]).astype(np.float32).T.copy()
        spans = np.sqrt(sum((axis.take(cut.corners) - axis[:, None]) ** 2 for axis in axes))
        girths = np.maximum(spans.sum(axis=1), 1e-6)
        self._usual_girths = (girths * USUAL_STRETCH / cut.stretches).astype(np.float32)
        selves = np.arange(count)[:, None]
        rows = np.zeros((count, recoil.ROWS), np.float32)
        rows[:, :3], rows[:, recoil.GRIP], rows[:, recoil.OPENS] = cut.points, 1, self.opens
        rows[:, recoil.FIRST_GIRTH], rows[:, recoil.FLOOR] = girths, floors
        rows[:, recoil.LIGHTNESS] = 12 / (cut.corners != selves).sum(axis=1)
        self._state = _in_blocks(rows, np.float32)
        points = self._state[:, :4].transpose(0, 2, 1).reshape(-1, 4).copy()
        self._tables = (
            _in_blocks(cut.corners, np.int32),
            _in_blocks(2 * spans / (cut.stretches.take(cut.corners) + cut.stretches[:, None]), np.float32),
            _in_blocks(selves, np.int32),
            points,
            np.zeros_like(points),
        )
        self.step = 0
        self.run(1)

        # What held each vertex still: the gas, and on a crack also the skin across it.
        forces = self._read(recoil.FORCE, 3)
        parting = (forces - cut.normals * np.sum(forces * cut.normals, axis=1)[:, None]) * cracked[:, None]
        holding = np.hstack([parting - forces, -parting])
        self._state[:, recoil.PUSH : recoil.GIRTH] = _in_blocks(holding, np.float32)

    def run(self, steps: int) -> None:
        sealed = min(max(self._cracked - self.step, 0), steps)
        for count, lasting in ((sealed, 1.0), (steps - sealed, VENTING)):
            if count:
                self._room[recoil.LOSSES, 2] = lasting
                recoil.recoil(self._state, *self._tables, self._room, self.step, count)
                self.step += count

    def let_fall(self, seconds: float, drift: Floats) -> None:
        """From now on a step is this long, and the scraps have weight. They are given `drift` m/s."""
        self._room[recoil.CORE_RADIUS] = 0
        self._room[recoil.GRAVITY, 1] = -GRAVITY * seconds**2
        self._room[recoil.LOSSES, :2] = np.multiply(FALLING_DRAG, seconds)
        self._state[:, recoil.VELOCITY : recoil.NORMAL] += drift[:, None] * seconds

    def set_floors(self, floors: Floats) -> None:
        self._state[:, recoil.FLOOR] = _in_blocks(floors[:, None], np.float32)[:, 0]

    def moment(self) -> Moment:
        normals = self._read(recoil.NORMAL, 3)
        if (grip := self._read(recoil.GRIP)).any():  # Until a crack comes, its two sides are shaded as one.
            held = np.clip(4 * grip - 3, 0, 1) * (self.opens[:, None] > self.step)
            normals += held * (self._cut.normals - normals)
        return Moment(
            self._read(recoil.POINT, 3), normals, self._read(recoil.GIRTH)[:, 0] / self._usual_girths
        )

    def _read(self, row: int, rows: int = 1) -> Points:
        return self._state[:, row : row + rows].transpose(0, 2, 1).reshape(-1, rows)[: len(self.opens)]


def _in_blocks(rows: np.ndarray, dtype: type) -> np.ndarray:
    """(blocks, columns, LANES). The last vertex is repeated to fill its block."""
    padded: np.ndarray = np.concatenate([rows, *[rows[-1:]] * (-len(rows) % LANES)], dtype=dtype)
    return padded.reshape(-1, LANES, rows.shape[1]).transpose(0, 2, 1).copy()
