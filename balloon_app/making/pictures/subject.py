"""What a picture is of: the part that is not clear, or that is not its plain background."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from balloon_app.base.errors import UserError
from balloon_app.mesh.geometry import Floats

Mask = NDArray[np.bool_]

_CLEAR = 0.005  # of a picture, at least, is clear if it was cut out
_BORDER = 0.02  # of the shorter side: where the background is looked for
_PLAIN = 0.8  # of the border, at least, must be background
_GRAIN = 0.045  # how far a plain background strays from its shading, in sRGB from 0 to 1
_CONTRAST = 0.11  # how far the subject differs from it
_SMALLEST = 0.001  # of the picture
_PEN_GAP = 0.012  # of the subject's size: half of the widest gap in a drawn line that is closed
_PEN = 0.025  # of the subject's size: half the width of the widest line
_PINHOLE = 0.004  # of the subject's area


def subject_of(pixels: Floats) -> Mask | None:
    """`pixels` is RGBA from 0 to 1. None for a photo that fills its frame."""
    alpha = pixels[..., 3]
    if alpha.max() < 0.02:
        raise UserError("it is wholly transparent")
    opaque = alpha > alpha.max() / 2
    if opaque.mean() < 1 - _CLEAR:
        return _with_insides(opaque, keep_holes=True)
    differing = _off_background(pixels[..., :3])
    if differing is None or differing.mean() < _SMALLEST:
        return None
    # An eye or a belly may be as white as the paper, so nothing enclosed is a hole.
    return _with_insides(differing, keep_holes=False)


def _off_background(colours: Floats) -> Mask | None:
    """Paper is lit unevenly, so the background is a quadratic, fitted to the border."""
    rows, columns, _ = colours.shape
    y, x = np.meshgrid(np.linspace(-1, 1, rows), np.linspace(-1, 1, columns), indexing="ij")
    # x² + y² is nearly constant on the border, so the middle is not told by it: only x² − y² is.
    terms = np.stack([np.ones_like(x), x, y, x * y, x * x - y * y], axis=-1)
    border = np.maximum(abs(x), abs(y)) > 1 - 2 * _BORDER
    seen, known = colours[border], terms[border]
    misses = abs(seen - np.median(seen, axis=0)).max(axis=1)
    for _ in range(5):
        near = misses <= max(np.quantile(misses, 0.6), _GRAIN)
        shading = np.linalg.lstsq(known[near], seen[near])[0]
        misses = abs(seen - known @ shading).max(axis=1)
    background = terms @ shading
    hues = background / (background.sum(axis=-1, keepdims=True) + 0.3)
    if np.mean(misses < _GRAIN) < _PLAIN or np.ptp(hues, axis=(0, 1)).max() > _CONTRAST / 2:
        return None
    # Then follow the light inwards, over whatever has passed for background so far.
    errors = colours - background
    for _ in range(3):
        bare = (abs(colours - background).max(axis=-1, keepdims=True) < _GRAIN).astype(float)
        span = (max(rows, columns) // 4 + 1,) * 2 + (1,)
        drift = ndimage.uniform_filter(errors * bare, span) / (ndimage.uniform_filter(bare, span) + 1e-3)
        background = terms @ shading + drift
    return np.asarray(abs(colours - background).max(axis=-1) > _CONTRAST)


def _with_insides(ink: Mask, keep_holes: bool) -> Mask:
    """A line drawing stands for what it encloses, even if its line does not quite meet itself."""
    size = max(np.ptp(np.nonzero(ink), axis=1)) + 1
    reach = _PEN_GAP * size
    margin = int(reach) + 2
    ink = np.pad(ink, margin)
    around = ndimage.distance_transform_edt(~ink) <= reach
    enclosed = ndimage.binary_fill_holes(around) & ~around
    filled = ndimage.binary_fill_holes(ink)
    if enclosed.any():
        filled = ndimage.binary_fill_holes(filled | (ndimage.distance_transform_edt(~enclosed) <= 2 * reach))
        filled &= ndimage.distance_transform_edt(around | enclosed) > reach
        filled |= ink
    if keep_holes and np.quantile(ndimage.distance_transform_edt(ink)[ink], 0.9) > _PEN * size:
        holes, _ = ndimage.label(~ink)
        filled = ink | (np.bincount(holes.ravel()) < _PINHOLE * ink.sum())[holes] & (holes != holes[0, 0])
    return np.asarray(filled[margin:-margin, margin:-margin])
