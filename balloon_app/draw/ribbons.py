"""Balloons' strings, as strokes."""

from functools import lru_cache

import numpy as np

from balloon_app.render.strokes import COLUMNS, Rows, segments
from balloon_app.render.view import View
from balloon_app.scene.frame import StringArrays

RIBBON_HALF_WIDTH = 0.0023  # m
RIBBON_TWIST = 34.0  # rad/m
RIBBON_COLOURS = np.array([(0.80, 0.72, 0.66), (1.0, 0.98, 0.94)])  # edge on and face on
PEG_RADIUS = 0.011  # m, of the bead where a string is tied
PEG_COLOUR = (0.86, 0.66, 0.27, 1.0)
PIECE_PIXELS = 9.0  # the length of a straight piece of ribbon


def ribbons(strings: StringArrays, view: View) -> Rows:
    """Each string as a smooth, twisting ribbon, with a bead at its end if it is tied."""
    if not len(strings):
        return np.zeros((0, COLUMNS))
    knots = strings.points.astype(np.float64)
    lengths = np.linalg.norm(np.diff(knots, axis=1), axis=2).sum(axis=1)
    pixels = view.pixel_angle * np.maximum(np.linalg.norm(knots[:, 0] - view.eye, axis=1), 0.1)
    pieces = min(8 * (1 + int((lengths / pixels).max() / (8 * PIECE_PIXELS))), 128)
    points = _spline(knots.shape[1], pieces) @ knots
    face_on = np.abs(np.cos(np.outer(lengths, np.arange(pieces + 1) * (RIBBON_TWIST / pieces))))[..., None]
    ends = np.concatenate([points, RIBBON_HALF_WIDTH * (0.35 + 0.65 * face_on)], axis=2)
    edge_on, full = RIBBON_COLOURS * (0.45 + 0.55 * view.daylight)
    rows = np.ones((len(strings), pieces, COLUMNS))
    rows[..., :4], rows[..., 4:8] = ends[:, :-1], ends[:, 1:]
    rows[..., 8:11] = edge_on + face_on[:, 1:] * (full - edge_on)
    pegs = points[strings.tied, -1]
    return np.vstack([rows.reshape(-1, COLUMNS), segments(pegs, pegs, PEG_RADIUS, PEG_RADIUS, PEG_COLOUR)])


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
