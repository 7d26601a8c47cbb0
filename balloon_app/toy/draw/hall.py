"""The hall that decorations stand in: a wall, a floor and soft daylight, or a photo of a real wall.

Its light is wide, so balls can stand in for everything that casts a shadow, however many there are.
"""

import math

import moderngl
import numpy as np
from numpy.typing import NDArray

from balloon_app.draw import shadows
from balloon_app.draw.rows import Rows
from balloon_app.mesh.texture import decoded
from balloon_app.render.gpu import Owner, Quads, Uniforms, set_uniforms
from balloon_app.render.view import linear
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.frame import HallView

SURROUNDINGS = "hall/light.glsl"
LIGHT = np.array([-0.50, 0.52, 0.69]) / np.linalg.norm([-0.50, 0.52, 0.69])  # towards it
PLASTER = (0.79, 0.752, 0.71)  # linear
RIBBON_SHADE = 0.76  # A white ribbon would be lost against the plaster.
SHADE_UNIT, PHOTO_UNIT = 2, 3
SHADE_LINES = 360  # the most that the shade's shorter side has, in pixels
PATCHES = 4  # that hall/shade.vert draws for each ball
_GL_SRGB8_ALPHA8 = 0x8C43


class HallPainter(Owner):
    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx)
        self._patches = self.own(Quads(ctx, "hall/shade", 12, PATCHES, GLOWING=shadows.GLOWING))
        self._fillers: dict[bool, moderngl.VertexArray] = {}  # without a photo, and with one
        self._of_size, self._of_photo = self.own(Owner(ctx)), self.own(Owner(ctx))
        self._size, self._jpeg = (0, 0), b""
        self._photo: moderngl.Texture | None = None
        self._wall_colour: tuple[float, ...] = PLASTER

    def show(self, hall: HallView) -> Uniforms:
        """Take this hall's photo, and return what its shaders and SURROUNDINGS need."""
        if hall.photo is not self._jpeg and hall.photo != self._jpeg:
            self._hang(hall.photo)
        self._jpeg = hall.photo
        return {
            "wall_at": room_plan.HALL.low[2],
            "wall_colour": self._wall_colour,
            "plaster": PLASTER,
            "photo_edges": hall.edges,
            "hall_shade": SHADE_UNIT,
            "photo": PHOTO_UNIT,
        }

    def shade(
        self, rows: Rows, footprints: NDArray[np.float32], size: tuple[int, int], uniforms: Uniforms
    ) -> None:
        """Work out the shadows for the next `draw`, at up to this size. `footprints` are the props' balls."""
        if size != self._size:
            self._of_size.release()
            divisor = math.ceil(min(size) / SHADE_LINES)
            self._size, small = size, (math.ceil(size[0] / divisor), math.ceil(size[1] / divisor))
            # Hundreds of faint shadows add up, which eight bits would show as rings.
            self._depths = self._of_size.texture_of(small, dtype="f2")
            self._target = self._of_size.own(self.ctx.framebuffer(self._depths))
        self._target.use()
        self._target.clear()
        self.ctx.enable_only(moderngl.BLEND)
        self.ctx.blend_func = moderngl.ONE, moderngl.ONE
        self._patches.draw(np.vstack([shadows.stand_in_balls(rows), footprints]), uniforms)

    def draw(self, uniforms: Uniforms) -> None:
        """Fill the framebuffer in use."""
        if (pictured := self._photo is not None) not in self._fillers:
            self._fillers[pictured] = self.screen_filler("hall/view.frag", PHOTO=int(pictured))
        self.ctx.enable_only(moderngl.NOTHING)
        self._depths.use(SHADE_UNIT)
        if self._photo:
            self._photo.use(PHOTO_UNIT)
        set_uniforms(self._fillers[pictured].program, uniforms)
        self._fillers[pictured].render()

    def _hang(self, jpeg: bytes) -> None:
        self._of_photo.release()
        self._photo, self._wall_colour = None, PLASTER
        if jpeg:
            largest = self.ctx.info["GL_MAX_TEXTURE_SIZE"]
            image = decoded(jpeg, "JPEG", largest, "the wall's photo").convert("RGBA")
            self._photo = self._of_photo.own(
                self.ctx.texture(image.size, 4, image.tobytes(), internal_format=_GL_SRGB8_ALPHA8)
            )
            self._photo.repeat_x = self._photo.repeat_y = False
            self._photo.build_mipmaps()
            sample = np.asarray(image.resize((16, 16)))[..., :3] / 255
            self._wall_colour = tuple(linear(sample).mean(axis=(0, 1)).tolist())
