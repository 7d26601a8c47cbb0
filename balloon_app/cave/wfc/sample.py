"""Reading a painted sample: green is wall, red is wall hazard, black is empty."""

import os
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from balloon_app.base.errors import UserError
from balloon_app.base.files import user_path
from balloon_app.base.resources import ASSETS
from balloon_app.cave.cells import EMPTY, HAZARD, WALL
from balloon_app.cave.wfc.collapse import MAX_SAMPLE_SIDE

CAVES = ("grotto", "galleries", "chasms", "warren")  # the built-in samples, from gentle to cramped

Sample = str | os.PathLike[str] | NDArray[np.integer]

_FORMATS = ("PNG", "BMP", "GIF", "JPEG")
_KEY = "paint walls green, hazards red and open space black"
_LEAST_CHROMA = 48  # of 255; anything greyer is bare canvas, whether black or white
_MOST_STRAY = 0.15  # share of pixels that may be of other hues: soft brush edges, JPEG fringes
_STOCK_RED = (245, 14, 18)
# JPEG keeps each pixel's brightness but smears its colour over its neighbours, so colour counts for less.
_JPEG_AXES = np.array([[0.299, 0.587, 0.114], [-0.034, -0.066, 0.1], [0.1, -0.084, -0.016]])


def load_sample(sample: Sample) -> tuple[str, NDArray[np.integer]]:
    """The name and cells of an image file, a built-in cave's name, or an array of 0, 1 and 2."""
    if isinstance(sample, str | os.PathLike):
        built_in = (
            isinstance(sample, str) and sample.lower() in (*CAVES, "classic") and not os.path.isfile(sample)
        )
        path = ASSETS / "caves" / f"{str(sample).lower()}.png" if built_in else user_path(sample)
        name, source, cells = path.stem, str(sample), _read(path)
    else:
        name, source, cells = "painted", "the sample", np.asarray(sample)
        if cells.ndim != 2 or not np.isin(cells, (EMPTY, WALL, HAZARD)).all():
            raise UserError("sample must be a path, or a 2D array of 0 (empty), 1 (wall) and 2 (hazard)")
        cells = cells.astype(np.uint8)
    if not (cells == WALL).any():
        raise UserError(f"{source} has no walls: {_KEY}")
    if not (cells == EMPTY).any():
        raise UserError(f"{source} has no open space: {_KEY}")
    return name, cells


def _read(path: Path) -> NDArray[np.uint8]:
    if not os.path.isfile(path):
        problem = "is not a file" if os.path.exists(path) else "does not exist"
        raise UserError(f"{path} {problem}: give an image, or one of {', '.join(CAVES)}")
    shrink = f"a sample is one pixel to a cell, so draw it from 3×3 to {MAX_SAMPLE_SIDE}×{MAX_SAMPLE_SIDE}"
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if max(image.size) > MAX_SAMPLE_SIDE or min(image.size) < 3:
                fault = "small" if max(image.size) <= MAX_SAMPLE_SIDE else "large"
                raise UserError(f"{path} is too {fault} at {image.width}×{image.height} pixels: {shrink}")
            lossy = image.format in ("JPEG", "MPO")
            pixels = np.asarray(ImageOps.exif_transpose(image).convert("RGBA"), np.float64)
    except UserError:
        raise
    except Image.DecompressionBombError:
        raise UserError(f"{path} is too large: {shrink}") from None
    except PermissionError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise UserError(f"{path} is damaged or in another format: save it as PNG, BMP, GIF or JPEG") from None
    colours = pixels[..., :3] * (pixels[..., 3:] >= 128)
    cells = _by_hue(colours, path)
    return _sharpened(cells, colours) if lossy and (cells == WALL).any() else cells


def _by_hue(colours: NDArray[np.float64], path: Path) -> NDArray[np.uint8]:
    red, green, blue = np.moveaxis(colours, 2, 0)
    chroma = np.ptp(colours, axis=2)
    hue = np.degrees(np.arctan2(np.sqrt(3) * (green - blue), 2 * red - green - blue))  # red 0, green 120
    # A soft brush fades to black, and the edge is where it is at half strength.
    strong = chroma[chroma >= _LEAST_CHROMA]
    painted = chroma >= max(_LEAST_CHROMA, 0.45 * np.median(strong) if strong.size else 0)
    hazard = painted & (hue > -35) & (hue < 40)
    stray = painted & ~hazard & ~((hue > 65) & (hue < 170))
    if stray.mean() > _MOST_STRAY:
        example = "#{:02x}{:02x}{:02x}".format(*colours[stray][0].astype(int))
        raise UserError(f"{stray.mean():.0%} of {path} is in other colours, such as {example}: {_KEY}")
    return np.select([hazard, painted], [HAZARD, WALL], EMPTY).astype(np.uint8)


def _sharpened(cells: NDArray[np.uint8], colours: NDArray[np.float64]) -> NDArray[np.uint8]:
    """Undo JPEG's smear: give each pixel the nearest of the three paints, mostly by brightness."""
    bright = (cells == EMPTY).any() and np.median(colours[cells == EMPTY]) > 127  # a white canvas
    paints = np.array([(255 * bright,) * 3, np.median(colours[cells == WALL], axis=0), _STOCK_RED])
    return (
        np.linalg.norm((colours[:, :, None] - paints) @ _JPEG_AXES.T, axis=3).argmin(axis=2).astype(np.uint8)
    )
