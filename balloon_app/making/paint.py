"""Colours and textures as model files give them, and the pictures that textures are made of."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.mesh.geometry import Floats

UNPAINTED = 0.85  # the grey of bare parts in a painted model

Picture = Callable[[], NDArray[np.uint8] | None]  # gives (rows, columns, 4) sRGB and alpha, when first needed


class Wrap(Enum):
    """What a texture shows beyond its edge."""

    REPEAT = auto()
    CLAMP = auto()
    MIRROR = auto()

    def fold(self, places: Floats) -> Floats:
        if self is Wrap.MIRROR:
            return 1 - np.abs(places % 2 - 1)
        # A place on the far edge, give or take rounding, means that edge and not the near one.
        return np.where(
            (np.abs(places - 0.5) < 0.5001) | (self is Wrap.CLAMP), np.clip(places, 0, 1), places % 1
        )


def from_below(scale: ArrayLike = (1, 1), offset: ArrayLike = (0, 0)) -> Floats:
    """A texture's mapping in the formats whose v runs upward, which is all but glTF."""
    return np.column_stack([np.diag(scale), offset]) * [[1], [-1]] + [(0, 0, 0), (0, 0, 1)]


@dataclass(frozen=True, eq=False)
class Texture:
    picture: Picture
    mapping: Floats = field(default_factory=from_below)  # (2, 3): (u, v, 1) to 0..1 from the top left
    wraps: tuple[Wrap, Wrap] = (Wrap.REPEAT, Wrap.REPEAT)

    def at(self, uv: Floats) -> Floats | None:
        """(n, 4) sRGB and alpha from 0 to 1, or None if there is no picture."""
        if (pixels := self.picture()) is None:
            return None
        places = np.nan_to_num(uv, posinf=0, neginf=0) @ self.mapping[:, :2].T + self.mapping[:, 2]
        column, row = (
            np.clip((wrap.fold(along) * size).astype(int), 0, size - 1)
            for wrap, along, size in zip(self.wraps, places.T, pixels.shape[1::-1], strict=True)
        )
        return pixels[row, column] / 255


def is_black(colour: ArrayLike | None) -> bool:
    return colour is not None and bool(np.max(np.ravel(colour)[:3]) < 0.02)


def to_srgb(linear: Floats) -> Floats:
    linear = np.clip(linear, 0, 1)
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def to_linear(srgb: Floats) -> Floats:
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def unit_colours(values: Floats) -> Floats:
    """Text formats give colours from 0 to 1 or from 0 to 255, and do not say which."""
    return values / 255 if (values > 1.5).any() else values


PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".dds", ".ppm", ".tga")
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "PPM", "TGA")
_MAX_SIDE = 8192  # pixels, of a square picture
_KEPT_SIDE = 512  # pixels; a skin has one colour to a vertex


def decode_picture(data: bytes) -> NDArray[np.uint8]:
    """(rows, columns, 4), made smaller if it is large. A UserError says what is wrong with it."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as picture:
            if picture.width * picture.height > _MAX_SIDE**2:
                raise Image.DecompressionBombError
            picture.draft("RGB", (_KEPT_SIDE, _KEPT_SIDE))
            wide = picture.mode.startswith("I;16")
            plain = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8)) if wide else picture
            # Band by band, because a colour under clear pixels still shows if its material is opaque.
            factor = max(min(picture.size) // _KEPT_SIDE, 1)
            return np.dstack([np.asarray(band.reduce(factor)) for band in plain.convert("RGBA").split()])
    except Image.DecompressionBombError:
        raise UserError(f"is larger than {_MAX_SIDE}×{_MAX_SIDE} pixels") from None
    except Exception:  # Pillow's decoders raise many kinds.
        raise UserError("is damaged, or in a format that is not read: save it as PNG or JPEG") from None


def as_stencil(picture: Picture) -> Picture:
    """An opacity map: a picture's alpha if it has any, and else its brightness."""

    @cache
    def stencil() -> NDArray[np.uint8] | None:
        pixels = picture()
        return pixels if pixels is None or pixels[..., 3].min() < 255 else pixels[..., [0, 1, 2, 1]]

    return stencil
