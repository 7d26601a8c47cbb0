"""The small things round a balloon: its string, its halo, confetti, sparks and plain strokes."""

from collections.abc import Sequence

import moderngl
import numpy as np
from numpy.typing import NDArray

from balloon_app.balloon.draw.painter import DrawnSkin
from balloon_app.balloon.draw.ribbons import ribbons
from balloon_app.balloon.views import StringView
from balloon_app.render import strokes
from balloon_app.render.gpu import Owner, Quads, Uniforms
from balloon_app.render.view import View, linear

HALO_SIZE = 1.9  # radii
SPARK, HALO = 0.0, 1.0  # kinds of glow in shaders/balloon/glow.frag


class DetailPainter(Owner):
    """Depth testing and premultiplied blending must be on."""

    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._strokes = self.own(Quads(ctx, "common/stroke", strokes.COLUMNS))
        self._confetti = self.own(Quads(ctx, "balloon/confetti", 8))
        self._glows = self.own(Quads(ctx, "balloon/glow", 12))

    def draw_halos(self, bodies: Sequence[DrawnSkin], uniforms: Uniforms) -> None:
        rows = []
        for orb in (body for body in bodies if body.look.glows):
            balls = orb.balls()
            size = HALO_SIZE * len(balls) ** 0.15  # Halos that overlap are wider and fainter.
            rows += [
                (*ball[:3], size * ball[3], *orb.colour, len(balls) ** -0.6, HALO, 0, 0, 0) for ball in balls
            ]
        self._glows.draw(np.array(rows), uniforms)

    def draw_strokes(self, rows: NDArray[np.float64], uniforms: Uniforms, lift: float = 0.0) -> None:
        """`lift` is how many metres nearer the eye they count in the depth test."""
        self._strokes.draw(rows, {**uniforms, "lift": lift})

    def draw_strings(self, strings: Sequence[StringView], view: View, uniforms: Uniforms) -> None:
        self.draw_strokes(ribbons(strings, view), uniforms)

    def draw_confetti(self, confetti: NDArray[np.float32], uniforms: Uniforms) -> None:
        """Rows of x y z, r g b (sRGB), size and spin angle."""
        self._confetti.draw(confetti, uniforms)

    def draw_sparks(self, sparks: NDArray[np.float32], uniforms: Uniforms) -> None:
        """Rows of x y z, r g b (sRGB), size and brightness."""
        if len(sparks):
            rows = np.full((len(sparks), 12), SPARK)
            rows[:, :3], rows[:, 3] = sparks[:, :3], sparks[:, 6]
            rows[:, 4:7], rows[:, 7] = linear(sparks[:, 3:6]), sparks[:, 7]
            self._glows.draw(rows, uniforms)
