"""A model as its file describes it: loose triangles or points, and their paint."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.errors import UserError
from balloon_app.mesh.geometry import Floats, Indices

MAX_FILE_BYTES = 512 * 2**20
MAX_FACES = 4_000_000  # triangles, or the points of a cloud
UNPAINTED = 0.85  # the grey of bare parts in a painted model

Texture = Callable[[], NDArray[np.uint8] | None]  # decodes to (rows, columns, 3) sRGB, when first needed


@dataclass(frozen=True)
class Part:
    corners: Floats  # (f, 3, 3) for triangles, (n, 1, 3) for points
    colours: Floats | None = None  # sRGB 0..1, in any shape that broadcasts to the corners'
    uv: Floats | None = None  # (f, 3, 2), from the texture's top left
    texture: Texture | None = None  # multiplies the colours

    def paint_at(self, faces: Indices, weights: Floats) -> Floats | None:
        """The colour at barycentric weights on these faces, or None if the part is bare."""
        paint = None
        if self.colours is not None:
            paint = _blend(np.broadcast_to(self.colours, self.corners.shape)[faces], weights)
        if self.uv is not None and self.texture is not None and (image := self.texture()) is not None:
            uv = np.nan_to_num(_blend(self.uv[faces], weights), posinf=0, neginf=0)
            uv = np.where(np.abs(uv - 0.5) < 0.5001, np.clip(uv, 0, 1), uv % 1)
            size = np.array(image.shape[1::-1])
            column, row = np.minimum((uv * size).astype(int), size - 1).T
            paint = image[row, column] / 255 * (1 if paint is None else paint)
        return None if paint is None else np.clip(np.nan_to_num(paint, nan=UNPAINTED), 0, 1)


def _blend(values: Floats, weights: Floats) -> Floats:
    return np.asarray((values * weights[:, :, None]).sum(axis=1))


def check_count(count: float, what: str = "triangles", limit: int = MAX_FACES) -> None:
    if count > limit:
        raise UserError(f"it has {count:,.0f} {what}, and the limit is {limit:,}")


def to_srgb(linear: Floats) -> Floats:
    linear = np.clip(linear, 0, 1)
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def to_linear(srgb: Floats) -> Floats:
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def unit_colours(values: Floats) -> Floats:
    """Text formats give colours from 0 to 1 or from 0 to 255, and do not say which."""
    return values / 255 if (values > 1.5).any() else values
