"""Small signs beside a balloon: that the controls act on it, or that it is about to burst."""

import math

import numpy as np

from balloon_app.render.strokes import NO_STROKES, Rows, path, placed
from balloon_app.render.view import View
from balloon_app.scene.frame import BalloonArrays

LIFT = 0.5  # m nearer the eye in the depth test
_POINTS = np.array([(-7.0, 6.0, 0.0), (0.0, 0.0, 0.0), (7.0, 6.0, 0.0)])  # px on a picture 720 px high
_CHEVRON = np.vstack([path(_POINTS, 3.0, (0.15, 0.24, 0.32, 0.9)), path(_POINTS, 1.8, (1.0, 1.0, 1.0, 1.0))])
TREMOR_ANGLES = np.radians([25, 155, 215, 325])  # where the arcs of a trembling balloon sit
TREMOR_RINGS = np.array([(0.13, 0.20), (0.22, 0.12)])  # each one's gap in radii, and half its arcs in rad
TREMOR_RATE = 25.0  # rad/s, in step with the throb in shaders/balloon/skin.vert


def selection_marks(balloons: BalloonArrays, view: View) -> Rows:
    """A chevron that bobs above the one that is selected."""
    if not np.count_nonzero(balloons.selected):
        return NO_STROKES
    row = int(balloons.selected.argmax())
    center, start = balloons.centers[row], balloons.starts[row]
    vertices = balloons.vertices[start : start + len(balloons.appearances[row].skin.vertices)]
    pixel, top = view.nominal_pixel(center), float((vertices @ view.axes[1].astype(np.float32)).max())
    place = center + (top + pixel * (11 + 1.5 * math.sin(3 * view.time))) * view.axes[1]
    return placed(_CHEVRON, place, pixel * view.axes, pixel)


def tremors(balloons: BalloonArrays, view: View) -> Rows:
    """The arcs that a cartoonist draws round something that shakes, for each that is near to bursting."""
    if not np.count_nonzero(balloons.warnings):
        return NO_STROKES
    return np.vstack([_tremor(balloons, row, view) for row in np.flatnonzero(balloons.warnings).tolist()])


def _tremor(balloons: BalloonArrays, row: int, view: View) -> Rows:
    center, rings, along = balloons.centers[row], np.arange(len(TREMOR_RINGS)), np.linspace(-1, 1, 9)
    gaps, spans = TREMOR_RINGS.T[..., None, None]

    def ways(angles: Rows) -> Rows:
        return np.stack([np.cos(angles), np.sin(angles)], axis=-1) @ view.axes[:2]

    reaches = (ways(TREMOR_ANGLES) @ (balloons.positions(row) - center).T).max(axis=1)[:, None]
    scales = 1 + gaps + 0.02 * np.sin(TREMOR_RATE * view.time - rings)[:, None, None]
    arcs = center + (scales * reaches)[..., None] * ways(TREMOR_ANGLES[:, None] + spans * along)
    colours = np.tile((1.0, 0.30, 0.20, 0.0), (len(rings), 1, 1, 1))
    colours[:, 0, 0, 3] = np.clip(2.5 * balloons.warnings[row] - rings, 0, 0.8)
    return path(arcs, 2.6 * view.nominal_pixel(center) * (1.1 - along**2), colours)
