"""The ends of a long balloon's bubble: its knot, or the wrung neck and the creases of a twist."""

from functools import cache
from typing import Any

import numpy as np

from balloon_app.draw.knot import axes_at, turned_faces, turned_knot
from balloon_app.draw.surface import Surface
from balloon_app.draw.topology import Topology
from balloon_app.scene.frame import BalloonView

# (distance from the axis, distance out from the skin) in mm
NECK = ((0, -4), (9.5, -3), (6.2, -0.4), (4.2, 1.6), (3.2, 3.6), (2.9, 5.5), (2.9, 7.5), (0, 8.5))
STRANDS, SIDES = 4, 16
WRINGING = 1.3  # rad for each mm along the neck
KNOT_SCALE = 0.62  # of a party balloon's


def tube_ends(balloon: BalloonView, skin: Surface) -> tuple[list[Surface], dict[str, Any]]:
    """What is drawn at the ends, and the uniforms of shaders/balloon/creases.glsl."""
    surfaces, points, sides = [], np.zeros((2, 4)), np.zeros((2, 2, 3))
    homes = np.zeros(2)
    for slot, end in enumerate(balloon.ends):
        if (axes := axes_at(balloon, skin, end.vertex)) is None:
            continue
        shape, scale = (turned_knot(False, True), KNOT_SCALE) if end.knotted else (_wrung(), 1.0)
        place = skin.vertices[end.vertex, :3]
        surfaces.append(Surface(shape, shape.rest @ (scale * axes) + place))
        surfaces[-1].thicken(skin, end.vertex, (shape.rest[:, 2] + 0.003) / 0.008)
        points[slot], sides[slot] = (*place, 0.6 if end.knotted else 1.0), axes[:2]
        homes[slot] = skin.topology.home[end.vertex, 0]
    return surfaces, {"twist_points": points, "twist_sides": sides, "twist_homes": homes}


@cache
def _wrung() -> Topology:
    profile, angles = np.array(NECK, dtype=np.float64), np.arange(SIDES) * 2 * np.pi / SIDES
    heights = profile[:, 1:] + 0 * angles
    radii = (profile[:, :1] + 0.01) * (1 + 0.16 * np.cos(STRANDS * angles))
    turned = angles + WRINGING / STRANDS * heights
    points = np.stack([radii * np.cos(turned), radii * np.sin(turned), heights], axis=2).reshape(-1, 3)
    return Topology(points / 1000, turned_faces(len(profile), SIDES))
