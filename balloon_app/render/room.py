"""The room. Its art and daylight are baked once; each frame casts one ray a pixel at the six faces."""

import moderngl
import numpy as np

from balloon_app.play import room
from balloon_app.render.gpu import Owner, Uniforms, set_uniforms

LOW = np.array([-room.HALF_WIDTH, 0.0, -room.HALF_DEPTH])  # m
HIGH = np.array([room.HALF_WIDTH, room.HEIGHT, room.HALF_DEPTH])  # m
SUN = np.array([-0.74, 0.56, 0.37]) / np.linalg.norm([-0.74, 0.56, 0.37])  # towards it, through the window
FACES = ("left", "right", "floor", "ceiling", "back", "front")  # 2 · axis, plus 1 for the high side
ART_UNIT, SHADE_UNIT = 0, 1
UNIFORMS: Uniforms = {"room_low": LOW, "room_high": HIGH, "room_art": ART_UNIT, "room_shade": SHADE_UNIT}


class RoomPainter(Owner):
    def __init__(self, ctx: moderngl.Context, texels: int) -> None:
        super().__init__(ctx)
        self._art = self.texture((3 * texels, 2 * texels))
        self._filler = self.screen_filler("room.frag")
        self._bake(texels)

    def draw(self, shade: moderngl.Texture, uniforms: Uniforms) -> None:
        """Fill the framebuffer. The art stays bound, for foil to mirror."""
        self._art.use(ART_UNIT)
        shade.use(SHADE_UNIT)
        set_uniforms(self._filler.program, uniforms)
        self._filler.render()

    def _bake(self, texels: int) -> None:
        scaffold = Owner(self.ctx)
        target = scaffold.own(self.ctx.framebuffer(self._art))
        target.use()
        self.ctx.enable_only(moderngl.NOTHING)
        for face in range(len(FACES)):
            target.viewport = (face // 2 * texels, face % 2 * texels, texels, texels)
            filler = scaffold.screen_filler("room_bake.frag", FACE=face)
            set_uniforms(filler.program, {**UNIFORMS, "light_direction": SUN, "texels": float(texels)})
            filler.render()
        scaffold.release()
