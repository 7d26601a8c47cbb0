"""Everything small: strings, confetti, sparks, an orb's halo, the pressed tool and the lab's views."""

from collections.abc import Sequence

import moderngl
import numpy as np
from numpy.typing import NDArray

from balloon_app.balloon.draw.painter import Body
from balloon_app.balloon.draw.ribbons import ribbons
from balloon_app.render import strokes
from balloon_app.render.gpu import Owner, Quads, Uniforms
from balloon_app.render.view import View, linear
from balloon_app.toy.draw import marks, pointer
from balloon_app.toy.rules.frame import Frame

HALO_SIZE = 1.9  # radii
SPARK, HALO = 0.0, 1.0  # kinds of glow in shaders/glow.frag


class DetailPainter(Owner):
    """Depth testing and premultiplied blending must be on."""

    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._strokes = self.own(Quads(ctx, "stroke", strokes.COLUMNS))
        self._confetti = self.own(Quads(ctx, "confetti", 8))
        self._glows = self.own(Quads(ctx, "glow", 12))

    def draw_halos(self, bodies: Sequence[Body], uniforms: Uniforms) -> None:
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

    def draw(self, frame: Frame, view: View, uniforms: Uniforms) -> None:
        self.draw_strokes(ribbons(frame.strings, view), uniforms)
        self._confetti.draw(frame.confetti, uniforms)
        self.draw_strokes(marks.balloon_marks(frame.balloons, view), uniforms, marks.LIFT)
        if frame.pointer:
            self.draw_strokes(
                pointer.tool_strokes(frame.pointer, view), uniforms, pointer.lift(frame.pointer)
            )
        if len(frame.sparks):
            rows = np.full((len(frame.sparks), 12), SPARK)
            rows[:, :3], rows[:, 3] = frame.sparks[:, :3], frame.sparks[:, 6]
            rows[:, 4:7], rows[:, 7] = linear(frame.sparks[:, 3:6]), frame.sparks[:, 7]
            self._glows.draw(rows, uniforms)
