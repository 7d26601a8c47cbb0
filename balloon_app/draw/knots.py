"""Where rubber is gathered: the small turned shapes of a knot, an open neck and a twist.

Each stands on z = 0 and points along z, at the size that it has on a balloon of the usual size.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from balloon_app.draw.loose import measured_state
from balloon_app.draw.records import STRETCH
from balloon_app.draw.topology import Floats, Topology

CROWD_KNOT, FAR_KNOT, KNOT, OPEN_NECK, TUBE_KNOT, TWIST = range(6)  # places in `end_shapes()`
TUBE_KNOT_SCALE = 0.62  # of a party balloon's

# Profiles: (distance from the axis, distance out from the skin), in mm.
_KNOT = (
    (0, -7), (15, -5.5), (11, -0.5), (7.8, 4), (5.8, 8.5), (4.6, 13), (7.2, 14.6), (8.6, 17.5), (8.2, 20.5),
    (5.6, 23), (4.6, 24.5), (6, 27.5), (8.6, 30.5), (11.2, 31.5), (12.2, 33.6), (11, 35.6), (8.6, 35.4),
    (6, 31), (0, 29),
)  # fmt: skip
_FAR_KNOT = ((14, -4), (4.8, 12), (9, 18.5), (4.8, 25), (12.5, 33.5), (0, 34))
_OPEN_NECK = (
    (0, -7), (15, -5), (11.5, 0), (9.4, 6), (8.6, 13), (8.6, 20), (8.8, 26), (9.2, 30), (11.6, 31.5),
    (12.6, 33.8), (11.4, 36), (8.8, 35.8), (7.4, 30), (0, 18),
)  # fmt: skip
_TWIST = ((0, -4), (9.5, -3), (6.2, -0.4), (4.2, 1.6), (3.2, 3.6), (2.9, 5.5), (2.9, 7.5), (0, 8.5))
_KNOT_WAIST = 17.5  # mm out from the skin, where the tied turn is widest
_STRANDS = 4  # that a twist is wrung into
_WRINGING = 1.3  # rad for each mm along a twist

Grid = NDArray[np.float64]  # (rings, sides)


class EndShape(NamedTuple):
    topology: Topology
    state: (
        Floats  # In place of its stretch: 0 where it is as thin as the skin, 1 where it is thick and slack.
    )


@cache
def end_shapes() -> tuple[EndShape, ...]:
    knot = _tied(*_turned(_KNOT, 20))
    radii, angles, heights = _turned(_TWIST, 16)
    wrung = (radii * (1 + 0.16 * np.cos(_STRANDS * angles)), angles + _WRINGING / _STRANDS * heights, heights)
    return (
        _shape(*_turned(_FAR_KNOT, 4), thickening=(0, 13)),
        _shape(*_tied(*_turned(_FAR_KNOT, 6)), thickening=(0, 13)),
        _shape(*knot, thickening=(0, 13)),
        _shape(*_turned(_OPEN_NECK, 20), thickening=(0, 13)),
        _shape(*knot, thickening=(-3, 5)),
        _shape(*wrung, thickening=(-3, 5)),
    )


def _turned(profile: tuple[tuple[float, float], ...], sides: int) -> tuple[Grid, Grid, Grid]:
    """The radius, angle and height of each vertex."""
    points = np.array(profile, np.float64)
    radii, angles = np.broadcast_arrays(points[:, :1] + 0.01, np.arange(sides) * 2 * np.pi / sides)
    return radii, angles, np.broadcast_to(points[:, 1:], radii.shape)


def _tied(radii: Grid, angles: Grid, heights: Grid) -> tuple[Grid, Grid, Grid]:
    """A tied turn lies aslant, and the rubber below it gathers in folds."""
    turn = np.exp(-(((heights - _KNOT_WAIST) / 5.5) ** 2))
    radii = radii * (1 + 0.12 * turn * np.cos(angles + 1) + 0.05 * (heights > 23) * np.cos(5 * angles))
    return radii, angles, heights + 1.6 * turn * np.sin(angles + 1)


def _shape(radii: Grid, angles: Grid, heights: Grid, thickening: tuple[float, float]) -> EndShape:
    """The rubber thickens between the two heights of `thickening`, in mm."""
    rings, sides = radii.shape
    points = np.stack([radii * np.cos(angles), radii * np.sin(angles), heights], axis=2).reshape(-1, 3)
    ring, step = np.meshgrid(np.arange(rings - 1) * sides, np.arange(sides), indexing="ij")
    a, b = ring + step, ring + (step + 1) % sides
    faces = np.stack([a, b, b + sides, a, b + sides, a + sides], axis=2).reshape(-1, 3)
    topology = Topology(points / 1000, faces)
    state, _ = measured_state(topology, topology.rest)
    state[:, STRETCH] = np.interp(points[:, 2], thickening, (0, 1))
    return EndShape(topology, state)
