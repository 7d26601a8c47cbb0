"""Finds a drawing in a photo of paper, past the table, the light, shadows and printed lines."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import ConvexHull

from balloon_app.making import outline
from balloon_app.mesh.geometry import Floats

Mask = NDArray[np.bool_]

# Lengths are in pixels of a picture about 512 across. Levels are sRGB, from 0 to 1.
_PEN = 13  # Anything dark and narrower than this is a line.
_LIGHTEST_TINT = 0.075  # how far the shares of red, green and blue in paper may be from a third
_HUE = 0.028  # how far they stray over one sheet
_DIMMEST = 0.45  # of paper where it is best lit
_SHADOWS = (0.4, 0.75)  # of that: what is still taken for paper. The second is for a grey table.
_SMALLEST_SHEET = 0.15  # of the picture
_MOST_EDGES = 6  # that are not the picture's: a corner may be torn or turned
_EDGE = 4  # of a sheet, where its own shadow lies
_MARGIN = 0.06  # of the sheet's size: where nothing is expected to be drawn
_BARE = 0.8  # of the margin, at least
_INK, _FAINT = 0.13, 0.06  # of the light, that a line takes: to be one, and to carry one on
_SHARP = 0.022  # of the light a pixel, at the edge of what is drawn. A shadow's edge is softer.
_BLACK = 0.3  # of the paper's lightness: no shadow is so dark
_RULE_LENGTH = 41
_RULE_TURNS = (-9, -6, -3, 0, 3, 6, 9)  # degrees by which rules may fan out, in perspective


class Paper(NamedTuple):
    marks: Mask  # all that is drawn
    light: Floats  # RGB: how bare paper would look at each pixel
    ruling: Floats  # 0..1: where a printed line shows, and no drawing


def paper_in(colours: Floats) -> Paper | None:
    """None unless the picture shows a pale sheet with straight edges, or none, and bare margins."""
    unlined = ndimage.grey_closing(
        ndimage.gaussian_filter(colours, (0.6, 0.6, 0)), (_PEN, _PEN, 1), mode="nearest"
    )
    lightness = unlined.mean(axis=2)
    neutral = abs(_hues(unlined) - 1 / 3).max(axis=2) < _LIGHTEST_TINT
    if neutral.mean() < _SMALLEST_SHEET or (white := np.quantile(lightness[neutral], 0.85)) < _DIMMEST:
        return None
    hue = np.median(_hues(unlined)[neutral & (lightness >= 0.9 * white)], axis=0)
    tinted = abs(_hues(unlined) - hue).max(axis=2) > _HUE
    loose, strict = (_sheet(~tinted & (lightness > shadow * white)) for shadow in _SHADOWS)
    if strict is not None and (loose is None or strict.sum() < 0.9 * loose.sum()):
        paper = _read(colours, unlined, strict, hue, white)
        edge = strict & ~ndimage.binary_erosion(strict, iterations=2, border_value=1)
        if paper and (loose is None or not ndimage.binary_opening(paper.marks)[edge].any()):
            return paper  # Otherwise what was left out is a shadow, and the drawing runs on into it.
    return None if loose is None else _read(colours, unlined, loose, hue, white)


def _hues(colours: Floats) -> Floats:
    return np.asarray((colours + 0.03) / (colours.sum(axis=-1, keepdims=True) + 0.09))


def _sheet(like_paper: Mask) -> Mask | None:
    """The hull of its largest patch, if that has a few straight edges."""
    patches, _ = ndimage.label(ndimage.grey_opening(like_paper, 5, mode="nearest"))
    sizes = np.bincount(patches.ravel())[1:]
    if not len(sizes) or sizes.max() < _SMALLEST_SHEET * like_paper.size:
        return None
    patch = patches == sizes.argmax() + 1
    if min(patch.any(axis=0).sum(), patch.any(axis=1).sum()) < _RULE_LENGTH:
        return None
    rim = np.argwhere(patch & ~ndimage.binary_erosion(patch))[:, ::-1].astype(float)
    hull = rim[ConvexHull(rim).vertices]
    corners = outline.simplified(hull, 0.02 * np.ptp(hull, axis=0).max())
    middles = (corners + np.roll(corners, 1, axis=0)) / 2
    within = np.minimum(middles, np.subtract(like_paper.shape[::-1], middles)).min(axis=1) > 2 * _EDGE
    if within.sum() > _MOST_EDGES:
        return None
    ImageDraw.Draw(sheet := Image.new("1", like_paper.shape[::-1])).polygon(hull.ravel().tolist(), 1)
    return np.asarray(ndimage.binary_erosion(np.asarray(sheet), iterations=_EDGE, border_value=1))


def _read(colours: Floats, unlined: Floats, sheet: Mask, hue: Floats, white: float) -> Paper | None:
    depths = ndimage.distance_transform_edt(np.pad(sheet, 1))[1:-1, 1:-1]
    margin = sheet & (depths < _MARGIN * np.sqrt(sheet.sum()))
    smooth = ndimage.gaussian_filter(colours, (0.6, 0.6, 0))
    darkness = (1 - smooth / np.maximum(unlined, 0.02)).clip(0) * sheet[..., None]
    grain = float(np.median(darkness.max(axis=2)[margin]))
    areas = _areas(smooth, unlined, sheet, margin, hue, white)
    if areas[margin].mean() > 1 - _BARE or grain > _INK:
        return None
    rules = _rules(darkness, margin, areas, grain)
    left = (darkness - rules).max(axis=2) - grain
    lines = _connected(left > _FAINT + grain, (left > _INK + grain) & (_slopes(smooth) > _SHARP))
    marks = (lines | areas) & sheet
    if marks[margin].mean() > 1 - _BARE:
        return None
    bare = sheet & ~ndimage.binary_dilation(ndimage.binary_closing(areas, iterations=3) | areas, iterations=3)
    nearest = ndimage.distance_transform_edt(~bare, return_distances=False, return_indices=True)
    light = ndimage.gaussian_filter(unlined[tuple(nearest)], (1.5, 1.5, 0)) * (1 - grain)
    ruling = (rules.max(axis=2) > grain + _FAINT / 2) & ~ndimage.binary_dilation(marks)
    return Paper(marks, light, ndimage.gaussian_filter((ruling | ~sheet).astype(float), 0.5))


def _slopes(colours: Floats) -> Floats:
    return np.asarray(np.hypot(*np.gradient(np.log(colours.min(axis=2) + 0.05))))


def _connected(faint: Mask, sure: Mask) -> Mask:
    """The faint patches that are sure somewhere."""
    return np.asarray(ndimage.binary_propagation(sure & faint, np.ones((3, 3)), faint))


def _areas(smooth: Floats, unlined: Floats, sheet: Mask, margin: Mask, hue: Floats, white: float) -> Mask:
    """What is coloured in, or is black, or is grey with a sharp edge and clear of the sheet's margin."""
    lightness = unlined.mean(axis=2)
    wide = ndimage.binary_dilation(abs(_hues(unlined) - hue).max(axis=2) > 1.5 * _HUE, iterations=2)
    found = wide & (abs(_hues(smooth) - hue).max(axis=2) > 1.5 * _HUE) | (lightness < _BLACK * white)
    slopes = ndimage.maximum_filter(_slopes(unlined), 3)
    greys, count = ndimage.label(sheet & (lightness < 0.8 * white))
    rims = greys * ~ndimage.binary_erosion(greys > 0)
    drawn = np.zeros(count + 1, bool)
    drawn[1:] = np.asarray(ndimage.mean(slopes > 2.5 * _SHARP, rims, np.arange(1, count + 1))) > 0.7
    drawn[greys[margin]] = False
    return np.asarray((found | drawn[greys]) & sheet)


