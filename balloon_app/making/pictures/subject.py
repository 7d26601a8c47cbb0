"""What a picture is of: the part that is not clear, or that is not its plain background."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from balloon_app.base.errors import UserError
from balloon_app.making.pictures.fitting import BRUSH, Stroke
from balloon_app.making.pictures.paper import Mask, Paper, paper_in
from balloon_app.mesh.geometry import Floats

_CLEAR = 0.005  # of a picture, at least, is clear if it was cut out
_BORDER = 0.02  # of the shorter side: where the background is looked for
_PLAIN = 0.8  # of the border, at least, must be background
_GRAIN = 0.045  # how far a plain background strays from its shading, in sRGB from 0 to 1
_CONTRAST = 0.11  # how far the subject differs from it
_SMALLEST = 0.001  # of the picture
_PEN_GAP = 0.012  # of the subject's size: half of the widest gap in a drawn line that is closed
_PEN = 0.025  # of the subject's size: half the width of the widest line
_HAIRLINE = 0.006  # likewise, of a line that is only ever an outline, even beside solid ink
_PINHOLE = 0.004  # of the subject's area
_SNAP = 0.05  # of the picture's size
_SPECK = 0.02  # of the largest piece of a drawing


class Subject(NamedTuple):
    mask: Mask
    paper: Paper | None = None  # that it is drawn on, if that was photographed


def subject_of(pixels: Floats, strokes: Sequence[Stroke] = ()) -> Subject | None:
    """`pixels` is RGBA from 0 to 1. None for a photo that fills its frame."""
    alpha, colours, paper = pixels[..., 3], pixels[..., :3], None
    if alpha.max() < 0.02:
        raise UserError("it is wholly transparent")
    opaque = alpha > alpha.max() / 2
    cut_out = bool(opaque.mean() < 1 - _CLEAR or not opaque[[0, 0, -1, -1], [0, -1, 0, -1]].any())
    if cut_out:
        marks = opaque
    elif not _is_painted(colours) and (paper := paper_in(colours)) and paper.marks.mean() > _SMALLEST:
        marks = _without_strays(paper.marks)
    else:
        marks, paper = _off_background(colours), None
    for stroke in strokes:
        marks = _corrected(marks, stroke, cut_out)
    if marks.mean() < (1e-9 if cut_out else _SMALLEST):
        return None
    # An eye or a belly may be as white as the paper, so nothing enclosed is a hole.
    mask = _with_insides(marks, keep_holes=cut_out)
    if strokes and not strokes[-1].keeps:
        mask &= ~_covered(mask.shape, strokes[-1])
    return Subject(mask, paper) if mask.any() else None


def _is_painted(colours: Floats) -> bool:
    """So even a border is a paint program's, and not paper."""
    border = np.concatenate([colours[0], colours[-1], colours[:, 0], colours[:, -1]])
    middle = np.median(border, axis=0)
    return bool(np.quantile(abs(border - middle).max(axis=1), 0.97) < 1.5 / 255 and middle.min() > 0.9)


def _without_strays(marks: Mask) -> Mask:
    """Specks, and what pokes in at the picture's edge, such as a thumb or the holes of a binder."""
    pieces, _ = ndimage.label(ndimage.binary_dilation(ndimage.binary_fill_holes(marks), iterations=3))
    sizes = np.bincount(pieces.ravel())
    sizes[0] = 0
    kept = sizes > _SPECK * sizes.max()
    kept[np.concatenate([pieces[0], pieces[-1], pieces[:, 0], pieces[:, -1]])] = False
    kept[sizes.argmax()] = True
    # Small marks within a drawing whose line is not closed, such as eyes, lie within its box.
    rows, columns = np.nonzero(kept[pieces])
    within = np.zeros_like(marks)
    within[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] = True
    return np.asarray(marks & (kept[pieces] | within & (sizes > 0.1 * _SPECK * sizes.max())[pieces]))


def _covered(shape: tuple[int, ...], stroke: Stroke) -> Mask:
    image, width = Image.new("1", (shape[1], shape[0])), BRUSH * max(shape)
    points = [(x * shape[1], y * shape[0]) for x, y in stroke.points]
    pen = ImageDraw.Draw(image)
    pen.line(points, 1, round(width))
    for point in points:
        pen.circle(point, width / 2, 1)
    return np.asarray(image)


def _snapped(stroke: Stroke, marks: Mask) -> Stroke:
    """Each end is carried on to a mark that it stops just short of."""
    places, size, ends = np.argwhere(marks)[:, ::-1], np.array(marks.shape[::-1]), []
    for end in (stroke.points[0], stroke.points[-1]):
        gaps = np.linalg.norm(places - size * end, axis=1)
        x, y = places[gaps.argmin()] / size if gaps.min() < _SNAP * size.max() else end
        ends.append((float(x), float(y)))
    return Stroke(True, (ends[0], *stroke.points, ends[1]))


def _corrected(marks: Mask, stroke: Stroke, keep_holes: bool) -> Mask:
    covered = _covered(marks.shape, _snapped(stroke, marks) if stroke.keeps and marks.any() else stroke)
    if stroke.keeps:
        enclosed = ndimage.binary_fill_holes(marks | covered) & ~ndimage.binary_fill_holes(marks)
        return np.asarray(marks | covered | enclosed)
    if not marks.any():
        return marks
    pieces, _ = ndimage.label(_with_insides(marks, keep_holes) & ~covered, np.ones((3, 3)))
    sizes = np.bincount(pieces.ravel())
    sizes[0] = 0
    kept = sizes > 0
    kept[pieces[ndimage.binary_dilation(covered, iterations=2)]] = False
    kept[sizes.argmax()] = sizes.max() > 0
    return np.asarray(kept[pieces])


def _off_background(colours: Floats) -> Mask:
    """A wall is lit unevenly, so it is a quadratic, fitted to the border. Empty if it is not plain."""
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
        return np.zeros((rows, columns), bool)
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
        holes, count = ndimage.label(~ink)
        core = ndimage.distance_transform_edt(ink) > _HAIRLINE * size
        by_a_line = ndimage.distance_transform_edt(~core) > 4 * _HAIRLINE * size + 2
        shores = holes * ndimage.binary_dilation(ink)
        closed = np.bincount(holes.ravel()) < _PINHOLE * ink.sum()
        closed[1:] |= np.asarray(ndimage.mean(by_a_line, shores, np.arange(1, count + 1))) > 0.5
        filled = ink | closed[holes] & (holes != holes[0, 0])
    return np.asarray(filled[margin:-margin, margin:-margin])
