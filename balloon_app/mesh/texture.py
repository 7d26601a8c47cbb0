"""A picture on a mesh, finer than its vertices."""

import io
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.errors import UserError, checked_array

if TYPE_CHECKING:
    from PIL import Image

Pixels = NDArray[np.uint8]
_ATLAS_SIDE = 1280  # texels, about
_LARGEST_SIDE = 4096
_CELL_RANGE = (6, 96)  # texels along the square that two faces share
_SAMPLES_AT_ONCE = 250_000


@dataclass(frozen=True, eq=False)
class SkinTexture:
    """It goes with the faces, so the vertices may be moved, turned or scaled."""

    pixels: Pixels  # (rows, columns, 3) sRGB; or 4 with alpha, for a print that leaves some of the skin bare
    uv: NDArray[np.float32]  # (f, 3, 2) for each face's corners, 0..1 from the top left

    @property
    def partial(self) -> bool:
        return bool(self.pixels.shape[2] == 4)

    @cached_property
    def png(self) -> bytes:
        from PIL import Image

        file = io.BytesIO()
        Image.fromarray(self.pixels).save(file, "PNG", compress_level=3)
        return file.getvalue()

    @staticmethod
    def of_png(png: bytes, uv: NDArray[np.float32]) -> "SkinTexture":
        image = decoded(png, "PNG", _LARGEST_SIDE, "a texture")
        return SkinTexture(np.array(image.convert("RGBA" if image.has_transparency_data else "RGB")), uv)


def decoded(data: bytes, kind: str, most_pixels: int, name: str) -> "Image.Image":
    """A picture that was stored with a scene. Raises UserError unless it is whole, and no larger a side."""
    from PIL import Image

    with suppress(OSError, SyntaxError, Image.DecompressionBombError):
        image = Image.open(io.BytesIO(data), formats=[kind])
        if max(image.size) <= most_pixels:
            image.load()
            return image
    raise UserError(f"{name} must be a {kind} picture of at most {most_pixels} pixels a side")


def checked_texture(texture: object, face_count: int, flipped: bool) -> SkinTexture | None:
    """As the kernels want it. `flipped` reverses each face's corners."""
    if texture is None:
        return None
    if not isinstance(texture, SkinTexture):
        raise ValueError(f"texture must be another skin's texture, not {texture!r:.60}")
    uv = checked_array("a texture's uv", texture.uv, (face_count, 3, 2), 2)[:, :: -1 if flipped else 1]
    pixels = np.require(texture.pixels, np.uint8, ("C", "W"))
    if pixels.shape[2:] not in ((3,), (4,)) or min(pixels.shape) < 2:
        raise ValueError(f"a texture must be RGB or RGBA, at least 2 pixels a side, not {pixels.shape}")
    return SkinTexture(pixels, np.ascontiguousarray(uv, np.float32))


def baked_texture(
    face_count: int, colours_at: Callable[[NDArray[np.int64], NDArray[np.float64]], Pixels]
) -> SkinTexture:
    """Give each face a triangle of its own in one picture, and fill those in.

    `colours_at` is given some faces and (k, 3) barycentric weights, and returns (faces, k, 3) colours.
    The weights reach a little outside a face, so that filtering finds the right colour there.
    """
    across = math.ceil(math.sqrt(face_count / 2))
    side = int(np.clip(_ATLAS_SIDE // across, *_CELL_RANGE))
    rows, columns = np.nonzero(np.add.outer(np.arange(side), np.arange(side)) < side - 1)
    leg = side - 4
    weights = np.column_stack([leg + 1 - columns - rows, columns - 0.5, rows - 0.5]) / leg
    pixels = np.zeros((across * side, across * side, 3), np.uint8)
    every = np.arange(face_count)
    # The second face of a square is the first one turned half round.
    ways = np.where(every % 2, -1, 1)[:, None]
    tops, lefts = (side * cells[:, None] + (side - 1) * (ways < 0) for cells in np.divmod(every // 2, across))
    for faces in np.array_split(every, math.ceil(face_count * len(rows) / _SAMPLES_AT_ONCE)):
        way = ways[faces]
        pixels[tops[faces] + way * rows, lefts[faces] + way * columns] = colours_at(faces, weights)
    steps = np.array([(0, 0), (leg, 0), (0, leg)]) + 0.5
    uv = (np.stack([lefts, tops], axis=2) + 0.5 + ways[:, None] * steps) / len(pixels)
    return SkinTexture(pixels, uv.astype(np.float32))
