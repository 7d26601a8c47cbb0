"""A popped skin, from the burst until its scraps have lain on the floor for a while.

Real rubber tears and snaps back in a few milliseconds. In play that takes a tenth of a second, so that it can
be seen; the fall that follows is in real time.
"""

import copy
import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Bounds, Floats
from balloon_app.scene.debris.ledges import Ledges, heights_under
from balloon_app.scene.debris.particles import clear_of
from balloon_app.scene.debris.tear.cutting import cut_open
from balloon_app.scene.debris.tear.springs import Moment, TornSprings
from balloon_app.scene.frame import USUAL_STRETCH, BalloonView, ScrapView

SNAP_TICKS = 8
SNAP_SPAN = 2.6  # steps, over the square root of the number of vertices
SLACK_WAVE_SPEED = 26.0  # m/s, of shear in latex
FALLING_STEPS = 7  # in a tick
MOST_WORK = 250_000  # vertices times steps in a tick; a finer skin takes more ticks
PILE = 0.012  # m: scraps do not touch themselves, so each part lies at a height of its own, up to this
STILL = 0.02  # m/s
FALL_SECONDS, LIE_SECONDS, SHRINK_SECONDS = 3.0, 6.5, 0.7  # The first is the longest that they may move for.


class TornSkin:
    """It is cut when it is made. Its springs wait for its second tick, so that no frame pays for both."""

    def __init__(
        self, view: BalloonView, vertex: int, drift: Floats, bounds: Bounds, random: np.random.Generator
    ) -> None:
        """Tear it open from this vertex. The pieces stay within `bounds`, and land on its floor."""
        self.cut = cut = cut_open(view, vertex, random)
        self._drift, (self._low, self._high) = drift, clear_of(bounds)
        inscribed = np.linalg.norm(cut.points - view.center, axis=1).min()
        self._core = np.array([*view.center, inscribed if view.liquid else 0.0])
        self._folds = random.normal(0, 2.5 / view.radius, (3, 2))  # rad/m
        colours = None if cut.colours is None else cut.colours.astype(np.float32)
        self._scrap = ScrapView(
            view.positions, cut.faces, view.look, view.colour, colours, view, cut.rest, neck=cut.neck
        )
        self.snap_steps = math.ceil(SNAP_SPAN * math.sqrt(self.vertex_count))
        self._most_steps = max(MOST_WORK // self.vertex_count, 2)
        self._falling_steps = min(FALLING_STEPS, self._most_steps)
        self.falling_step_seconds = TICK / self._falling_steps
        # A wave crosses half an edge in a step, and runs at √(stress / density).
        self.step_seconds = 0.5 * cut.edge / (SLACK_WAVE_SPEED * USUAL_STRETCH * view.inflation)
        whole = (cut.points, cut.normals, cut.stretches / USUAL_STRETCH)
        self._whole = self._before = self._now = Moment(*(array.astype(np.float32) for array in whole))
        self._age, self.moving = 0.0, True
        self._ledges: Ledges = ()
        self._falls_until = FALL_SECONDS

    @cached_property
    def _floors(self) -> Floats:
        """The height at which each vertex lies, where there is no ledge."""
        points, floor = self.cut.points, self._low[1]
        piled = floor + PILE * (0.5 + 0.5 * np.sin(points @ self._folds).mean(axis=1))
        return np.clip(points[:, 1], floor, piled)

    @cached_property
    def _springs(self) -> TornSprings:
        return TornSprings(self.cut, self._low, self._high, self._floors, self._core)

    @property
    def vertex_count(self) -> int:
        return len(self.cut.points)

    @property
    def opening_steps(self) -> Floats:
        """When a crack comes to each vertex."""
        return self._springs.opens

    @property
    def gone(self) -> bool:
        return self._age >= LIE_SECONDS + SHRINK_SECONDS

    def rewound(self) -> "TornSkin":
        """A copy at the instant of the burst."""
        twin = copy.copy(self)
        vars(twin).pop("_springs", None)
        twin._age, twin._before, twin._now = 0.0, self._whole, self._whole
        return twin

    def run(self, steps: int) -> None:
        """Steps of the recoil, and once that is over, of the fall."""
        springs = self._springs
        if self._ledges:
            springs.set_floors(self._floors + heights_under(self._now.points, self._ledges))
        snapping = min(max(self.snap_steps - springs.step, 0), steps)
        springs.run(snapping)
        if snapping and springs.step == self.snap_steps:
            springs.let_fall(self.falling_step_seconds, self._drift)
        springs.run(steps - snapping)
        self._before, self._now = self._now, self._springs.moment()

    def tick(self, ledges: Ledges = ()) -> None:
        if ledges != self._ledges:  # What it lies on may have been taken away.
            self._ledges, self.moving, self._falls_until = ledges, True, self._age + FALL_SECONDS
        self._age += TICK
        self._before = self._now
        if self._age == TICK or not self.moving:
            return
        if (left := self.snap_steps - self._springs.step) > 0:
            self.run(min(math.ceil(self.snap_steps / SNAP_TICKS), self._most_steps, left))
        else:
            self.run(self._falling_steps)
            speed = np.abs(self._now.points - self._before.points).mean() / TICK
            points = self._now.points
            landed = (points[:, 1] - heights_under(points, ledges)).mean() < self._low[1] + 0.05
            self.moving = self._age < self._falls_until and not (landed and speed < STILL)

    def view(self, blend: float) -> ScrapView:
        points, normals, stretches = (
            new if old is new else new - (new - old) * np.float32(1 - blend)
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
        whole = self._now is self._whole  # It has no springs yet, and need not wait for them.
        since = np.zeros(self.vertex_count) if whole else self._springs.step + blend - self._springs.opens
        return replace(self.view(blend), parted=np.clip(0.5 * since - 0.5, 0, 1).astype(np.float32))
