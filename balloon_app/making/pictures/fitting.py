"""The user's choices of how a picture goes on its balloon. Light to import."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta
from PIL import Image, ImageFilter

from balloon_app.base.codec import between

Blank = Literal["outline", "round", "heart"]  # A photo that has no outline goes on a round one.
Share = Annotated[float, between(-1, 2)]  # of the picture's width or height, from its top left
Box = tuple[float, float, float, float]  # left, top, right and bottom, in such shares

ZOOM_RANGE = (0.6, 5.0)
MOST_STROKES, MOST_POINTS = 200, 2000
BRUSH = 0.022  # of the picture's longer side: the width of a stroke
RIM = 0.06  # of the width of a photo's balloon: the bare foil round the photo
_HIGH = 0.2  # how a photo that is too tall is cropped: faces are in its upper part
_UNDER_THE_NOTCH = 0.1  # of a heart's height: so far is the photo lowered, that a head clears the notch


@dataclass(frozen=True)
class Stroke:
    """It corrects a cut: what it covers or closes in is kept, or what it covers or severs is left out."""

    keeps: bool
    points: Annotated[tuple[tuple[Share, Share], ...], Meta(min_length=1, max_length=MOST_POINTS)]


@dataclass(frozen=True)
class Fit:
    blank: Blank = "outline"
    middle: tuple[Share, Share] | None = None  # the point of a photo that is in the middle of its balloon
    zoom: Annotated[float, between(*ZOOM_RANGE)] = 1.0  # At 1 a photo just covers its balloon.
    strokes: Annotated[tuple[Stroke, ...], Meta(max_length=MOST_STROKES)] = ()

    def view(self, size: tuple[int, int]) -> Box:
        """The square of a photo of this size that the balloon shows. It may reach beyond the photo."""
        width, height = (min(size) / side / self.zoom / (1 - 2 * RIM) for side in size)
        lowering = RIM + _UNDER_THE_NOTCH * (self.blank == "heart")
        top = _HIGH * (1 - height * (1 - 2 * RIM)) - lowering * height
        x, y = self.middle or (0.5, top + height / 2)
        return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def cropped(photo: Image.Image, view: Box, side: int) -> Image.Image:
    """An RGB square. Where the view reaches beyond the photo, it fades into a blur of its own edge."""
    if photo.mode == "RGBA":
        photo = Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo).convert("RGB")
    left, top, right, bottom = view
    inside = max(left, 0), max(top, 0), min(right, 1), min(bottom, 1)
    x0, x1 = (round(side * (x - left) / (right - left)) for x in inside[::2])
    y0, y1 = (round(side * (y - top) / (bottom - top)) for y in inside[1::2])
    if x1 <= x0 or y1 <= y0:
        return Image.new("RGB", (side, side), "white")
    box = tuple(share * length for share, length in zip(inside, photo.size * 2, strict=True))
    seen = photo.resize((x1 - x0, y1 - y0), Image.Resampling.LANCZOS, box, reducing_gap=3)  # type: ignore[arg-type]
    if seen.size == (side, side):
        return seen
    square = _extended(seen, (x0, y0, side - x1, side - y1))
    fading = side // 50 + 1
    insets = [fading if gap else -3 * fading for gap in (x0, y0, side - x1, side - y1)]
    (mask := Image.new("L", (side, side))).paste(
        255, (x0 + insets[0], y0 + insets[1], x1 - insets[2], y1 - insets[3])
    )
    blurred = square.filter(ImageFilter.GaussianBlur(side / 25))
    return Image.composite(square, blurred, mask.filter(ImageFilter.BoxBlur(fading)))


def _extended(image: Image.Image, borders: tuple[int, int, int, int]) -> Image.Image:
    left, top, right, bottom = borders
    return Image.fromarray(np.pad(np.asarray(image), ((top, bottom), (left, right), (0, 0)), "edge"))
