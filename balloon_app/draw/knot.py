"""The neck, knot and rolled lip: small turned shapes that hang from a balloon's neck vertex."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.vectors import norm
from balloon_app.draw.kernels import Floats
from balloon_app.draw.surface import Surface
from balloon_app.draw.topology import Topology
from balloon_app.render.view import axes_round
from balloon_app.scene.frame import BALLOON_RADIUS, BalloonView

# Profiles: (distance from the axis, distance out from the skin), in mm on a balloon of the usual size.
KNOT = (
    (0, -7), (15, -5.5), (11, -0.5), (7.8, 4), (5.8, 8.5), (4.6, 13), (7.2, 14.6), (8.6, 17.5), (8.2, 20.5),
    (5.6, 23), (4.6, 24.5), (6, 27.5), (8.6, 30.5), (11.2, 31.5), (12.2, 33.6), (11, 35.6), (8.6, 35.4),
    (6, 31), (0, 29),
)  # fmt: skip
FAR_KNOT = ((14, -4), (4.8, 12), (9, 18.5), (4.8, 25), (12.5, 33.5), (0, 34))
OPEN_NECK = (
    (0, -7), (15, -5), (11.5, 0), (9.4, 6), (8.6, 13), (8.6, 20), (8.8, 26), (9.2, 30), (11.6, 31.5),
    (12.6, 33.8), (11.4, 36), (8.8, 35.8), (7.4, 30), (0, 18),
)  # fmt: skip
KNOT_WAIST = 17.5  # mm out from the skin, where the tied turn is widest
FUNNEL_WIDTH, FUNNEL_DEPTH = 1.7, 0.3  # rad, and radii
FINE_ABOVE = 60.0  # px of balloon radius
_Y_LAST = np.eye(3)[:, [2, 0, 1]]


def funnelled(balloon: BalloonView, home: Floats) -> Floats:
    """Its vertices, drawn down to the neck. `home` has their places on the unit ball."""
    near = np.maximum(1 - np.arccos(np.clip(home @ home[balloon.neck], -1, 1)) / FUNNEL_WIDTH, 0)
    outward = balloon.positions[balloon.neck] - np.array(balloon.center, np.float32)
    depths = balloon.funnel * FUNNEL_DEPTH * (0.8 * near**2.6 + 0.2 * near**14)
    return np.asarray(balloon.positions + depths[:, None] * outward, np.float32)


def knot_surface(balloon: BalloonView, skin: Surface, pixels: float, time: float) -> Surface | None:
    """The knot of a balloon whose radius shows as this many pixels, if its look has one."""
    if not balloon.look.knot_size or (axes := axes_at(balloon, skin, balloon.neck)) is None:
        return None
    shape = turned_knot(balloon.open_neck, pixels > FINE_ABOVE)
    points = shape.rest
    if balloon.open_neck and balloon.pressure > 0:  # The escaping gas flaps it.
        points = points.copy()
        points[:, 0] += 5 * np.sin(95 * time + balloon.key) * np.maximum(points[:, 2], 0) ** 2
    # Rubber this thick hardly stretches, so the knot grows much less than the balloon.
    scale = (
        balloon.look.knot_size
        * (balloon.radius / balloon.inflation / BALLOON_RADIUS)
        * balloon.inflation**0.3
    )
    knot = Surface(
        shape, (points - (0, 0, balloon.look.knot_sink)) @ (scale * axes) + skin.vertices[balloon.neck, :3]
    )
    knot.thicken(skin, balloon.neck, shape.rest[:, 2] / 0.013)
    return knot


def axes_at(balloon: BalloonView, skin: Surface, vertex: int) -> NDArray[np.float64] | None:
    """Rows: two directions along the skin, and its normal. None where it is too crumpled to have one."""
    normal = skin.normals[vertex].astype(np.float64)
    length = norm(normal)
    if not length > 1e-6:
        return None
    # Built in the balloon's own axes, so that the knot turns with it; and with y last, so that the
    # seam in `axes_round` lies far from a neck that points down.
    own_axes = balloon.rotation @ _Y_LAST
    return axes_round(normal @ own_axes / length) @ own_axes.T


@cache
def turned_knot(open_neck: bool, fine: bool) -> Topology:
    profile = np.array(OPEN_NECK if open_neck else KNOT if fine else FAR_KNOT, dtype=np.float64)
    sides = 20 if fine else 6
    angles = np.arange(sides) * 2 * np.pi / sides
    radii, heights = profile[:, :1] + 0.01, profile[:, 1:] + 0 * angles
    if not open_neck:  # A tied turn lies aslant, and the rubber below it gathers in folds.
        turn = np.exp(-(((heights - KNOT_WAIST) / 5.5) ** 2))
        radii = radii * (1 + 0.12 * turn * np.cos(angles + 1) + 0.05 * (heights > 23) * np.cos(5 * angles))
        heights = heights + 1.6 * turn * np.sin(angles + 1)
    points = np.stack([radii * np.cos(angles), radii * np.sin(angles), heights], axis=2).reshape(-1, 3)
    return Topology(points / 1000, turned_faces(len(profile), sides))


def turned_faces(rings: int, sides: int) -> NDArray[np.int64]:
    ring, step = np.meshgrid(np.arange(rings - 1) * sides, np.arange(sides), indexing="ij")
    a, b = ring + step, ring + (step + 1) % sides
    return np.stack([a, b, b + sides, a, b + sides, a + sides], axis=2).reshape(-1, 3)
