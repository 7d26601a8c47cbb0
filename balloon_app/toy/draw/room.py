"""The room, drawn in three steps so that a still camera costs little.

Its art and daylight are baked once. Its view is cast, a ray a pixel, when the camera has moved. Each frame
multiplies that view by the shade.
"""

from collections.abc import Iterable

import moderngl
import numpy as np

from balloon_app.base.vectors import Vector
from balloon_app.render.gpu import (
    PREMULTIPLIED,
    Owner,
    Uniforms,
    keeping_framebuffer,
    set_uniforms,
    uniform_bytes,
)
from balloon_app.render.quality import Budget
from balloon_app.render.view import View
from balloon_app.toy.rules import room_plan

LOW = np.array([-room_plan.HALF_WIDTH, 0.0, -room_plan.HALF_DEPTH])  # m
HIGH = np.array([room_plan.HALF_WIDTH, room_plan.HEIGHT, room_plan.HALF_DEPTH])  # m
SUN = np.array([-0.74, 0.56, 0.37]) / np.linalg.norm([-0.74, 0.56, 0.37])  # towards it, through the window
FACES = ("left", "right", "floor", "ceiling", "back", "front")  # 2 · axis, plus 1 for the high side
ART_UNIT, SHADE_UNIT, VIEW_UNIT = 1, 2, 3
ART_LEVELS = 5  # of mipmap
BULBS = 27  # along each of the two rows of bunting
STILL = 1e-4  # the most that the camera's matrix may change without a new view: about a tenth of a pixel


class Backdrop(Owner):
    """The empty room as last seen, at one size."""

    def __init__(self, ctx: moderngl.Context, size: tuple[int, int], divisor: int = 1) -> None:
        super().__init__(ctx)
        self.divisor = divisor
        self.texture = self.texture_of((-(-size[0] // divisor), -(-size[1] // divisor)))
        if divisor == 1:
            self.texture.filter = moderngl.NEAREST, moderngl.NEAREST
        self.framebuffer = self.own(ctx.framebuffer(self.texture))
        self.matrix = np.full((4, 4), np.inf)
        self.setting = False, 0.0  # whether cloth was hung, and how soft the focus was


class RoomPainter(Owner):
    def __init__(self, ctx: moderngl.Context, budget: Budget) -> None:
        super().__init__(ctx)
        texels = min(budget.room_texels, ctx.info["GL_MAX_TEXTURE_SIZE"] // 3)
        self.uniforms: Uniforms = {
            "room_low": uniform_bytes(LOW),
            "room_high": uniform_bytes(HIGH),
            "room_texels": float(texels),
            "room_art": ART_UNIT,
            "room_shade": SHADE_UNIT,
            "room_view": VIEW_UNIT,
        }
        self._art = self.texture_of((3 * texels, 2 * texels))
        self._caster = self.screen_filler("room/view.frag", RAYS=budget.room_rays)
        self._shader = self.screen_filler("room/shaded.frag")
        self._bulbs = self.own(
            ctx.vertex_array(self.program("room/fairy_lights.vert", "balloon/glow.frag", BULBS=BULBS), [])
        )
        self._texels, self._cloth_hung, self._has_mipmaps = texels, False, False
        self._bake(range(len(FACES)))

    def hang_cloth(self, hung: bool) -> None:
        """Paint the flags and curtains out while a scene has real ones."""
        if hung != self._cloth_hung:
            self._cloth_hung = hung
            self._bake((FACES.index("left"), FACES.index("back")))

    def refresh(self, backdrop: Backdrop, view: View, focus: Vector, soft_focus: float) -> None:
        """Cast the view again if the camera has moved. The art stays bound, for foil to mirror."""
        if not self._has_mipmaps:  # Not straight after the bake: it would wait for that, holding the GIL.
            self._art.build_mipmaps(0, ART_LEVELS)
            self._has_mipmaps = True
        self._art.use(ART_UNIT)
        setting = self._cloth_hung, round(soft_focus, 2)
        if np.abs(view.matrix - backdrop.matrix).max() > STILL or backdrop.setting != setting:
            backdrop.matrix, backdrop.setting = view.matrix, setting
            backdrop.framebuffer.use()
            self.ctx.enable_only(moderngl.NOTHING)
            lens = {
                "pixel_angle": view.pixel_angle * backdrop.divisor,
                "focus_distance": float(np.linalg.norm(view.eye - focus)),
                "soft_focus": setting[1],
            }
            set_uniforms(self._caster.program, {**view.uniforms, **self.uniforms, **lens})
            self._caster.render()

    def draw(self, backdrop: Backdrop, shade: moderngl.Texture, view: View) -> None:
        """Fill the framebuffer in use, and leave premultiplied blending on."""
        backdrop.texture.use(VIEW_UNIT)
        shade.use(SHADE_UNIT)
        self.ctx.enable_only(moderngl.NOTHING)
        set_uniforms(self._shader.program, self.uniforms)
        self._shader.render()
        self.ctx.enable_only(moderngl.BLEND)
        self.ctx.blend_func = PREMULTIPLIED
        if view.daylight < 0.99:
            set_uniforms(self._bulbs.program, {**view.uniforms, **self.uniforms})
            self._bulbs.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=2 * BULBS)

    def _bake(self, faces: Iterable[int]) -> None:
        texels, self._has_mipmaps = self._texels, False
        scaffold = Owner(self.ctx)
        target = scaffold.own(self.ctx.framebuffer(self._art))
        with keeping_framebuffer(self.ctx):
            target.use()
            self.ctx.enable_only(moderngl.NOTHING)
            for face in faces:
                target.viewport = (face // 2 * texels, face % 2 * texels, texels, texels)
                filler = scaffold.screen_filler("room/bake.frag", FACE=face)
                set_uniforms(
                    filler.program, {**self.uniforms, "light_direction": SUN, "cloth_hung": self._cloth_hung}
                )
                filler.render()
        scaffold.release()
