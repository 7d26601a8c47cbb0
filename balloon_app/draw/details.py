"""The small things round a balloon: its string, its halo, confetti, sparks and plain strokes."""

import moderngl
import numpy as np
from numpy.typing import NDArray

from balloon_app.draw import shadows
from balloon_app.draw.ribbons import ribbons
from balloon_app.draw.rows import Rows
from balloon_app.render import strokes
from balloon_app.render.gpu import Owner, Quads, Uniforms
from balloon_app.render.view import View, linear
from balloon_app.scene.frame import ParticleArrays, Points, StringArrays

# A drop is three strokes: the share of its radius, the radii towards the light, and sRGB.
DROP = ((1.0, 0.0, (0.33, 0.64, 0.93)), (0.72, -0.16, (0.72, 0.91, 1.0)), (0.32, 0.45, (1.0, 1.0, 1.0)))
HALO_SIZE = 1.9  # radii
SPARK, HALO = 0.0, 1.0  # kinds of glow in shaders/balloon/glow.frag


class DetailPainter(Owner):
    """Depth testing and premultiplied blending must be on."""

    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._strokes = self.own(Quads(ctx, "common/stroke", strokes.COLUMNS))
        self._confetti = self.own(Quads(ctx, "balloon/confetti", 8))
        self._glows = self.own(Quads(ctx, "balloon/glow", 12))

    def draw_halos(self, rows: Rows, uniforms: Uniforms) -> None:
        if rows.glowing:
            balls = shadows.stand_in_balls(rows, lobed_glow=True)
            halos = balls[balls[:, shadows.SORT] == shadows.GLOWING]
            sharing = halos[:, shadows.SHARING]  # Halos that overlap are wider and fainter.
            halos[:, 3] *= HALO_SIZE * sharing**0.15
            halos[:, 7], halos[:, 8] = sharing**-0.6, HALO
            self._glows.draw(halos, uniforms)

    def draw_strokes(self, rows: NDArray[np.floating], uniforms: Uniforms, lift: float = 0.0) -> None:
        """`lift` is how many metres nearer the eye they count in the depth test."""
        if len(rows):
            self._strokes.draw(rows, {**uniforms, "lift": lift})

    def draw_strings(
        self, strings: StringArrays, view: View, uniforms: Uniforms, brightness: float = 1.0
    ) -> None:
        self.draw_strokes(ribbons(strings, view, brightness), uniforms)

    def draw_particles(self, particles: ParticleArrays, view: View, uniforms: Uniforms) -> None:
        self._confetti.draw(particles.confetti, uniforms)
        if len(particles.drops):
            self.draw_strokes(_drop_strokes(particles.drops, view), uniforms)
        if len(sparks := particles.sparks):
            rows = np.full((len(sparks), 12), SPARK)
            rows[:, :3], rows[:, 3] = sparks[:, :3], sparks[:, 6]
            rows[:, 4:7], rows[:, 7] = linear(sparks[:, 3:6]), sparks[:, 7]
            self._glows.draw(rows, uniforms)

    def draw_mist(self, mist: NDArray[np.float64], uniforms: Uniforms) -> None:
        """Rows of x y z, radius and brightness."""
        rows = np.zeros((len(mist), 12))
        rows[:, :4], rows[:, 4:7], rows[:, 7], rows[:, 8] = mist[:, :4], (0.75, 0.86, 1.0), mist[:, 4], HALO
        self._glows.draw(rows, uniforms)


def _drop_strokes(drops: Points, view: View) -> strokes.Rows:
    heads, tails, radii, rows = drops[:, :3], drops[:, 3:6], drops[:, 6], []
    for share, lit, colour in DROP:
        shift = radii[:, None] * (lit * view.light_direction)
        paint = (*np.multiply(colour, 0.35 + 0.65 * view.daylight), 0.9)
        ends = tails if lit <= 0 else heads
        rows.append(strokes.segments(heads + shift, ends + shift, share * radii, 0.6 * share * radii, paint))
    return np.vstack(rows)
