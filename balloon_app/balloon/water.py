"""Water that a balloon has let out, as a body or as drops. Each part flies freely until it lands."""

from functools import cache

import numpy as np

from balloon_app.balloon.look import Look
from balloon_app.balloon.particles import Floats, clear_of
from balloon_app.balloon.views import BalloonView, ScrapView
from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Bounds
from balloon_app.mesh.geometry import unit_rows
from balloon_app.mesh.skin import Skin

WATER = Look("water", "", order=0, transmission=0.85, knot_size=0)
TINT = (0.72, 0.9, 1.0)
GRAVITY = np.array([0.0, -9.81, 0.0])  # m/s²
SPREADING = 0.85  # of the speed of the fall becomes speed along the floor, at the rim
CROWN = 0.5  # ...and this much goes up again, where the rim breaks into fingers
FLOOR_DRAG = 7.0  # 1/s
PUDDLE = 0.006  # m deep
RIPPLE = 0.14  # radii a second: the rubber drags on the surface as it leaves
DRY_SECONDS, DRYING_SECONDS = 5.0, 1.5
MOST_DROPS = 200
DROP_RADII = (0.002, 0.007)  # m
DROP_SECONDS = 2.2
STREAK = 0.004  # s of its path that a drop is drawn along


class Drops:
    """One mesh of MOST_DROPS small balls. The oldest makes way for a new one."""

    def __init__(self, bounds: Bounds, random: np.random.Generator) -> None:
        self._low, self._high = clear_of(bounds)
        self._random, self._next = random, 0
        self._points, self._velocities = np.zeros((2, MOST_DROPS, 3))
        self._radii, self._left = np.zeros((2, MOST_DROPS))  # m, and s

    def add(self, points: Floats, velocities: Floats, size: float = 1.0) -> None:
        slots = (self._next + np.arange(len(points))) % MOST_DROPS
        self._next += len(points)
        self._points[slots], self._velocities[slots] = np.clip(points, self._low, self._high), velocities
        self._radii[slots] = size * np.interp(self._random.random(len(slots)) ** 2, (0, 1), DROP_RADII)
        self._left[slots] = DROP_SECONDS * self._random.uniform(0.7, 1, len(slots))

    def tick(self) -> None:
        if self._left.any():
            self._velocities += GRAVITY * TICK
            free = self._points + self._velocities * TICK
            self._points = np.clip(free, self._low, self._high)
            self._velocities[(free != self._points).any(axis=1)] = 0
            self._left = np.maximum(self._left - TICK, 0)

    def views(self, blend: float) -> tuple[ScrapView, ...]:
        if not self._left.any():
            return ()
        ball, faces = _drop_mesh()
        landed = self._points[:, 1, None, None] <= self._low[1]
        shapes = ball * np.where(landed, (1.7, 0.3, 1.7), 1.0)
        shapes *= (self._radii * np.minimum(2 * self._left, 1))[:, None, None]
        velocities = self._velocities[:, None] * (self._left > 0)[:, None, None]
        shapes += velocities * (STREAK * np.sum(ball * unit_rows(velocities), axis=2, keepdims=True))
        middles = self._points[:, None] - velocities * ((1 - blend) * TICK)
        points = np.clip(shapes + middles, self._low - 0.002, self._high).reshape(-1, 3)
        normals = np.tile(ball, (MOST_DROPS, 1))
        return (ScrapView(points.astype(np.float32), faces, WATER, TINT, normals=normals.astype(np.float32)),)


@cache
def _drop_mesh() -> tuple[Floats, np.ndarray]:
    """A unit ball of twelve vertices, and the faces of all the drops."""
    ball = Skin.icosphere(2)
    corners = unit_rows(ball.vertices[:12])
    near = np.abs(corners @ corners.T - 5**-0.5) < 0.01
    faces = np.argwhere(near[:, :, None] & near[:, None] & near)
    faces = faces[(faces[:, 0] < faces[:, 1:].min(axis=1)) & (np.linalg.det(corners[faces]) > 0)]
    return corners, (faces + 12 * np.arange(MOST_DROPS)[:, None, None]).reshape(-1, 3)


