"""Outlined dots and lines that show the player where to act, as rows for render/strokes.py."""

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.mesh.geometry import Floats
from balloon_app.render.strokes import Rows, segments

WHITE, SUN, INK = (1.0, 1.0, 1.0, 1.0), (1.0, 0.82, 0.2, 1.0), (0.15, 0.24, 0.32, 0.85)
OUTLINE = 0.0016  # m
LIFT = 0.1  # m towards the eye, which clears a bubble or a knot


def outlined(
    starts: Floats, ends: Floats, width: ArrayLike, colour: ArrayLike, outline: ArrayLike = OUTLINE
) -> Rows:
    wider = np.add(width, outline)
    return np.vstack(
        [segments(starts, ends, wider, wider, INK), segments(starts, ends, width, width, colour)]
    )


def lifted(points: Floats, eye: Floats) -> Floats:
    ways = eye - points
    return points + LIFT * ways / np.linalg.norm(ways, axis=1, keepdims=True)
