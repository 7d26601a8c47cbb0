"""Draws an Exposure of a pop in slow motion: in a dark studio, under hard lamps, with a sensor's grain."""

from typing import Any

import moderngl
import numpy as np

from balloon_app.base.vectors import unit
from balloon_app.render.camera import Camera
from balloon_app.render.gpu import PREMULTIPLIED, Owner, set_uniforms
from balloon_app.render.strokes import Rows, segments
from balloon_app.render.view import View
from balloon_app.scene.debris.water import WATER
from balloon_app.scene.frame import NO_BALLOONS
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.draw.renderer import Renderer
from balloon_app.toy.draw.targets import Targets
from balloon_app.toy.features.slow_motion.footage import Exposure

SURROUNDINGS = "slow_motion/light.glsl"
KEY_LIGHT = np.array([-0.6, 0.6, 0.5])  # right, up and back: the lamps go round with the camera
DOUBLE_MULTIPLY: Any = (moderngl.DST_COLOR, moderngl.SRC_COLOR, moderngl.ZERO, moderngl.ONE)


class SlowMotionRenderer(Owner):
    """It borrows the painters and framebuffers of the room's renderer, which already hold the pop's ink."""

    def __init__(self, ctx: moderngl.Context, room: Renderer) -> None:
        super().__init__(ctx)
        self._room, self._balloons, self._details = room, room.painter, room.details
        self._balloons.link_ahead(SURROUNDINGS, [*LOOKS.values(), WATER])
        self._backdrop = self.screen_filler("slow_motion/backdrop.frag")
        self._grain = self.screen_filler("slow_motion/grain.frag")

    def draw(
        self, still: Exposure, camera: Camera, target: moderngl.Framebuffer, size: tuple[int, int]
    ) -> None:
        """Fill `target`, and leave it in use with all GL tests off."""
        if min(size) > 0:
            _, targets = self._room.prepare(size)
            self._paint(still, camera, targets)
            self.ctx.copy_framebuffer(target, targets.picture)
        target.use()

    def _paint(self, still: Exposure, camera: Camera, targets: Targets) -> None:
        ctx = self.ctx
        view = View.through(camera, targets.size, still.seconds, unit(KEY_LIGHT @ camera.axes))
        uniforms = {**view.uniforms, "subject": (*still.focus, still.focus_radius), "dimming": 0.0}
        self._balloons.upload(NO_BALLOONS, still.scraps, SURROUNDINGS, view, targets.budget)
        targets.scene.use()
        targets.scene.clear()
        ctx.enable_only(moderngl.NOTHING)
        set_uniforms(self._backdrop.program, uniforms)
        self._backdrop.render()
        ctx.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST)
        ctx.blend_func = PREMULTIPLIED
        self._balloons.draw(uniforms)
        targets.scene.depth_mask = False
        targets.scene.use()
        self._details.draw_particles(still.particles, view, uniforms)
        self._details.draw_mist(still.mist, uniforms)
        if still.pin:
            self._details.draw_strokes(_pin(*still.pin, view), uniforms)
        targets.scene.depth_mask = True
        targets.resolve()
        targets.picture.use()
        ctx.enable_only(moderngl.BLEND)
        ctx.blend_func = DOUBLE_MULTIPLY
        set_uniforms(self._grain.program, uniforms)
        self._grain.render()
        ctx.enable_only(moderngl.NOTHING)
        ctx.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA


def _pin(point: Rows, head: Rows, view: View) -> Rows:
    """Each part is a dark stroke with paler, thinner ones on its lit side."""
    long = float(np.linalg.norm(head - point))
    lit, rows = long * view.light_direction, []
    for size, colour in ((1.0, (0.3, 0.33, 0.4, 1)), (0.45, (0.92, 0.95, 1.0, 1))):
        wide = 0.016 * long * size
        rows.append(segments(point, head + 0.016 * (1 - size) * lit, 0.1 * wide, wide, colour))
    for size in np.linspace(1, 0.2, 12):
        middle = head + 0.085 * (1 - size) * lit
        colour = (min(1.7 - 1.1 * size, 1), 1.05 - 0.7 * size, 0.05 + 0.9 * (1 - size) ** 4, 1)
        rows.append(segments(middle, middle, 0.1 * long * size, 0.1 * long * size, colour))
    return np.vstack(rows)
