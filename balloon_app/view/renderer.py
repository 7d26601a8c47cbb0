"""Draws a Snapshot: the sky, solids with their shadows, balloons by the toy's painter, and strings."""

from dataclasses import replace

import moderngl
import numpy as np
from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.draw.details import DetailPainter
from balloon_app.draw.painter import BalloonPainter
from balloon_app.draw.ribbons import ribbons
from balloon_app.mesh.geometry import unit_rows
from balloon_app.render.camera import world_to_clip
from balloon_app.render.gpu import PREMULTIPLIED, Owner, set_uniforms
from balloon_app.render.quality import BUDGETS, Quality
from balloon_app.render.view import View
from balloon_app.scene.frame import BALLOON_RADIUS, StringArrays
from balloon_app.view import stretch
from balloon_app.view.camera import Pose, Size, half_view
from balloon_app.view.snapshot import Snapshot
from balloon_app.view.solids import Shading, SolidPainter

SURROUNDINGS = "view/light.glsl"
SUN = unit_rows(np.array([-0.24, 0.91, 0.33]))
NEAR, FAR = 0.05, 100.0  # times the camera's distance
SHADING = {
    Quality.LOW: Shading(512, 8, 6),
    Quality.MEDIUM: Shading(1024, 20, 16),
    Quality.HIGH: Shading(2048, 32, 24),
}
STRING_TINT = (0.42, 0.38, 0.52)  # The toy's white ribbons would be lost against this sky.
THINNEST_STRING = 0.42  # px, half of its width


class Renderer(Owner):
    def __init__(self, ctx: moderngl.Context, quality: Quality) -> None:
        super().__init__(ctx)
        self._budget = BUDGETS[quality]
        self._balloons, self._details = self.own(BalloonPainter(ctx)), self.own(DetailPainter(ctx))
        self.solids = self.own(SolidPainter(ctx, SHADING[quality]))
        self._sky = self.screen_filler("view/sky.frag")
        self._buffers, self._size = self.own(Owner(ctx)), (0, 0)

    def resize(self, size: Size) -> None:
        if size == self._size:
            return
        ctx, own = self.ctx, self._buffers.own
        if max(size) > (largest := ctx.info["GL_MAX_TEXTURE_SIZE"]):
            raise UserError(f"size must be at most {largest} pixels a side on this graphics card, not {size}")
        self._buffers.release()
        self._size, samples = size, min(self._budget.samples, ctx.max_samples)
        colour = own(ctx.renderbuffer(size, samples=samples))
        self._scene = own(ctx.framebuffer(colour, own(ctx.depth_renderbuffer(size, samples=samples))))
        self._colour_only = own(ctx.framebuffer(colour))
        self._picture = own(ctx.framebuffer(own(ctx.renderbuffer(size)))) if samples else self._colour_only

    def capture(self, shot: Snapshot, pose: Pose, top_stretch: float) -> Image.Image:
        pixels = self.draw(shot, pose, top_stretch, live=False).read(components=4)
        image = Image.frombytes("RGB", self._size, pixels, "raw", "RGBX", 0, -1)
        if shot.stretches is not None and min(self._size) >= 100:
            scale = min(image.width / 760, image.height / 430) + 0.1
            legend, margin = stretch.legend(top_stretch, scale), round(10 * scale)
            image.paste(legend, (image.width - legend.width - margin, margin), legend)
        return image

    def draw(self, shot: Snapshot, pose: Pose, top_stretch: float, live: bool) -> moderngl.Framebuffer:
        """`top_stretch` ends the scale, if the balloons are coloured by stretch."""
        ctx, view, floor = self.ctx, self._view(pose, shot.time), shot.layout.floor
        balloons = replace(shot.balloons, centers=shot.balloons.centers - pose.target)
        scraps = [scrap.seen_from(pose.target) for scrap in shot.scraps]
        shown = None if shot.stretches is None else (shot.stretches - 1) / (top_stretch - 1)
        self._balloons.upload(balloons, scraps, SURROUNDINGS, view, self._budget, live, shown)
        self.solids.prepare(shot, pose, view)
        usual_radius = float(np.median(balloons.radii)) if len(balloons) else 0.05 * pose.distance
        above_floor = (
            floor is not None and pose.eye[1] > floor and (shot.balloons.centers[:, 1] > floor).all()
        )
        uniforms = {
            **view.uniforms,
            "floor_height": floor - pose.target[1] if floor is not None and above_floor else -1e20,
            "usual_radius": usual_radius,
            "stretch_colours": stretch.COLOURS,
        }

        self._scene.use()
        self._scene.clear()
        ctx.enable_only(moderngl.NOTHING)
        set_uniforms(self._sky.program, uniforms)
        self._sky.render()
        ctx.blend_func = PREMULTIPLIED
        self.solids.draw(uniforms)
        ctx.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        self._balloons.draw(uniforms)
        self._scene.depth_mask = False  # Soft edges must not hide one another.
        self._scene.use()
        self._draw_strings(shot, pose, BALLOON_RADIUS / usual_radius)
        self.solids.draw(uniforms, glass=True)
        self._scene.depth_mask = True
        ctx.enable_only(moderngl.NOTHING)
        if self._picture is not self._colour_only:
            ctx.copy_framebuffer(self._picture, self._colour_only)
        return self._picture

    def _view(self, pose: Pose, time: float) -> View:
        """With the target at the origin."""
        axes, half = pose.axes, half_view(self._size)
        eye = pose.distance * axes[2]
        matrix = world_to_clip(eye, axes, half, NEAR * pose.distance, FAR * pose.distance)
        return View(matrix, eye, axes, half, self._size, time, SUN)

    def _draw_strings(self, shot: Snapshot, pose: Pose, scale: float) -> None:
        """Ribbons are made for balloons of the toy's size, so they are drawn with all else scaled to that."""
        if not len(shot.strings):
            return
        view = self._view(pose._replace(distance=scale * pose.distance), shot.time)
        points = (scale * (shot.strings - pose.target)).astype(np.float32)
        strokes = ribbons(StringArrays(points, shot.tied), view)
        pixel = view.pixel_angle * np.linalg.norm(strokes[:, :3] - view.eye, axis=1, keepdims=True)
        strokes[:, [3, 7]] = np.maximum(0.7 * strokes[:, [3, 7]], THINNEST_STRING * pixel)
        strokes[:, 8:11] *= STRING_TINT
        self._details.draw_strokes(strokes, view.uniforms)
