"""The ending's scene: the balloon rises from the hills into a dawn sky."""

import math
from dataclasses import replace

import numpy as np

from balloon_app.play.frame import BalloonView, Frame, StringView

_VIEW_RADIUS = 0.85  # m
_STRING = np.linspace(0, 1, 12)


def climb(seconds: float) -> float:
    """How far the land has fallen away, 0..1."""
    return 1 - math.exp(-seconds / 7)


def ascent(balloon: BalloonView, seconds: float) -> Frame:
    """The balloon as it left the cave, swaying up into the left of the view."""
    risen = 1 - math.exp(-seconds / 2.2)
    center = np.array([-0.62 * risen + 0.04 * math.sin(0.7 * seconds), 1.05 * risen - 0.9, 0.0])
    center[1] += 0.025 * math.sin(1.1 * seconds)
    lean = 0.12 * math.sin(0.7 * seconds + 2.0)
    turn = np.array([(math.cos(lean), -math.sin(lean), 0), (math.sin(lean), math.cos(lean), 0), (0, 0, 1)])
    scale = 0.19 / balloon.radius * (0.45 + 0.55 * risen)
    positions = ((balloon.positions - balloon.center) @ turn.T * scale + center).astype(np.float32)
    flown = replace(
        balloon,
        positions=positions,
        center=tuple(center),
        radius=balloon.radius * scale,
        rotation=turn @ balloon.rotation,
        touches=(),
        warning=0.0,
    )
    trail = np.stack(
        [0.2 * _STRING * np.sin(5 * _STRING - 1.6 * seconds), -2.4 * _STRING, 0 * _STRING], axis=1
    )
    knot = positions[balloon.neck] - (0, 0.07 * flown.radius, 0)
    string = StringView((knot + trail * flown.radius).astype(np.float32), tied=False)
    return Frame(seconds, (0.0, 0.0, 0.0), _VIEW_RADIUS, (flown,), (string,))
