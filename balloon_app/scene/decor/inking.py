"""The ink that marks, and a skin's own texture, leave at points of a skin."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from balloon_app.base.vectors import norm, unit
from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.mesh.texture import Pixels, SkinTexture
from balloon_app.scene.decor import kernels
from balloon_app.scene.decor.art import art_image, art_pixels
from balloon_app.scene.decor.decoration import MOST_MARKS, Mark, PenLine, Stamp
from balloon_app.scene.decor.home import HomeSkin, projection
from balloon_app.scene.decor.kernels import STAMP_DEPTH, Singles

_EDGE = 1.3  # texels over which a line's edge fades
_FINEST_ART = 0.9  # of its pixels to a texel, at which it is still not halved


def ink_at(
    home: HomeSkin,
    marks: Sequence[Mark],
    texture: SkinTexture | None,
    found: Indices,
    weights: Singles,
    texel: float,
) -> Pixels:
    """Premultiplied sRGB and alpha, for (groups, k) faces and weights on them. `texel` is their spacing."""
    ink = np.zeros((*found.shape, 4), np.uint8)
    if marks:
        spots, bounds = np.empty((*found.shape, 6), np.float32), np.empty((len(found), 2, 3), np.float32)
        kernels.find_spots(found, weights, home.corner_spots, spots, bounds)
        boxes = np.array([box_of(mark) for mark in marks]) + [[-texel], [texel]]
        for index in np.flatnonzero(overlap(boxes, np.array([bounds[:, 0].min(0), bounds[:, 1].max(0)]))):
            mark, groups = marks[int(index)], np.flatnonzero(overlap(bounds, boxes[index]))
            if isinstance(mark, Stamp):
                kernels.stamp(spots, groups, *_aimed(mark, texel), ink)
            else:
                left = 255 * np.append(mark.colour, 1) if mark.colour else np.zeros(4)
                nib = np.append(left, (mark.radius, _EDGE * texel))
                kernels.draw_line(spots, bounds, groups, mark.path, nib, ink)
    if texture:
        kernels.underlay(found, weights, texture.uv, texture.pixels, ink)
    return ink


def overlap(boxes: Floats | Singles, box: Floats) -> np.ndarray:
    return np.asarray(((boxes[:, 0] <= box[1]) & (boxes[:, 1] >= box[0])).all(axis=1))


@lru_cache(maxsize=MOST_MARKS)
def box_of(mark: Mark) -> Floats:
    """The lowest and the highest corner of all that it can touch."""
    if isinstance(mark, PenLine):
        return np.array(
            [mark.path[:, 0].min(axis=0) - mark.radius, mark.path[:, 0].max(axis=0) + mark.radius]
        )
    axes = np.linalg.inv(projection(mark.footprint)[:, :3])
    size = np.array(art_image(mark.art).size)
    reach = np.abs(axes) @ np.append(size / size.max(), np.ptp(STAMP_DEPTH) / 2)
    return np.asarray(mark.footprint.center + axes[:, 2] * np.mean(STAMP_DEPTH) + [-reach, reach])


def _aimed(mark: Stamp, texel: float) -> tuple[Floats, Pixels]:
    """The matrix that the kernel wants, and the art at about the size of the texels."""
    size = np.array(art_image(mark.art).size)
    fineness = size.max() * texel / (2 * norm(np.array(mark.footprint.right)))
    halvings = min(max(math.floor(math.log2(fineness / _FINEST_ART)), 0), 8)
    to_art = projection(mark.footprint)
    to_art[:2] *= np.array([[0.5], [-0.5]]) * size.max() / 2**halvings
    to_art[:2, 3] += size / 2 ** (halvings + 1) + 0.5
    return np.vstack([to_art, np.append(unit(to_art[2, :3]), 0)]), art_pixels(mark.art, halvings)
