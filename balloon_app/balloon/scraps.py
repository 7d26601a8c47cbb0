"""A popped skin, from the burst until its scraps have lain on the floor for a while.

Real rubber tears and snaps back in a few milliseconds. In play that takes a tenth of a second, so that it can
be seen; the fall that follows is in real time.
"""

import copy
import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from balloon_app.balloon.particles import Floats, clear_of
from balloon_app.balloon.tear import recoil
from balloon_app.balloon.tear.cutting import cut_open, row_lengths
from balloon_app.balloon.views import USUAL_STRETCH, BalloonView, Points, ScrapView
from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Bounds
from balloon_app.physics.kernels.simd.vectors import LANES

SNAP_TICKS = 8
SNAP_SPAN = 2.6  # steps, over the square root of the number of vertices
CRACK_SPEEDS = ((1.5, 5.0), (0.65, 1.15))  # stretches, and edges in a step at those
SLACK_WAVE_SPEED = 26.0  # m/s, of shear in latex
FALLING_STEPS = 7  # in a tick
MOST_WORK = 250_000  # vertices times steps in a tick; a finer skin takes more ticks
VENTING = 0.9  # of the gas's push is left after each step, once the cracks have stopped
SNAP_DRAG = (0.05, 0.012)  # per step, across the skin and along it
FALLING_DRAG = (9.0, 2.6)  # 1/s
GRAVITY = 9.81  # m/s²
PILE = 0.012  # m: scraps do not touch themselves, so each part lies at a height of its own, up to this
STILL = 0.02  # m/s
FALL_SECONDS, LIE_SECONDS, SHRINK_SECONDS = 3.0, 6.5, 0.7  # The first is the longest that they may move for.


class _Moment(NamedTuple):
    points: Points
    normals: Points
    stretches: Points


