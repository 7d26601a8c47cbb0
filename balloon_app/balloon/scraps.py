"""A popped skin: it peels back from the hole in petals, which shrink, crumple, tumble and land.

Each petal is one rigid crumpled shape. Its vertices leave the balloon's shape for that one as the tear
passes them, which is far cheaper than simulating torn rubber and takes the same few frames.
"""

import numpy as np

from balloon_app.balloon.particles import Floats, clear_of
from balloon_app.balloon.views import BalloonView, ScrapView
from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Bounds
from balloon_app.mesh.geometry import unit_rows

PETALS = 5
TEAR_SECONDS = 0.055  # for the tear to reach the far side; real rubber takes a millisecond
SNAP_SECONDS = 0.085  # for one point to snap back
SLACK_SIZE = 0.34  # of a petal, against its size at normal inflation
GRAVITY = 6.5  # m/s², less than a stone's
DRAG = 3.0  # 1/s
LIE_SECONDS, SHRINK_SECONDS = 6.5, 0.7


class TornSkin:
    def __init__(
        self, view: BalloonView, vertex: int, drift: Floats, bounds: Bounds, random: np.random.Generator
    ) -> None:
        """Tear it open from this vertex. The pieces stay within `bounds`, and land on its floor."""
        self._low, self._high = clear_of(bounds)
        self._look, self._colour = view.look, view.colour
        self._center = np.array(view.center)
        offsets = view.positions - self._center
        directions = unit_rows(offsets)
        hole = directions[vertex]
        piece_of_face = _cut(directions[view.skin.faces].mean(axis=1), hole, random)

        # A vertex on a tear is copied into each piece that meets there. Pieces come out in runs.
        keys, faces = np.unique(piece_of_face[:, None] * len(offsets) + view.skin.faces, return_inverse=True)
        labels, source = np.divmod(keys, len(offsets))
        _, starts, self._piece = np.unique(labels, return_index=True, return_inverse=True)
        self._runs = [slice(*ends) for ends in zip(starts, [*starts[1:], len(keys)], strict=True)]
        self._faces = faces.reshape(-1, 3).astype(np.int32)
        self._whole = offsets[source]
        self._origin = view, view.skin.vertices[source]
        colours = view.skin.colours if view.painted else None
        self._colours = None if colours is None else colours[source].astype(np.float32)
        self._delays = TEAR_SECONDS * np.arccos(np.clip(directions[source] @ hole, -1, 1)) / np.pi

        middles = np.array([self._whole[run].mean(axis=0) for run in self._runs])
        outward = unit_rows(middles)
        count = len(middles)
        # A piece tumbles about the level axis that turns it from lying flat to facing outward.
        self._axes = unit_rows(np.cross((0.0, 1.0, 0.0), outward) + np.array([1e-6, 0.0, 0.0]))
        self._angles = np.arccos(np.clip(outward[:, 1], -1, 1))
        self._spins = random.uniform(7, 16, count) * random.choice([-1, 1], count)
        self._places = self._center + view.radius * unit_rows(outward - 0.55 * hole)
        self._velocities = drift + outward * random.uniform(0.7, 1.5, (count, 1)) - 0.5 * hole + (0, 0.9, 0)

        rounded = _rounded(self._whole, self._faces)
        self._crumpled = np.empty_like(self._whole)
        for run, middle, turn in zip(self._runs, middles, _turns(self._axes, self._angles), strict=True):
            flat = (rounded[run] - middle) @ turn / view.radius
            self._crumpled[run] = _crumple(flat, random) * (SLACK_SIZE * view.radius / view.inflation**0.8)
        thicknesses = np.array([np.abs(self._crumpled[run, 1]).mean() for run in self._runs])
        self._rest_heights = bounds.low[1] + thicknesses + 0.004
        self._age = 0.0
        self._before = (self._age, self._places, self._angles)

    @property
    def vertex_count(self) -> int:
        return len(self._whole)

    @property
    def gone(self) -> bool:
        return self._age >= LIE_SECONDS + SHRINK_SECONDS

    def tick(self) -> None:
        self._before = (self._age, self._places, self._angles)
        self._age += TICK
        self._velocities = self._velocities * (1 - DRAG * TICK) - (0, GRAVITY * TICK, 0)
        moved = self._places + self._velocities * TICK
        self._places = np.clip(moved, self._low + 0.03, self._high - 0.03)
        self._places[:, 1] = np.clip(moved[:, 1], self._rest_heights, self._high[1])
        self._velocities[self._places != moved] *= -0.15
        landed = moved[:, 1] <= self._rest_heights
        self._velocities[landed] *= 0.6
        self._spins[landed] = 0.0
        flop = (np.round(self._angles / np.pi) * np.pi - self._angles) * 0.3
        self._angles = self._angles + np.where(self._spins == 0, flop, self._spins * TICK)

    def view(self, blend: float) -> ScrapView:
        age_before, places_before, angles_before = self._before
        age = age_before + (self._age - age_before) * blend
        places = places_before + (self._places - places_before) * blend
        size = _ease(np.array((LIE_SECONDS + SHRINK_SECONDS - age) / SHRINK_SECONDS))
        turns = size * _turns(self._axes, angles_before + (self._angles - angles_before) * blend)
        points = np.empty_like(self._whole)
        for run, place, turn in zip(self._runs, places, turns, strict=True):
            points[run] = self._crumpled[run] @ turn.T + place
        if age < TEAR_SECONDS + SNAP_SECONDS:
            points = self._center + _swing(
                self._whole, points - self._center, (age - self._delays) / SNAP_SECONDS
            )
        points = np.minimum(np.maximum(points, self._low), self._high)
        return ScrapView(
            points.astype(np.float32), self._faces, self._look, self._colour, self._colours, *self._origin
        )