class WaterBody:
    """It keeps the balloon's shape for `delay` seconds, while the rubber leaves it."""

    def __init__(
        self, view: BalloonView, drift: Floats, delay: float, bounds: Bounds, random: np.random.Generator
    ) -> None:
        self._low, self._high = clear_of(bounds)
        self._random, self._age, self._faces = random, -delay, view.skin.faces.copy()
        offsets = 0.96 * (view.positions - np.array(view.center))
        self._before = self._points = offsets + view.center
        ways = unit_rows(offsets)
        ripples = np.sin(ways @ random.normal(0, 7, (3, 9)) + random.uniform(0, 7, 9)).sum(
            axis=1, keepdims=True
        )
        self._ripples = ways * ripples * (RIPPLE * view.radius)
        self._velocities = drift + self._ripples
        aside = offsets * (1, 0, 1) / max(float(np.abs(offsets[:, ::2]).max()), 1e-6)
        bearings = np.arctan2(aside[:, 0], aside[:, 2])[:, None]
        lobes = np.sin(bearings * (3, 5, 11, 17) + random.uniform(0, 7, 4)) @ (0.09, 0.07, 0.06, 0.05)
        rim = np.sum(aside**2, axis=1)
        self._turned = aside * (SPREADING * (1 + lobes * rim**2))[:, None]
        self._turned[:, 1] = CROWN * rim**6 * (0.6 + 2.5 * lobes).clip(0)
        self._floors = self._low[1] + PUDDLE * (1 - rim.clip(0, 1) ** 3) * (ways[:, 1] > 0)
        self._aloft = np.ones(len(offsets), bool)
        # Even from no height it slumps, as fast as it would fall through its own depth.
        self._least_speed = float(np.sqrt(2 * 9.81 * view.radius))

    @property
    def gone(self) -> bool:
        return self._age > DRY_SECONDS + DRYING_SECONDS

    def tick(self, drops: Drops) -> tuple[Floats, float] | None:
        """Returns where it has just begun to land, and at how many m/s."""
        self._age += TICK
        self._before = self._points
        if self._age <= 0:
            self._points = self._points + self._ripples * TICK
            return None
        velocities, whole = self._velocities, self._aloft.all()
        velocities += GRAVITY * TICK
        points = np.minimum(self._points + velocities * TICK, self._high)
        down = points[:, 1] <= self._floors
        landing = down & self._aloft
        speeds = np.hypot(velocities[landing, 1:2], self._least_speed)
        velocities[down, 1] = 0
        velocities[landing] += self._turned[landing] * speeds
        self._aloft &= ~landing
        velocities[~self._aloft, ::2] *= 1 - FLOOR_DRAG * TICK
        points[:, 1] = np.maximum(points[:, 1], self._floors)
        self._points = np.maximum(points, self._low)
        if not landing.any():
            return None
        flung = np.flatnonzero(landing & (self._random.random(len(points)) < 0.9 * MOST_DROPS / len(points)))
        kicks = self._random.uniform((0.6, 0.15, 0.6), (1.1, 0.85, 1.1), (len(flung), 3))
        drops.add(points[flung], (velocities[flung] * (1, 0, 1) + (0, speeds.max(), 0)) * kicks)
        return (points[landing].mean(axis=0), float(speeds.max())) if whole else None

    def view(self, blend: float) -> ScrapView:
        points = self._before + (self._points - self._before) * blend
        if (drying := (self._age - DRY_SECONDS) / DRYING_SECONDS) > 0:
            points += (points.mean(axis=0) - points) * min(drying, 1.0) ** 2
        return ScrapView(points.astype(np.float32), self._faces, WATER, TINT)
