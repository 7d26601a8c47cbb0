"""A party balloon as it is sold: the rubber, and the slack shape that blows up to a pear of a given width.

The tensions in a round skin follow from its shape and its pressure alone. Gent's law then says how far each
part is stretched, and so what shape it had before.
"""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from balloon_app.mesh.geometry import Floats, Indices, enclosed_volume, unit_rows, vertex_areas
from balloon_app.mesh.icosphere import load_icosphere
from balloon_app.mesh.skin import Skin
from balloon_app.physics.laws.rubber import DENSITY, Rubber

DIAMETER_RANGE = (0.12, 0.92)  # m: from 5 to 36 inches
SUBDIVISION_RANGE = (2, 5)
# The trade's 11-inch balloon holds 14 L, and lifts 10 g with helium.
USUAL_DIAMETER = 0.28  # m
USUAL_THICKNESS = 2.5e-4  # m, unstretched. It grows as the square root of the diameter.
NECK_MASS = 0.0012  # kg, of the neck and its knot, which the skin is made denser to stand for
FULLNESS = 1.22  # times the volume of a ball of its width
TAPER = 0.24  # Its outline is sin θ · (1 + this × cos θ) wide, at an angle θ from the top.
TENSION = 1.7  # along the meridian at its widest, over the shear modulus times the thickness
STEPS = 2000  # along the meridian


class Latex(NamedTuple):
    skin: Skin  # unstretched
    rubber: Rubber
    blown: Floats  # m: the vertices when it is full, about the middle of its height
    overpressure: float  # Pa, when it is full


def _stretches(along: Floats, across: Floats) -> tuple[Floats, Floats]:
    """At which Gent's law gives these two tensions, which are over the modulus times the thickness."""
    low, high = np.ones_like(along), np.full_like(along, Rubber.limit)
    lean = (along - across) / (along + across)
    for _ in range(40):
        area = (low + high) / 2
        relief = lean / area**3
        ratio = (np.sqrt(relief**2 + 1 - lean**2) - relief) / (1 - lean)
        room = 1 - (area * (ratio + 1 / ratio) + area**-2 - 3) / Rubber.limit
        over = ratio + 1 / ratio - 2 / area**3 > (along + across) * room
        low, high = np.where(over, low, area), np.where(over, area, high)
    return np.sqrt(area * ratio), np.sqrt(area / ratio)


@cache
def _outlines() -> tuple[Floats, Floats, Floats]:
    """Angles from the top, and at each the radius and height: of the pear of radius 1, then unstretched."""
    angles = (np.arange(STEPS) + 0.5) * math.pi / STEPS
    radii = np.sin(angles) * (1 + TAPER * np.cos(angles))
    heights = np.cos(angles) * FULLNESS * radii.max() ** 2 / (1 + TAPER**2 / 5)
    radii = radii / radii.max()
    outward, downward = np.gradient(radii, edge_order=2), -np.gradient(heights, edge_order=2)
    steps, slopes = np.hypot(outward, downward), np.arctan2(downward, outward)
    girths = radii / np.sin(slopes)  # the radius of curvature across the meridian
    bends = np.gradient(slopes, edge_order=2) / steps
    along, across = _stretches(TENSION * girths, TENSION * girths * (2 - girths * bends))
    slack_radii = radii / across
    drops = np.sqrt(np.maximum((steps / along) ** 2 - np.gradient(slack_radii) ** 2, 0))
    return angles, np.array([radii, heights]), np.array([slack_radii, drops.sum() / 2 - np.cumsum(drops)])


@cache
def _meshes(subdivisions: int) -> tuple[Floats, Floats, Indices]:
    """The pear of radius 1, the same unstretched, and their faces. One vertex is at the very bottom."""
    ball, faces = load_icosphere(subdivisions)
    up = -ball[np.bincount(faces.ravel()).argmin()]
    side = unit_rows(np.cross(up, ball[ball @ up < 0.9][-1]))
    x, y, z = (ball @ axis for axis in (side, up, np.cross(side, up)))
    angles, *outlines = _outlines()
    own, shapes = np.arctan2(np.hypot(x, z), y), []
    for radii, heights in outlines:
        width = np.interp(own, angles, radii / np.sin(angles))
        shapes.append(np.column_stack([x * width, np.interp(own, angles, heights), z * width]))
    # A coarse mesh lies inside the smooth shape.
    scale = math.cbrt(FULLNESS * 4 / 3 * math.pi / enclosed_volume(shapes[0], faces))
    return shapes[0] * scale, shapes[1] * scale, faces


@lru_cache(maxsize=64)
def blown_skin(diameter: float, subdivisions: int) -> Skin:
    """The pear of this width, about its centre."""
    blown, _, faces = _meshes(subdivisions)
    slack = _slack_skin(diameter, subdivisions)
    shares = vertex_areas(slack.vertices, faces)
    return Skin((blown - shares @ blown / shares.sum()) * diameter / 2, faces)


@lru_cache(maxsize=64)
def _slack_skin(diameter: float, subdivisions: int) -> Skin:
    _, slack, faces = _meshes(subdivisions)
    return Skin(slack * diameter / 2, faces)


def latex(diameter: float, contents: str, subdivisions: int) -> Latex:
    skin = _slack_skin(diameter, subdivisions)
    thickness = USUAL_THICKNESS * math.sqrt(diameter / USUAL_DIAMETER)
    density = DENSITY + NECK_MASS / (thickness * vertex_areas(skin.vertices, skin.faces).sum())
    rubber = Rubber(thickness=thickness, density=density, contents=contents)
    overpressure = 4 * TENSION * rubber.shear_modulus * thickness / diameter
    return Latex(skin, rubber, _meshes(subdivisions)[0] * diameter / 2, overpressure)
