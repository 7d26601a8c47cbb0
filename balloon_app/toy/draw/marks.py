"""Small signs beside a balloon: that the controls act on it, or that it is about to burst."""

import math

import numpy as np

from balloon_app.render.strokes import NO_STROKES, Rows, path, segments
from balloon_app.render.view import View
from balloon_app.scene.frame import BalloonArrays

LIFT = 0.5  # m nearer the eye in the depth test
CHEVRON = np.array([(-7.0, 6.0), (0.0, 0.0), (7.0, 6.0)])  # px on a picture 720 px high
_CHEVRON_WIDTHS = np.repeat([3.0, 1.8], 2)  # px: a dark outline, and white on it
_CHEVRON_COLOURS = np.repeat([(0.15, 0.24, 0.32, 0.9), (1.0, 1.0, 1.0, 1.0)], 2, axis=0)
TREMOR_ANGLES = np.radians([25, 155, 215, 325])  # where the arcs of a trembling balloon sit
TREMOR_RINGS = np.array([(0.13, 0.20), (0.22, 0.12)])  # each one's gap in radii, and half its arcs in rad
TREMOR_RATE = 25.0  # rad/s, in step with the throb in shaders/balloon/skin.frag


def selection_marks(balloons: BalloonArrays, view: View) -> Rows:
    """A chevron that bobs above the one that is selected."""
    if not balloons.selected.any():
        return NO_STROKES
    row = int(balloons.selected.argmax())
    center, up = balloons.centers[row], view.axes[1]
    pixel, top = view.nominal_pixel(center), float((balloons.positions(row) @ up).max() - center @ up)
    bob = top + pixel * (11 + 1.5 * math.sin(3 * view.time))
    points = center + (CHEVRON * pixel + (0.0, bob)) @ view.axes[:2]
    widths = pixel * _CHEVRON_WIDTHS
    return segments(points[[0, 1, 0, 1]], points[[1, 2, 1, 2]], widths, widths, _CHEVRON_COLOURS)


def tremors(balloons: BalloonArrays, view: View) -> Rows:
    """The arcs that a cartoonist draws round something that shakes, for each that is near to bursting."""
    if not balloons.warnings.any():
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
