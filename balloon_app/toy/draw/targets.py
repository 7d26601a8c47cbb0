"""The framebuffers for one size and quality."""

import math
from functools import cached_property

import moderngl
import numpy as np

from balloon_app.render.gpu import Owner, set_uniforms
from balloon_app.render.quality import Budget
from balloon_app.render.view import View
from balloon_app.toy.draw.room import STILL, Backdrop

MOVING = 8 * STILL  # change in the camera's matrix in one frame


class Targets(Owner):
    def __init__(self, ctx: moderngl.Context, size: tuple[int, int], budget: Budget) -> None:
        super().__init__(ctx)
        self.size, self.budget = size, budget
        width, height = (math.ceil(side / budget.shade_divisor) for side in size)
        self.shade_size = width, height
        self.shade_texture = self.texture_of(self.shade_size)
        self.shade = self.own(ctx.framebuffer(self.shade_texture))
        self._sharp = self._rough = self.own(Backdrop(ctx, size))
        if budget.moving_divisor > 1:
            self._rough = self.own(Backdrop(ctx, size, budget.moving_divisor))
        self._last_matrix: np.ndarray | None = None
        self._moving = False
        samples = min(budget.samples, ctx.max_samples)
        colour = self.own(ctx.renderbuffer(size, samples=samples))
        self.scene = self.own(
            ctx.framebuffer(colour, self.own(ctx.depth_renderbuffer(size, samples=samples)))
        )
        self._colour_only = self.picture = self.own(ctx.framebuffer(colour))
        if samples:
            self.picture = self.own(ctx.framebuffer(self.own(ctx.renderbuffer(size))))

    def backdrop(self, view: View, live: bool) -> Backdrop:
        """The rough one from when a live camera moves briskly until it is all but still."""
        if not live:
            return self._sharp
        if self._last_matrix is not None:
            change = np.abs(view.matrix - self._last_matrix).max()
            self._moving = change > (STILL if self._moving else MOVING)
        self._last_matrix = view.matrix
        return self._rough if self._moving else self._sharp

    def write_depth(self, written: bool) -> None:
        self.scene.depth_mask = written
        self.scene.use()  # moderngl only applies it then.

    def resolve(self, smoothed: bool = False) -> None:
        """From `scene` to `picture`. With no multisampling, a filter can smooth its edges instead."""
        if self.picture is not self._colour_only:
            self.ctx.copy_framebuffer(self.picture, self._colour_only)
        elif smoothed:
            copy, texture, filler = self._smoothing
            self.ctx.copy_framebuffer(copy, self.picture)
            texture.use(0)
            self.picture.use()
            filler.render()

    @cached_property
    def _smoothing(self) -> tuple[moderngl.Framebuffer, moderngl.Texture, moderngl.VertexArray]:
        texture, filler = self.texture_of(self.size), self.screen_filler("common/smoothed.frag")
        set_uniforms(filler.program, {"texel": (1 / self.size[0], 1 / self.size[1])})
        return self.own(self.ctx.framebuffer(texture)), texture, filler