class TornSkin:
    def __init__(
        self, view: BalloonView, vertex: int, drift: Floats, bounds: Bounds, random: np.random.Generator
    ) -> None:
        """Tear it open from this vertex. The pieces stay within `bounds`, and land on its floor."""
        self._drift = drift
        self.cut = cut = cut_open(view, vertex, random)
        colours = None if cut.colours is None else cut.colours.astype(np.float32)
        self._scrap = ScrapView(
            view.positions,
            cut.faces.astype(np.int32),
            view.look,
            view.colour,
            colours,
            view,
            cut.rest,
            neck=cut.neck,
        )
        count = len(cut.points)
        self._room = np.array([*clear_of(bounds), (0, 0, 0), (*SNAP_DRAG, 1)])
        opens = cut.opens / np.interp(USUAL_STRETCH * view.inflation, *CRACK_SPEEDS)
        cracked = opens < 1e6
        self._cracked = math.ceil(opens[cracked].max())  # the step at which the last crack stops
        self.snap_steps = math.ceil(SNAP_SPAN * math.sqrt(count))
        # A wave crosses half an edge in a step, and runs at √(stress / density).
        wave_speed = SLACK_WAVE_SPEED * USUAL_STRETCH * view.inflation
        self.step_seconds = 0.5 * cut.edge / wave_speed  # in real rubber
        self._most_steps = max(MOST_WORK // count, 2)

        spans = row_lengths(cut.points.take(cut.corners, axis=0) - cut.points[:, None])
        self._lengths = _in_blocks(
            2 * spans / (cut.stretches[cut.corners] + cut.stretches[:, None]), np.float32
        )
        self._corners = _in_blocks(cut.corners, np.int32)
        self._selves = _in_blocks(np.arange(count)[:, None], np.int32)
        rows = np.zeros((count, recoil.ROWS))
        rows[:, :3], rows[:, recoil.GRIP], rows[:, recoil.OPENS] = cut.points, 1, opens + 1
        rows[:, recoil.FIRST_GIRTH] = np.maximum(spans.sum(axis=1), 1e-6)
        rows[:, recoil.LIGHTNESS] = 12 / (cut.corners != np.arange(count)[:, None]).sum(axis=1)
        waves = np.sin((cut.points - view.center) @ random.normal(0, 2.5 / view.radius, (3, 2))).mean(axis=1)
        floor = self._room[recoil.LOW, 1]
        rows[:, recoil.FLOOR] = np.clip(cut.points[:, 1], floor, floor + PILE * (0.5 + 0.5 * waves))
        self._first_girths = rows[:, recoil.FIRST_GIRTH] * USUAL_STRETCH / cut.stretches
        self._start(_in_blocks(rows, np.float32), 0)
        self._run(1)

        # What held each vertex still: the gas, and on a crack also the skin across it.
        forces = self._read(recoil.FORCE, 3)
        parting = (forces - cut.normals * np.sum(forces * cut.normals, axis=1)[:, None]) * cracked[:, None]
        self._state[:, recoil.PUSH : recoil.GIRTH] = _in_blocks(
            np.hstack([parting - forces, -parting]), np.float32
        )
        self._burst = self._state.copy()
        self._observe()
        self._before = self._now

    @property
    def vertex_count(self) -> int:
        return len(self.cut.points)

    @property
    def snapping(self) -> bool:
        return self._step < self.snap_steps

    @property
    def gone(self) -> bool:
        return self._age >= LIE_SECONDS + SHRINK_SECONDS

    def rewound(self) -> "TornSkin":
        """A copy at the instant of the burst."""
        twin = copy.copy(self)
        twin._start(self._burst.copy(), 1)
        twin._room = np.array([*self._room[:2], (0, 0, 0), (*SNAP_DRAG, 1)])
        twin.snap(0)
        twin._before = twin._now
        return twin

    def snap(self, steps: int) -> None:
        """Go on with the snap, in which nothing has time to fall."""
        self._before = self._now
        sealed = min(max(self._cracked - self._step, 0), steps)
        for count, lasting in ((sealed, 1.0), (steps - sealed, VENTING)):
            self._room[recoil.LOSSES, 2] = lasting
            self._run(count)
        self._observe()

    def tick(self) -> None:
        self._age += TICK
        self._before = self._now
        if self.snapping:
            self.snap(min(math.ceil(self.snap_steps / SNAP_TICKS), self._most_steps))
            if not self.snapping:
                self._let_fall()
        elif self.moving:
            self._run(min(FALLING_STEPS, self._most_steps))
            self._observe()
            speed = np.abs(self._now.points - self._before.points).mean() / TICK
            landed = self._now.points[:, 1].mean() < self._room[recoil.LOW, 1] + 0.05
            self.moving = self._age < FALL_SECONDS and not (landed and speed < STILL)

    def view(self, blend: float) -> ScrapView:
        points, normals, stretches = (
            new if old is new else old + (new - old) * np.float32(blend)
            for old, new in zip(self._before, self._now, strict=True)
        )
        left = (LIE_SECONDS + SHRINK_SECONDS - self._age + (1 - blend) * TICK) / SHRINK_SECONDS
        size = 1.0 if left >= 1 else max(left, 0) ** 2 * (3 - 2 * left)
        if size < 1:
            middle = points.mean(axis=0)
            points = middle + (points - middle) * np.float32(size)
        return replace(self._scrap, positions=points, normals=normals, stretches=stretches, size=size)

    def close_up(self, blend: float) -> ScrapView:
        """A view that is drawn with finer, rounded edges."""
        since = self._step + blend - self._read(recoil.OPENS)[:, 0]
        return replace(self.view(blend), parted=np.clip(0.5 * since - 0.5, 0, 1))

    def _start(self, state: Points, step: int) -> None:
        self._state, self._step, self._age, self.moving = state, step, 0.0, True
        self._points = state[:, :4].transpose(0, 2, 1).reshape(-1, 4).copy()
        self._scratch = np.zeros_like(self._points)

    def _let_fall(self) -> None:
        step = TICK / min(FALLING_STEPS, self._most_steps)  # s
        self._room[recoil.GRAVITY :] = (0, -GRAVITY * step**2, 0), (*np.multiply(FALLING_DRAG, step), 0)
        self._state[:, recoil.VELOCITY : recoil.NORMAL] += self._drift[:, None] * step

    def _run(self, steps: int) -> None:
        tables = self._corners, self._lengths, self._selves, self._points, self._scratch
        recoil.recoil(self._state, *tables, self._room, self._step, steps)
        self._step += steps

    def _read(self, row: int, rows: int = 1) -> Points:
        return self._state[:, row : row + rows].transpose(0, 2, 1).reshape(-1, rows)[: self.vertex_count]

    def _observe(self) -> None:
        normals = self._read(recoil.NORMAL, 3)
        if self.snapping:  # Where a crack has yet to come, the two sides must be shaded as one.
            held = np.clip(4 * self._read(recoil.GRIP) - 3, 0, 1) * (self._read(recoil.OPENS) > self._step)
            normals += held * (self.cut.normals - normals)
        stretches = (self._read(recoil.GIRTH)[:, 0] / self._first_girths).astype(np.float32)
        self._now: _Moment = _Moment(self._read(recoil.POINT, 3), normals, stretches)


def _in_blocks(rows: np.ndarray, dtype: type) -> np.ndarray:
    """(blocks, columns, LANES). The last vertex is repeated to fill its block."""
    padded = np.pad(rows.astype(dtype), ((0, -len(rows) % LANES), (0, 0)), mode="edge")
    return padded.reshape(-1, LANES, rows.shape[1]).transpose(0, 2, 1).copy()
