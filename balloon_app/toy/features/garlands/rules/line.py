"""The line, frame or pole that a piece is built on, and that line by its length."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline
from scipy.optimize import brentq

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
    """A smooth curve. Knots spaced by the root of each chord keep it from looping round a close pair."""
    places = np.asarray(handles, float)
    chords = np.linalg.norm(np.diff(places, axis=0), axis=1)
    knots = np.append(0, np.sqrt(chords + 1e-6).cumsum())
    return np.asarray(
        CubicSpline(knots, places, bc_type="natural")(np.linspace(0, knots[-1], 32 * len(knots)))
    )


def arch(left: float, right: float, top: float) -> Floats:
    """Two uprights and a half circle, or as much of a circle as reaches a low top."""
    half, middle = (right - left) / 2, (right + left) / 2
    radius = half if top >= half else (half**2 + top**2) / (2 * top)
    angles = np.linspace(-1, 1, 129) * math.asin(min(half / radius, 1.0))
    bow = np.column_stack([middle + radius * np.sin(angles), top - radius * (1 - np.cos(angles))])
    return np.vstack([(left, 0.0), bow, (right, 0.0)])


def catenary(left: float, right: float, top: float) -> Floats:
    """The curve that an evenly lifted line takes between two points of the floor."""
    half = (right - left) / 2
    steepness = brentq(lambda ratio: (math.cosh(ratio) - 1) / ratio - top / half, 1e-6, 30)
    across = np.linspace(-1, 1, 257)
    heights = top - (np.cosh(steepness * across) - 1) * half / steepness
    return np.column_stack([(right + left) / 2 + half * across, heights.clip(0)])
