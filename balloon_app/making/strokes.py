"""Draws joined letters and dense characters again with one round pen, as fat as leaves every gap open.

Lengths are in heights of a capital, after enlarging.
"""

import contourpy
import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import Voronoi

from balloon_app.making import outline
from balloon_app.making.outline import Shape
from balloon_app.mesh.geometry import Floats

_PEN, _SLIMMEST, _DOT = 0.28, 0.13, 0.33  # widths: of a stroke, of one that is crowded, and of a dot
_GAP, _TAB = 0.11, 0.13  # between two strokes, and of what holds a dot on
_ROOMY = 0.38  # from the middle of one stroke to that of the next
_TIGHT = 0.06  # of the outline: this length of gap may be closer than that
_SAMPLING = 0.02
_PIXEL = 0.01
_SMOOTHING = 0.025


def redrawn(drawn: Shape, least: float, most: float) -> tuple[Shape, float]:
    """In one piece; and how much it was enlarged, within these limits, to make room between its strokes."""
    lines, across = _between(drawn)
    lengths = np.linalg.norm(lines[:, 0] - lines[:, 1], axis=1)[np.argsort(across)].cumsum()
    tight = np.sort(across)[lengths > _TIGHT * outline.perimeter(drawn)]
    pitch = 2 * tight[0] + outline.stroke_width(drawn) if len(tight) else _ROOMY
    zoom = float(np.clip(_ROOMY / pitch, least, most))
    thin = [ring * zoom for ring in drawn]

    low, high = outline.bounds(thin)
    sheet = _Sheet(low - _DOT, high + _DOT)
    dots = [part[0] for part in outline.parts(thin) if np.ptp(part[0], axis=0).max() < _PEN]
    lines, _, facing = medial_axis(outline.rim_points(thin, _SAMPLING))
    middles = sheet.distances(lines[(facing > 0.85) & outline.contains(thin, lines.mean(axis=1))])
    to_dots = sheet.distances(np.array([[dot.mean(axis=0)] * 2 for dot in dots]).reshape(-1, 2, 2))
    solid = sheet.depths(thin)  # What is wider than the pen keeps its own edge.
    wide = sheet.spread(solid > _PEN / 2)
    # Each field is positive inside what it stands for, by the distance from its edge.
    core = np.maximum(_SLIMMEST / 2 - np.minimum(middles, wide), 0.4 * _DOT - to_dots)
    fat = np.maximum(_PEN / 2 - np.minimum(middles, wide), _DOT / 2 - to_dots)
    lines, across = _between(sheet.traced(core))
    gaps = sheet.distances(lines[across < (_DOT - _SLIMMEST + _GAP) / 2]) - _GAP / 2
    shape = sheet.traced(
        ndimage.gaussian_filter(np.maximum(np.minimum(fat, gaps), core), _SMOOTHING / _PIXEL)
    )
    shape = outline.union(shape, outline.stroked(outline.bridges(shape, _SAMPLING), _TAB))
    return shape, zoom


class _Sheet:
    """A grid of pixels, indexed by y and then x."""

    def __init__(self, low: Floats, high: Floats) -> None:
        self._low, self._size = low, np.ceil((high - low) / _PIXEL).astype(int)[::-1] + 1

    def distances(self, lines: Floats) -> Floats:
        """From each pixel to the nearest of these short lines."""
        points = lines[:, 0] + np.linspace(0, 1, 5)[:, None, None] * (lines[:, 1] - lines[:, 0])
        x, y = (
            np.rint((points.reshape(-1, 2) - self._low) / _PIXEL).astype(int).clip(0, self._size[::-1] - 1).T
        )
        marked = np.zeros(self._size, bool)
        marked[y, x] = True
        return self.spread(marked)

    def spread(self, marked: np.ndarray) -> Floats:
        return np.asarray(
            _PIXEL * ndimage.distance_transform_edt(~marked) if marked.any() else np.ones(self._size)
        )

    def depths(self, shape: Shape) -> Floats:
        image = Image.new("1", self._size[::-1].tolist())
        for ring in sorted(shape, key=lambda ring: -abs(outline.area([ring]))):
            ImageDraw.Draw(image).polygon(
                ((ring - self._low) / _PIXEL).ravel().tolist(), outline.area([ring]) > 0
            )
        return self.spread(~np.asarray(image))

    def traced(self, field: Floats) -> Shape:
        rings = [
            np.asarray(line) * _PIXEL + self._low for line in contourpy.contour_generator(z=field).lines(0)
        ]
        return outline.filled([ring for ring in rings if abs(outline.area([ring])) > (_GAP / 2) ** 2])


def _between(shape: Shape) -> tuple[Floats, Floats]:
    """Short lines midway between strokes that face each other, and half the gap at each."""
    lines, across, facing = medial_axis(outline.rim_points(shape, _SAMPLING))
    near = (facing > 0.9) & (across > _SAMPLING / 2) & (across < _ROOMY)
    near[near] = ~outline.contains(shape, lines[near].mean(axis=1))
    return lines[near], across[near]


def medial_axis(rim: Floats) -> tuple[Floats, Floats, Floats]:
    """Its pieces; half the distance between the two sides of each; and how squarely they face, up to 1."""
    cells = Voronoi(rim, qhull_options="Qbb QJ")
    ends = np.array(cells.ridge_vertices)
    finite = (ends >= 0).all(axis=1)
    lines, sides = cells.vertices[ends[finite]], rim[cells.ridge_points[finite]]
    across = np.linalg.norm(sides[:, 0] - sides[:, 1], axis=1) / 2
    return lines, across, across / np.linalg.norm(lines - sides[:, :1], axis=2).max(axis=1)
