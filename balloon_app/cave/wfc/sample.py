"""Reading a painted sample: green is wall, red is wall hazard, black is empty."""

import os
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile
from scipy import ndimage

from balloon_app.base.errors import UserError
from balloon_app.base.files import user_path
from balloon_app.base.resources import ASSETS
from balloon_app.cave.cells import EMPTY, HAZARD, WALL, Floats, Mask
from balloon_app.cave.wfc.collapse import MAX_SAMPLE_SIDE

CAVES = ("grotto", "galleries", "chasms", "warren")  # the built-in samples, from gentle to cramped

Sample = str | os.PathLike[str] | NDArray[np.integer]

_FORMATS = ("PNG", "BMP", "GIF", "JPEG")
_KEY = "paint walls green, hazards red and open space black"
# Chroma, of 255. Below the first is bare canvas. So is below the second, unless it is green or red.
_FAINT_CHROMA, _CLEAR_CHROMA = 12, 48
_MOST_STRAY = 0.15  # share of pixels that may be of other hues: soft brush edges
_LEAST_SPACE = 0.03  # share of pixels; with less, the canvas itself must be tinted
_FEW_SHADES = 3  # of one colour; a soft brush leaves more
_EDGE = 0.45  # of a paint's chroma, where a soft brush's stroke ends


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
            pixels = np.asarray(_as_shown(image).convert("RGBA"), np.float64)
    except UserError:
        raise
    except Image.DecompressionBombError:
        raise UserError(f"{path} is too large: {shrink}") from None
    except PermissionError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise UserError(f"{path} is damaged or in another format: save it as PNG, BMP, GIF or JPEG") from None
    return _by_hue(pixels[..., :3] * (pixels[..., 3:] >= 128), path)


def _as_shown(image: Image.Image) -> Image.Image:
    if isinstance(image, JpegImageFile) and image.mode == "RGB" and image.info.get("adobe_transform") != 0:
        from balloon_app.cave.wfc.jpeg import flat_paints  # Late, because few samples need it.

        exif, image = image.getexif(), Image.fromarray(flat_paints(image))
        image.info["exif"] = exif.tobytes()
    return ImageOps.exif_transpose(image)


def _by_hue(colours: Floats, path: Path) -> NDArray[np.uint8]:
    red, green, blue = np.moveaxis(colours, 2, 0)
    chroma = np.ptp(colours, axis=2)
    hue = np.degrees(np.arctan2(np.sqrt(3) * (green - blue), 2 * red - green - blue))  # red 0, green 120
    reddish = (hue > -35) & (hue < 40)
    greenish = (hue > np.where(green < 180, 55, 65)) & (hue < 170)  # Olive is a green, and yellow is not.
    stray = (chroma >= _CLEAR_CHROMA) & ~reddish & ~greenish
    if stray.mean() > _MOST_STRAY:
        example = "#{:02x}{:02x}{:02x}".format(*colours[stray][0].astype(int))
        raise UserError(f"{stray.mean():.0%} of {path} is in other colours, such as {example}: {_KEY}")
    touched = stray | (chroma >= _FAINT_CHROMA) & (reddish | greenish)
    if (
        touched.mean() > 1 - _LEAST_SPACE
        or (reddish & (chroma < _CLEAR_CHROMA) & touched).mean() > _MOST_STRAY
    ):
        touched &= chroma >= min(_CLEAR_CHROMA, 0.75 * chroma[greenish].max(initial=0))
    deep = ndimage.binary_erosion(touched, np.ones((5, 5)), border_value=1)
    hazards, walls = (_painted(touched & each, chroma, deep) for each in (reddish, ~reddish))
    # What is too faint to be red is still rock, if it lies within the rock.
    return np.select([hazards, walls | deep], [HAZARD, WALL], EMPTY).astype(np.uint8)


def _painted(touched: Mask, chroma: Floats, deep: Mask) -> Mask:
    """Without a soft brush's fringe: what is under half as strong as the colour's faintest true shade."""
    if len(np.unique(chroma[touched])) <= _FEW_SHADES:
        return touched
    flat = touched & (ndimage.maximum_filter(chroma, 3) == ndimage.minimum_filter(chroma, 3))
    shades = [np.quantile(chroma[touched], 0.75), chroma[flat].min(initial=np.inf)]
    if (touched & deep).sum() > touched.sum() / 10:
        shades.append(np.quantile(chroma[touched & deep], 0.05))
    return touched & (chroma >= _EDGE * min(shades))
