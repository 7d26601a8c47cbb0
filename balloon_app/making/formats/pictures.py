"""The pictures that textures are made of."""

import io
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.making.paint import Picture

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
