"""Moves the view just enough to bring what matters out from under the controls."""

import math
from typing import NamedTuple

import numpy as np

from balloon_app.base.vectors import Vector, as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.render.camera import FIELD_OF_VIEW, Camera

MOST_TRIES, SAME_PITCH = 8, 0.002  # and rad
LEAST_SHARE = 0.3  # of the window's width or height. With less left free, that way is not tried.


class FreeArea(NamedTuple):
    """The part of the window that no control covers. Edges are in shares of the window, from its top left."""

    left: float
    top: float
    right: float
    bottom: float
    aspect: float  # of the whole window
    centred: tuple[bool, bool]  # Across and down: a panel is open there, so the middle of the view moves too.


class _Sphere(NamedTuple):
    focus: Vector
    focus_radius: float


def cleared(sphere: Floats, subjects: Floats, free: FreeArea) -> Floats:
    """The view nearest to `sphere` that shows `subjects` in the free area. All are x, y, z and radius."""
    camera = Camera()
    camera.follow(_Sphere(as_vector(sphere[:3]), float(sphere[3])))
    for _ in range(MOST_TRIES):  # A lower focus makes the camera look down, which calls for another answer.
        axes, (half_width, half_height) = camera.axes, camera.half_view(free.aspect)
        points, radii = (subjects[:, :3] - sphere[:3]) @ axes.T, subjects[:, 3]
        # The slopes of the free area's edges, from the eye: left and right, then bottom and top.
        slopes = (2 * np.array([(free.left, free.right), (1 - free.bottom, 1 - free.top)]) - 1) * (
            (half_width,),
            (half_height,),
        )
        for way, share in enumerate((free.right - free.left, free.bottom - free.top)):
            if share < LEAST_SHARE:
                slopes[way] = np.multiply((-1, 1), (half_width, half_height)[way])
        # An eye at distance d and offset s has a ball inside an edge if s + slope * d is past its `bounds`.
        bounds = points[:, :2, None] + slopes * points[:, 2, None, None]
        bounds += radii[:, None, None] * np.hypot(slopes, 1) * (-1, 1)
        low, high = bounds[..., 0].min(axis=0), bounds[..., 1].max(axis=0)
        distance = max(sphere[3] / math.sin(FIELD_OF_VIEW / 2), *(high - low) / (slopes[:, 1] - slopes[:, 0]))
        wanted = -distance * slopes.mean(axis=1) * free.centred
        offset = np.clip(wanted, high - slopes[:, 1] * distance, low - slopes[:, 0] * distance)
        sphere = np.append(sphere[:3] + offset @ axes[:2], distance * math.sin(FIELD_OF_VIEW / 2))
        free = free._replace(centred=(False, False))
        camera.follow(_Sphere(as_vector(sphere[:3]), float(sphere[3])))
        if abs(camera.axes - axes).max() < SAME_PITCH:
            break
    return sphere
