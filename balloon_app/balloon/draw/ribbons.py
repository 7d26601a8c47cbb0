"""Balloons' strings, as strokes."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from balloon_app.balloon.views import StringView
from balloon_app.render.strokes import COLUMNS, Rows, path, segments
from balloon_app.render.view import View

RIBBON_HALF_WIDTH = 0.0023  # m
RIBBON_TWIST = 34.0  # rad/m
RIBBON_COLOURS = np.array([(0.80, 0.72, 0.66), (1.0, 0.98, 0.94)])  # edge on and face on
PEG_RADIUS = 0.011  # m, of the bead where a string is tied
PEG_COLOUR = (0.86, 0.66, 0.27, 1.0)
PIECE_PIXELS = 9.0  # the length of a straight piece of ribbon


def ribbons(strings: Sequence[StringView], view: View) -> Rows:
    """Each string as a smooth, twisting ribbon, with a bead at its end if it is tied."""
    rows = [np.zeros((0, COLUMNS))]
    for string in strings:
        if len(string.points) < 2:
            continue
        length = float(np.linalg.norm(np.diff(string.points, axis=0), axis=1).sum())
        pixel = view.pixel_angle * max(float(np.linalg.norm(string.points[0] - view.eye)), 0.1)
        pieces = min(8 * (1 + int(length / (8 * PIECE_PIXELS * pixel))), 128)
        points = _spline(len(string.points), pieces) @ string.points
        face_on = np.abs(np.cos(np.arange(pieces + 1) * (RIBBON_TWIST * length / pieces)))
        colours = np.ones((pieces, 4))
        colours[:, :3] = RIBBON_COLOURS[0] + np.outer(face_on[1:], RIBBON_COLOURS[1] - RIBBON_COLOURS[0])
        colours[:, :3] *= 0.45 + 0.55 * view.daylight
        rows.append(path(points, RIBBON_HALF_WIDTH * (0.35 + 0.65 * face_on), colours))
        if string.tied:
            rows.append(segments(points[-1], points[-1], PEG_RADIUS, PEG_RADIUS, PEG_COLOUR))
    return np.vstack(rows)


@lru_cache(maxsize=256)
def _spline(count: int, pieces: int) -> Rows:
    """The matrix that turns `count` points into pieces + 1 along their Catmull-Rom spline."""
    along = np.linspace(0, count - 1, pieces + 1)
    span = np.minimum(along.astype(int), count - 2)
    t = along - span
    weights = (-t * (1 - t) ** 2, 2 + t * t * (3 * t - 5), t * (1 + t * (4 - 3 * t)), t * t * (t - 1))
    matrix = np.zeros((pieces + 1, count))
    for offset, weight in enumerate(weights, -1):
        matrix[np.arange(pieces + 1), np.clip(span + offset, 0, count - 1)] += weight / 2
    return matrix
