"""Draws the sheets of rock. Only what is in view is ever sent to GL, so a new level costs no long upload."""

from collections.abc import Callable, Sequence

import moderngl
import numpy as np

from balloon_app.cave_game.draw.sheets import STRIDE, Role, Sheet
from balloon_app.render.gpu import Owner, Uniforms, keeping_framebuffer, refill, set_uniforms
from balloon_app.render.view import View


def in_view(view: View, depth: float) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest x and y that show, `depth` metres behind the plane of play."""
    half = np.array(view.half_view) * (view.eye[2] + depth)
    return view.eye[:2] - half, view.eye[:2] + half


class _Patch(Owner):
    """The part of one sheet that is on the GPU."""

    def __init__(self, ctx: moderngl.Context, program: moderngl.Program) -> None:
        super().__init__(ctx)
        self._vertices, self._triangles = self.stream(), self.stream()
        self._array = self.vertex_array(program, self._vertices, "4f 4f 4f", "abc", self._triangles)
        self._sheet: Sheet | None = None
        self._box = np.zeros(4)  # what was in view when it was cut
        self._solid = self._count = 0

    def cover(self, sheet: Sheet, front: Sheet, view: View) -> None:
        low, high = in_view(view, sheet.depth)
        moved = np.abs(np.concatenate([low, high]) - self._box).max() > STRIDE / 2
        if moved or sheet is not self._sheet:
            window = sheet.window(low - STRIDE / 2, high + STRIDE / 2)
            vertices, triangles, self._solid = sheet.patch(window, view.eye, front)
            refill(self._vertices, vertices)
            refill(self._triangles, triangles)
            self._sheet, self._box, self._count = sheet, np.concatenate([low, high]), len(triangles)

    def draw(self, solid: bool) -> None:
        first, after = (0, self._solid) if solid else (self._solid, self._count)
        if after > first:
            self._array.render(moderngl.TRIANGLES, first=3 * first, vertices=3 * (after - first))


class RockPainter(Owner):
    """`detail` is 0, 1 or 2: see shaders/cave/rock.frag."""

    def __init__(self, ctx: moderngl.Context, texels: int, detail: int) -> None:
        super().__init__(ctx)
        self._programs = {
            role: self.program("cave/rock.vert", "cave/rock.frag", ROLE=int(role), DETAIL=detail)
            for role in Role
        }
        self._patches: dict[tuple[int, Role], _Patch] = {}
        self._stone = self.own(ctx.texture((texels, texels), 4))
        with keeping_framebuffer(ctx):
            self.own(ctx.framebuffer(self._stone)).use()
            ctx.enable_only(moderngl.NOTHING)
            self.screen_filler("cave/stone.frag").render()
        if detail:
            self._stone.build_mipmaps()

    def draw(
        self,
        sheets: Sequence[Sheet],
        view: View,
        uniforms: Uniforms,
        target: moderngl.Framebuffer,
        behind: Callable[[Role], None],
    ) -> None:
        """Solid rock goes front to back, so that each pixel is shaded once; soft edges then go back to front.

        `behind(role)` draws whatever stands just behind a sheet. Blending is left on, and depth writing off.
        """
        self._stone.use(0)
        for program in self._programs.values():
            set_uniforms(program, uniforms)
        patches = [self._patch(index, sheet.role) for index, sheet in enumerate(sheets)]
        self.ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        for patch, sheet in zip(patches, sheets, strict=True):
            patch.cover(sheet, sheets[0], view)
            patch.draw(solid=True)
        target.depth_mask = False
        target.use()
        self.ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE | moderngl.BLEND)
        for patch, sheet in zip(patches[::-1], sheets[::-1], strict=True):
            behind(sheet.role)
            patch.draw(solid=False)
        self.ctx.disable(moderngl.CULL_FACE)

    def _patch(self, index: int, role: Role) -> _Patch:
        if (index, role) not in self._patches:
            self._patches[index, role] = self.own(_Patch(self.ctx, self._programs[role]))
        return self._patches[index, role]
