"""A little outline of a balloon with its six regions."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from balloon_app.ui.inputs import Point

_BODY = 22.0  # points of radius
_ANGLES = np.linspace(0, -math.tau, 144, endpoint=False)  # clockwise; each region's middle is among them
_OUTWARD = np.stack([np.cos(_ANGLES), -np.sin(_ANGLES)], axis=1)
_APART = np.abs((_ANGLES - np.arange(6)[:, None] * math.pi / 3 + math.pi) % math.tau - math.pi)
_DOMES = 0.5 * np.cos(np.minimum(_APART / 0.5, 1) * math.pi / 2) ** 1.2
_CONES = 0.95 * np.maximum(1 - _APART / 0.36, 0) ** 1.9

Heights = tuple[float, float]  # bump, spike


def outline(center: Point, regions: Sequence[Heights]) -> NDArray[np.float64]:
    bumps, spikes = np.array(regions).T
    return center + _OUTWARD * (_BODY * (1 + bumps @ _DOMES + spikes @ _CONES))[:, None]


def glint(center: Point) -> NDArray[np.float64]:
    """An arc inside its upper left."""
    return center + _OUTWARD[82:102] * (_BODY - 5)
