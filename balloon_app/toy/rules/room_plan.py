"""The room that the toy is played in. The floor is y = 0 and the viewer starts on +z."""

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.vectors import Bounds, Floats

GRAVITY = 9.81  # m/s²
HALF_WIDTH = 1.6  # m, along x
HALF_DEPTH = 1.3  # m, along z
HEIGHT = 2.0  # m
BOUNDS = Bounds((-HALF_WIDTH, 0.0, -HALF_DEPTH), (HALF_WIDTH, HEIGHT, HALF_DEPTH))

# What the room opens into for decorations. It has the same floor and back wall.
HALL = Bounds((-15.5, 0.0, -HALF_DEPTH), (15.5, 8.0, 6.0))

HOME = (0.0, 0.36, 0.0)  # m, where the single balloon hovers at normal inflation
# Views, as a focus and a radius. Each shows all of the floor that is played on, above the toolbar.
WHOLE = ((0.0, 0.76, 0.0), 1.4)
STAGE = ((0.0, 0.83, 0.0), 1.25)
STAGE_FRONT = 0.7  # m: scenes with that view keep their balloons behind an unseen pane here


def corners(front: float) -> tuple[tuple[float, ...], ...]:
    """Landmarks: the walls, the floor as far forward as `front` m, and the ceiling across the middle."""
    walls = ((side * HALF_WIDTH, HEIGHT / 2, 0, 0) for side in (-1, 1))
    return (*walls, (0, 0, front, 0), (0, HEIGHT, 0, 0))


def inside_room(points: ArrayLike, margin: float | Floats, bounds: Bounds = BOUNDS) -> Floats:
    """The nearest points that are `margin` m from every wall."""
    return np.minimum(np.maximum(points, np.add(bounds.low, margin)), np.subtract(bounds.high, margin))
