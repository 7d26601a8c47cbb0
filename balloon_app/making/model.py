"""A model as its file describes it: loose triangles or points, and their paint."""

from dataclasses import dataclass, replace

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.making.paint import UNPAINTED, Texture
from balloon_app.mesh.geometry import Floats, Indices

MAX_FILE_BYTES = 512 * 2**20
MAX_FACES = 4_000_000  # triangles, or the points of a cloud
MAX_PARTS = 50_000
FAINT = 0.05  # the opacity below which nobody would notice a surface


@dataclass(frozen=True)
class Part:
    corners: Floats  # (f, 3, 3) for triangles, (n, 1, 3) for points
    colours: Floats | None = None  # sRGB 0..1, in any shape that broadcasts to the corners'
    uv: Floats | None = None  # (f, 3, 2)
    texture: Texture | None = None  # multiplies the colours
    opacity: Floats | float = 1.0  # broadcasts to (f, 3, 1)
    stencil: Texture | None = None  # its alpha multiplies the opacity
    cutoff: float = FAINT  # the least opacity that shows

    def paint_at(self, faces: Indices, weights: Floats) -> Floats | None:
        """The colour at barycentric weights on these faces, or None if the part is bare."""
        paint = None if self.colours is None else self._blend(self.colours, 3, faces, weights)
        if (texels := self._texels(self.texture, faces, weights)) is not None:
            paint = texels[:, :3] * (1 if paint is None else paint)
        return None if paint is None else np.clip(np.nan_to_num(paint, nan=UNPAINTED), 0, 1)

    def opacity_at(self, faces: Indices, weights: Floats) -> Floats:
        texels = self._texels(self.stencil, faces, weights)
        return self._blend(self.opacity, 1, faces, weights)[:, 0] * (1 if texels is None else texels[:, 3])

    def pieces(self, faces: Indices, weights: Floats | None = None) -> "Part":
        """These faces alone, or a triangle within each, at (f, 3, 3) barycentric weights."""

        def cut(values: Floats | float, width: int) -> Floats:
            whole = self._at_corners(values, width)[faces]
            return whole if weights is None else weights @ whole

        return replace(
            self,
            corners=cut(self.corners, 3),
            colours=None if self.colours is None else cut(self.colours, 3),
            uv=None if self.uv is None else cut(self.uv, 2),
            opacity=cut(self.opacity, 1),
        )

    def _texels(self, texture: Texture | None, faces: Indices, weights: Floats) -> Floats | None:
        if texture is None or self.uv is None:
            return None
        return texture.at(self._blend(self.uv, 2, faces, weights))

    def _blend(self, values: Floats | float, width: int, faces: Indices, weights: Floats) -> Floats:
        return np.asarray((self._at_corners(values, width)[faces] * weights[:, :, None]).sum(axis=1))

    def _at_corners(self, values: Floats | float, width: int) -> Floats:
        return np.broadcast_to(values, (*self.corners.shape[:2], width))


def check_count(count: float, what: str = "triangles", limit: int = MAX_FACES) -> None:
    if count > limit:
        raise UserError(f"it has {count:,.0f} {what}, and the limit is {limit:,}")