def _cut(directions: Floats, hole: Floats, random: np.random.Generator) -> np.ndarray:
    """Number each face by its piece: wavy petals from the hole, some of which also break across."""
    side = unit_rows(np.cross(hole, random.normal(size=3)))
    away = np.arccos(np.clip(unit_rows(directions) @ hole, -1, 1))
    around = np.arctan2(directions @ np.cross(hole, side), directions @ side)
    around += 0.35 * np.sin(around) + 0.16 * np.sin(4 * away + 2 * around + random.uniform(0, 2 * np.pi))
    petal = np.floor(around / (2 * np.pi) * PETALS).astype(np.int64) % PETALS
    breaks = np.where(np.arange(PETALS) % 2, random.uniform(0.9, 1.5, PETALS), 0.0)
    return 2 * petal + (away + 0.25 * np.sin(6 * around) < breaks[petal] - 0.25)


def _rounded(points: Floats, faces: np.ndarray) -> Floats:
    """Smooth away the saw teeth that cutting along the mesh's edges leaves."""
    corners = faces.ravel()
    counts = np.bincount(corners)
    for _ in range(4):
        middles = np.repeat(points[faces].mean(axis=1), 3, axis=0)
        points = np.stack([np.bincount(corners, middles[:, axis]) / counts for axis in range(3)], axis=1)
    return points


def _crumple(flat: Floats, random: np.random.Generator) -> Floats:
    """Flatten a piece that lies in the xz plane, in radii, and gather it into folds."""
    crumpled = flat * (1.0, 0.25, 1.0)
    for wavenumber, height in ((2.2, 0.20), (5.0, 0.10), (9.0, 0.06)):
        heading, phase = random.uniform(0, 2 * np.pi, 2)
        along = np.array([np.cos(heading), 0.0, np.sin(heading)])
        wave = wavenumber * crumpled @ along + phase
        crumpled += height * np.outer(np.sin(wave), (0.0, 1.0, 0.0))
        crumpled += np.outer(np.sin(2 * wave), along * (0.4 / wavenumber))
    return crumpled


def _swing(start: Floats, end: Floats, progress: Floats) -> Floats:
    """Move from start to end round the origin, as rubber slides over the ball of gas that it held."""
    eased = _ease(progress)[:, None]
    lengths = [np.linalg.norm(points, axis=1, keepdims=True) for points in (start, end)]
    return unit_rows(start + (end - start) * eased) * (lengths[0] + (lengths[1] - lengths[0]) * eased)


def _turns(axes: Floats, angles: Floats) -> Floats:
    """Rotation matrices, by Rodrigues' formula."""
    cross = np.cross(np.eye(3), axes[:, None, :])
    return (
        np.eye(3)
        + np.sin(angles)[:, None, None] * cross
        + (1 - np.cos(angles))[:, None, None] * cross @ cross
    )


def _ease(progress: Floats) -> Floats:
    clipped = np.clip(progress, 0, 1)
    return clipped * clipped * (3 - 2 * clipped)
