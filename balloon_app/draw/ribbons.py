"""Balloons' strings, as strokes."""

import math

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.simd.access import length, read, write
from balloon_app.base.simd.vectors import Vec3
from balloon_app.render.strokes import COLUMNS
from balloon_app.render.view import View
from balloon_app.scene.frame import Flags, Points, StringArrays

RIBBON_HALF_WIDTH = 0.0023  # m
RIBBON_TWIST = 34.0  # rad/m
RIBBON_COLOURS = np.array([(0.80, 0.72, 0.66), (1.0, 0.98, 0.94)])  # edge on and face on
PEG_RADIUS = 0.011  # m, of the bead where a string is tied
PEG_COLOUR = np.array([0.86, 0.66, 0.27])
PIECE_PIXELS = 9.0  # the length of a straight piece of ribbon
MOST_PIECES = 128

Rows = NDArray[np.float32]


def ribbons(strings: StringArrays, view: View, brightness: float = 1.0) -> Rows:
    """Each string as a smooth, twisting ribbon, with a bead at its end if it is tied."""
    rows = np.empty((len(strings) * (MOST_PIECES + 1), COLUMNS), np.float32)
    if not len(rows):
        return rows
    points, tied = np.array(strings.points, np.float32, order="C"), np.array(strings.tied, bool)
    light = brightness * (0.45 + 0.55 * view.daylight)
    return rows[: _fill_ribbons(points, tied, np.array(view.eye, float), view.pixel_angle, light, rows)]


@lean_kernel
def _fill_ribbons(
    strings: Points, tied: Flags, eye: NDArray[np.float64], pixel_angle: float, light: float, rows: Rows
) -> int:
    count, edge_on, face_on = 0, read(RIBBON_COLOURS[0]) * light, read(RIBBON_COLOURS[1]) * light
    for string in range(len(strings)):
        points, span = strings[string], 0.0
        for point in range(1, len(points)):
            span += length(read(points[point]) - read(points[point - 1]))
        pixels = span / (pixel_angle * max(length(read(points[0]) - read(eye)), 0.1))
        pieces = (
            8 + 8 * int(pixels / (8 * PIECE_PIXELS)) if pixels < PIECE_PIXELS * MOST_PIECES else MOST_PIECES
        )
        start, start_width = read(points[0]), RIBBON_HALF_WIDTH
        for piece in range(1, pieces + 1):
            facing = abs(math.cos(RIBBON_TWIST * span * piece / pieces))
            end, end_width = _on_spline(points, piece / pieces), RIBBON_HALF_WIDTH * (0.35 + 0.65 * facing)
            _stroke(rows[count], start, start_width, end, end_width, edge_on + (face_on - edge_on) * facing)
            start, start_width, count = end, end_width, count + 1
    for string in range(len(strings)):
        if tied[string]:
            peg = read(strings[string, strings.shape[1] - 1])
            _stroke(rows[count], peg, PEG_RADIUS, peg, PEG_RADIUS, read(PEG_COLOUR))
            count += 1
    return count


@inline
def _on_spline(points: Points, share: float) -> Vec3:
    """This share of the way along the Catmull-Rom spline through the points."""
    last = len(points) - 1
    link = min(int(share * last), last - 1)
    t = share * last - link
    return (
        read(points[max(link - 1, 0)]) * (-t * (1 - t) * (1 - t))
        + read(points[link]) * (2 + t * t * (3 * t - 5))
        + read(points[link + 1]) * (t * (1 + t * (4 - 3 * t)))
        + read(points[min(link + 2, last)]) * (t * t * (t - 1))
    ) * 0.5


@inline
def _stroke(row: Rows, start: Vec3, start_width: float, end: Vec3, end_width: float, colour: Vec3) -> None:
    write(row, start)
    write(row[4:], end)
    write(row[8:], colour)
    row[3], row[7], row[11] = start_width, end_width, 1.0
