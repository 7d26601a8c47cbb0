"""Skins coloured by their stretch: the values, the scale and its legend."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from balloon_app.base.resources import font_file
from balloon_app.mesh.geometry import Floats, Indices, principal_stretches
from balloon_app.scene.looks import Look
from balloon_app.ui import theme

LOOK = Look("stretch", "A chart of the stretch", transmission=0.3, knot_size=0.0)
# sRGB, evenly along the scale. Each is lighter than the last, so that they can be read without their hue.
COLOURS = np.array(
    [
        (0.13, 0.16, 0.50),
        (0.40, 0.20, 0.68),
        (0.72, 0.22, 0.58),
        (0.95, 0.38, 0.36),
        (1.00, 0.65, 0.20),
        (1.00, 0.93, 0.42),
    ]
)
LEGEND = (190, 54)  # points
_FINE = 3  # times the size that the legend is drawn at, to smooth its edges


def vertex_stretches(rest: Floats, points: NDArray[np.float32], faces: Indices) -> NDArray[np.float32]:
    """The mean, over each vertex's faces, of the larger principal stretch."""
    of_faces = principal_stretches(rest, points.astype(np.float64), faces)
    sums = np.bincount(faces.ravel(), of_faces.repeat(3), len(rest))
    return (sums / np.bincount(faces.ravel(), minlength=len(rest))).astype(np.float32)


def top_of_scale(stretch: float) -> float:
    """The scale runs from 1 to a round number that is at least this."""
    strain = max(stretch - 1, 0.01)
    decade = 10.0 ** math.floor(math.log10(strain))
    return 1 + decade * math.ceil(strain / decade - 1e-6)


@lru_cache(maxsize=4)
def legend(top: float, scale: float) -> Image.Image:
    """RGBA, at `scale` pixels to a point."""
    size = round(LEGEND[0] * scale), round(LEGEND[1] * scale)
    unit = _FINE * scale
    image = Image.new("RGBA", (_FINE * size[0], _FINE * size[1]), (255, 250, 242, 0))
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(font_file("SourceSansPro-Semibold"), 15 * unit)
    pen.rounded_rectangle((0, 0, *image.size), 12 * unit, theme.PAPER)
    left, right = round(13 * unit), image.width - round(13 * unit)
    along = np.linspace(0, len(COLOURS) - 1, right - left)
    bar = np.column_stack([np.interp(along, range(len(COLOURS)), channel) for channel in 255 * COLOURS.T])
    strip = Image.fromarray(bar.astype(np.uint8)[None]).resize((right - left, round(12 * unit)))
    image.paste(strip, (left, round(12 * unit)))
    for text, x, anchor in (("1", left, "lm"), ("stretch", image.width / 2, "mm"), (f"{top:g}", right, "rm")):
        pen.text((x, 38 * unit), text, theme.INK, font, anchor)
    return image.reduce(_FINE)