def _rules(darkness: Floats, margin: Mask, areas: Mask, grain: float) -> Floats:
    """How much of the darkness printed lines account for.

    They show in the margin, which tells their directions and how dark they can be. A long line that runs in
    from there is excused up to that darkness, so a darker stroke along or across one is kept.
    """
    found, strongest = np.zeros_like(darkness), darkness.max(axis=2)
    lined = margin & (strongest > grain + _FAINT)
    if lined.sum() < 0.02 * margin.sum():
        return found
    down, across = np.gradient(strongest)
    doubled = ndimage.gaussian_filter((across + 1j * down) ** 2, 1.5)[lined]
    # Rules cross at right angles, if at all, so four times their angles agree.
    square = np.degrees(np.angle(np.sum(doubled**2 / (abs(doubled) + 1e-9)))) / 4
    widened = np.rint(255 * ndimage.maximum_filter(darkness, (3, 3, 1))).astype(np.uint8)
    # A rule comes out again beyond what is coloured in.
    hiding = ndimage.binary_dilation(areas, iterations=4)
    for direction in (square, square + 90):
        along = np.maximum.reduce([_long_lines(widened, direction + turn) for turn in _RULE_TURNS]) / 255
        long = along.max(axis=2) > max(grain + _FAINT / 2, 0.7 * float(np.median(strongest[lined])))
        running_in = _connected(long | hiding, long & margin)
        running_in = ndimage.binary_dilation(running_in & long, iterations=2)
        if (seen := lined & running_in).sum() > _RULE_LENGTH / 2:
            darkest = np.quantile(darkness[seen], 0.98, axis=0)
            found = np.maximum(found, 1.25 * np.minimum(along, darkest) * running_in[..., None])
    return found


def _long_lines(darkness: NDArray[np.uint8], degrees: float) -> NDArray[np.uint8]:
    """What is left of it in lines that run this way, clockwise from level."""
    rows, columns, _ = darkness.shape
    level = Image.fromarray(darkness).rotate(degrees, Image.Resampling.BILINEAR, expand=True)
    long = Image.fromarray(ndimage.grey_opening(np.asarray(level), (1, _RULE_LENGTH, 1)))
    turn, middle = np.radians(degrees), np.array([columns, rows]) / 2
    back = np.array([(np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))])
    matrix = np.column_stack([back, np.divide(long.size, 2) - back @ middle]).ravel().tolist()
    return np.asarray(
        long.transform((columns, rows), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
    )
