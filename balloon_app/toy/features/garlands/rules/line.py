"""The line, frame or pole that a piece is built on, and that line by its length."""

import math

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.mesh.geometry import Floats, unit_rows

STEP = 0.02  # m between the points of a line
HANDLE_SPACING = 0.75  # m along a drawn line
FORWARD = np.array([0.0, 0.0, 1.0])


class Line:
    """It lies in a plane along the wall, and goes straight on past both ends."""

    def __init__(self, places: ArrayLike, depth: float) -> None:
        places = resampled(np.asarray(places, float), STEP)
        self.points = np.insert(places, 2, depth, axis=1)
        self.lengths = _lengths_along(places)
        self.length = float(self.lengths[-1])
        self._tangents = unit_rows(np.gradient(self.points, axis=0))

    def frames(self, along: Floats) -> tuple[Floats, Floats]:
        """The points so many m along it, and matrices whose columns point on, left and off the wall."""
        within = np.clip(along, 0, self.length)
        points, tangents = (
            np.column_stack([np.interp(within, self.lengths, part) for part in whole.T])
            for whole in (self.points, self._tangents)
        )
        tangents = unit_rows(tangents)
        axes = [tangents, np.cross(FORWARD, tangents), np.broadcast_to(FORWARD, tangents.shape)]
        return points + tangents * (along - within)[:, None], np.stack(axes, axis=2)


def _lengths_along(places: Floats) -> Floats:
    return np.append(0, np.linalg.norm(np.diff(places, axis=0), axis=1).cumsum())


def resampled(places: Floats, step: float) -> Floats:
    """Evenly along the same path, about `step` m apart."""
    lengths = _lengths_along(places)
    even = np.linspace(0, lengths[-1], max(round(lengths[-1] / step), 1) + 1)
    return np.column_stack([np.interp(even, lengths, part) for part in places.T])


def through(handles: ArrayLike) -> Floats:
    """A smooth curve, which passes each handle half-way between the ways in and out."""
    places = np.asarray(handles, float)
    chords = np.diff(places, axis=0)
    ways = unit_rows(chords)
    ways = unit_rows(np.vstack([ways[:1], ways[:-1] + ways[1:], ways[-1:]]))
    leads = np.linalg.norm(chords, axis=1)[:, None] / 3
    controls = np.stack(
        [places[:-1], places[:-1] + leads * ways[:-1], places[1:] - leads * ways[1:], places[1:]]
    )
    t = np.linspace(0, 1, 24, endpoint=False)
    bezier = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.vstack([np.einsum("ct,csk->stk", bezier, controls).reshape(-1, 2), places[-1:]])


def arch(left: float, right: float, top: float) -> Floats:
    """Two uprights and a half circle, or half an ellipse if the top is too low for that."""
    half, angles = (right - left) / 2, np.linspace(0, math.pi, 257)
    bow = np.column_stack([left + half * (1 - np.cos(angles)), top - min(half, top) * (1 - np.sin(angles))])
    return np.vstack([(left, 0.0), bow, (right, 0.0)])


def catenary(left: float, right: float, top: float) -> Floats:
    """The curve that an evenly lifted line takes between two points of the floor."""
    half = (right - left) / 2
    tried = np.geomspace(1e-3, 10, 2000)
    steepness = np.interp(top / half, (np.cosh(tried) - 1) / tried, tried)
    across = np.linspace(-1, 1, 257)
    heights = top - (np.cosh(steepness * across) - 1) * half / steepness
    heights[[0, -1]] = 0
    return np.column_stack([(right + left) / 2 + half * across, heights.clip(0)])
