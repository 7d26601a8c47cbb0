"""A stroke of the hand as an outline that can be sewn."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter1d

from balloon_app.base.errors import UserError, checked_array, checked_number
from balloon_app.making import outline
from balloon_app.making.outline import Shape
from balloon_app.making.sewing import enclosed, sturdy
from balloon_app.mesh.checks import MAX_COORDINATE

# In sizes of the drawing.
_SAMPLING = 0.005
_TREMOR = 0.012  # is smoothed away
_TAIL = 0.02  # half the width of an overshoot that is trimmed
_CLEFT = 0.012  # the radius of an inner corner
_SMALLEST = 0.02  # of the size squared


def drawn_outline(stroke: ArrayLike, mirror: float | None = None, vertices: int = 2562) -> Shape:
    """Rings for `Skin.from_outline`, in the stroke's own units. Its ends are joined, and its loops filled.

    With `mirror`, the x of an upright line, the stroke is one half and its ends are joined to that line.
    """
    points = checked_array("stroke", stroke, (-1, 2), MAX_COORDINATE)
    if len(points) < 3 or not np.ptp(points, axis=0).all():
        raise UserError("the drawing encloses nothing: draw all the way round a shape")
    middle, size = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).max()
    if mirror is not None:
        middle[0] = checked_number("mirror", mirror, middle[0] - 10 * size, middle[0] + 10 * size)
        points = np.vstack([(middle[0], points[0, 1]), points, (middle[0], points[-1, 1])])
    ring = (points - middle) / size
    shape = [part[0] for part in outline.parts(enclosed([ring]))]
    if mirror is not None:
        shape += [ring[::-1] * (-1, 1) for ring in shape]
    # Growing joins the loops of a stroke that crossed itself, and the two halves.
    joined = [part[0] for part in outline.parts(outline.grown(outline.union(shape), _CLEFT))]
    trimmed = outline.grown(outline.grown(outline.union(joined), -_CLEFT - _TAIL), _TAIL)
    if outline.area(trimmed) < _SMALLEST:
        raise UserError("the drawing is too thin to hold air: draw a fatter shape")
    smooth = [
        gaussian_filter1d(outline.evenly(ring, _SAMPLING), _TREMOR / _SAMPLING, axis=0, mode="wrap")
        for ring in trimmed
    ]
    return [ring * size + middle for ring in sturdy(outline.union(smooth), vertices)]
