"""Small signs beside a balloon: that the controls act on it, or that it is about to burst."""

import numpy as np

from balloon_app.render.strokes import COLUMNS, Rows, path, segments
from balloon_app.render.view import View
from balloon_app.scene.frame import BalloonArrays, BalloonView

LIFT = 0.5  # m nearer the eye in the depth test
CHEVRON = np.array([(-7.0, 6.0), (0.0, 0.0), (7.0, 6.0)])  # px on a picture 720 px high
TREMOR_ANGLES = np.radians([25, 155, 215, 325])  # where the arcs of a trembling balloon sit
TREMOR_RATE = 25.0  # rad/s, in step with the throb in shaders/balloon/skin.frag


def balloon_marks(balloons: BalloonArrays, view: View) -> Rows:
    rows = [np.zeros((0, COLUMNS))]
    for row in np.flatnonzero(balloons.selected | (balloons.warnings > 0)).tolist():
        balloon = balloons[row]
        if balloon.selected:
            rows += _chevron(balloon, view)
        if balloon.warning > 0:
            rows += _tremor(balloon, view)
    return np.vstack(rows)


def _chevron(balloon: BalloonView, view: View) -> list[Rows]:
    center = np.array(balloon.center)
    pixel = view.nominal_pixel(center)
    top = float(((balloon.positions - center) @ view.axes[1]).max())
    bob = top + pixel * (11 + 1.5 * np.sin(3 * view.time))
    points = center + (CHEVRON * pixel + (0.0, bob)) @ view.axes[:2]
    outline = segments(points[:-1], points[1:], 3.0 * pixel, 3.0 * pixel, (0.15, 0.24, 0.32, 0.9))
    return [outline, path(points, 1.8 * pixel, (1.0, 1.0, 1.0, 1.0))]


def _tremor(balloon: BalloonView, view: View) -> list[Rows]:
    """The arcs that a cartoonist draws round something that shakes."""
    rows, along = [], np.linspace(-1, 1, 9)
    width = 2.6 * view.nominal_pixel(np.array(balloon.center)) * (1.1 - along**2)
    outward = np.stack([np.cos(TREMOR_ANGLES), np.sin(TREMOR_ANGLES)], axis=1) @ view.axes[:2]
    reaches = (outward @ (balloon.positions - balloon.center).T).max(axis=1)
    for ring, (gap, span) in enumerate(((0.13, 0.20), (0.22, 0.12))):
        opacity = min(2.5 * balloon.warning - ring, 0.8)
        scale = 1 + gap + 0.02 * np.sin(TREMOR_RATE * view.time - ring)
        for middle, reach in zip(TREMOR_ANGLES, reaches, strict=True) if opacity > 0 else ():
            angles = middle + span * along
            arc = scale * reach * np.stack([np.cos(angles), np.sin(angles)], axis=1) @ view.axes[:2]
            rows.append(path(arc + balloon.center, width, (1.0, 0.30, 0.20, opacity)))
    return rows
