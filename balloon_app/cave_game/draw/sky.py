"""Getting out: the balloon dwindles through the exit and, at the very end, rises into a dawn sky."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from balloon_app.scene.frame import BalloonView, StringArrays

VIEW_RADIUS = 0.85  # m
_STRING = np.linspace(0, 1, 12)


def climb(seconds: float) -> float:
    """How far the land has fallen away, 0..1."""
    return 1 - math.exp(-seconds / 7)


def departure(balloon: BalloonView, hole: NDArray[np.float64], seconds: float) -> BalloonView:
    """The balloon, `seconds` after it reached the exit, drifting off into the daylight."""
    gone = 1 - math.exp(-((seconds / 1.1) ** 2))
    far_off = np.add(hole, (0.03 * math.sin(seconds), 0.12 - 0.2 * math.exp(-seconds / 3), 0))
    center = balloon.center + gone * (far_off - balloon.center)
    return _posed(
        balloon, center, 1 / (1 + 0.8 * gone * min(seconds, 6)), 0.1 * gone * math.sin(1.3 * seconds)
    )


def _posed(balloon: BalloonView, center: NDArray[np.float64], scale: float, lean: float) -> BalloonView:
    turn = np.array([(math.cos(lean), -math.sin(lean), 0), (math.sin(lean), math.cos(lean), 0), (0, 0, 1)])
    return replace(
        balloon,
        positions=((balloon.positions - balloon.center) @ turn.T * scale + center).astype(np.float32),
        center=tuple(center),
        radius=balloon.radius * scale,
        rotation=turn @ balloon.rotation,
    )


def ascent(balloon: BalloonView, seconds: float) -> tuple[BalloonView, StringArrays]:
    """The balloon as it left the cave, swaying up into the left of the view."""
    risen = 1 - math.exp(-seconds / 2.2)
    center = np.array([-0.62 * risen + 0.04 * math.sin(0.7 * seconds), 1.05 * risen - 0.9, 0.0])
    center[1] += 0.025 * math.sin(1.1 * seconds)

    scale = 0.19 / balloon.radius * (0.45 + 0.55 * risen)
    flown = _posed(balloon, center, scale, 0.12 * math.sin(0.7 * seconds + 2.0))
    trail = np.stack(
        [0.2 * _STRING * np.sin(5 * _STRING - 1.6 * seconds), -2.4 * _STRING, 0 * _STRING], axis=1
    )
    knot = flown.positions[balloon.neck] - (0, 0.07 * flown.radius, 0)
    string = StringArrays.of([knot + trail * flown.radius], tied=False)
    return flown, string
