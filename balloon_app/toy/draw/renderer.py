"""Draws a Frame: shade, the room, balloons, then everything small."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import moderngl
import numpy as np
from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.draw.details import DetailPainter
from balloon_app.draw.painter import BalloonPainter
from balloon_app.draw.rows import Rows
from balloon_app.render.camera import Camera
from balloon_app.render.gpu import PREMULTIPLIED, Owner, Uniforms, keeping_framebuffer
from balloon_app.render.quality import BUDGETS, Quality
from balloon_app.render.view import View, linear
from balloon_app.scene.colours import Colour
from balloon_app.scene.debris.water import WATER
from balloon_app.scene.frame import BalloonArrays
from balloon_app.scene.looks import FINISHES, LOOKS
from balloon_app.toy.draw import hall, marks, pointer, room
from balloon_app.toy.draw.props import PropPainter, footprints, silhouettes
from balloon_app.toy.draw.shade import Shade
from balloon_app.toy.draw.targets import Targets
from balloon_app.toy.features.lab import overlay as lab
from balloon_app.toy.rules.frame import Frame

SURROUNDINGS = "room/light.glsl"
DUSK_SECONDS = 0.25  # time constant of the room's dimming for an orb


@dataclass(frozen=True)
class Overlay:
    """The lab's views."""

    springs: bool = False  # each spring, coloured by its strain
    pressure: bool = False  # the gas's push on the skin, as arrows


@dataclass(frozen=True)
class Timings:
    """Seconds that the calling thread spent on a frame. GL may still be working when `draw` returns."""

    upload: float = 0.0
    draw: float = 0.0


class Renderer:
    def __init__(self, ctx: moderngl.Context, quality: Quality = Quality.MEDIUM) -> None:
        self.quality = Quality(quality)
        self.timings = Timings()
        self._ctx = ctx
        self._parts = Owner(ctx)
        self.painter = self._parts.own(BalloonPainter(ctx))
        self._shade = self._parts.own(Shade(ctx))
        self.details = self._parts.own(DetailPainter(ctx))
        self._props = self._parts.own(PropPainter(ctx, "room"))
        self._room: room.RoomPainter | None = None
        self._targets: Targets | None = None
        self._daylight, self._wanted_daylight, self._time = 1.0, 1.0, -math.inf

    def draw(
        self,
        frame: Frame,
        camera: Camera,
        target: moderngl.Framebuffer,
        size: tuple[int, int],
        overlay: Overlay = Overlay(),
    ) -> None:
        """Fill `target`, which is `size` pixels large, and leave it in use with all GL tests off."""
        if min(size) > 0:
            self._ctx.copy_framebuffer(target, self._paint(frame, camera, size, overlay, live=True))
        target.use()

    def capture(
        self,
        frame: Frame,
        camera: Camera,
        size: tuple[int, int],
        overlay: Overlay = Overlay(),
    ) -> Image.Image:
        """The frame as an RGB image, without the mark on the balloon that the controls act on."""
        frame = replace(frame, balloons=frame.balloons.unselected())
        with keeping_framebuffer(self._ctx):
            pixels = self._paint(frame, camera, size, overlay, live=False).read(components=4)
        return Image.frombytes("RGB", size, pixels, "raw", "RGBX", 0, -1)

    def cut_out(
        self, frame: Frame, camera: Camera, size: tuple[int, int], behind: Colour = (0.8, 0.8, 0.8)
    ) -> Image.Image:
        """The frame as an RGBA image with no room. Foil mirrors a studio, with a backdrop of this colour."""
        with keeping_framebuffer(self._ctx):
            pixels = self._paint(frame, camera, size, Overlay(), live=False, behind=behind).read(components=4)
        return Image.frombytes("RGBa", size, pixels, "raw", "RGBa", 0, -1).convert("RGBA")

    def link_ahead(self) -> None:
        """Link the shaders that play may come to, so that no frame waits for one."""
        self.painter.link_ahead(SURROUNDINGS, [*LOOKS.values(), WATER])
        self.painter.link_ahead(SURROUNDINGS, [LOOKS["latex"]], crowds=True)

    def last_picture(self) -> Callable[[], Image.Image] | None:
        """Reads what was last drawn. What it returns makes the image, and may be called on any thread."""
        if self._targets is None:
            return None
        with keeping_framebuffer(self._ctx):
            size, pixels = self._targets.picture.size, self._targets.picture.read(components=4)
        return lambda: Image.frombytes("RGB", size, pixels, "raw", "RGBX", 0, -1)

    def release(self) -> None:
        for part in (self._parts, self._room, self._targets):
            if part:
                part.release()
        self._room = self._targets = None

    def _paint(
        self,
        frame: Frame,
        camera: Camera,
        size: tuple[int, int],
        overlay: Overlay,
        live: bool,
        behind: Colour | None = None,
    ) -> moderngl.Framebuffer:
        ctx, scenery = self._ctx, frame.scenery
        room_painter, targets = self.prepare(size)
        started = time.perf_counter()
        if scenery.hall:
            hall_painter, props = self._hall
            light, surroundings, of_place = hall.LIGHT, hall.SURROUNDINGS, hall_painter.show(scenery.hall)
        else:
            light, surroundings, of_place, props = room.SUN, SURROUNDINGS, room_painter.uniforms, self._props
        view = View.through(camera, size, frame.time, light, self._ease_daylight(frame))
        uniforms = {**view.uniforms, **of_place}
        uniforms["card_backdrop"] = (*linear(behind).tolist(), 1.0) if behind else (0.0,) * 4
        rows = self.painter.upload(frame.balloons, frame.scraps, surroundings, view, targets.budget, live)
        uploaded = time.perf_counter()

        if scenery.hall:
            hall_painter.shade(rows, footprints(scenery.props), targets.shade_size, uniforms)
        else:
            room_painter.hang_cloth(scenery.cloth is not None)
            backdrop = targets.backdrop(view, live)
            room_painter.refresh(backdrop, view, frame.focus, frame.soft_focus)
            if behind is None:
                of_props = footprints(scenery.props), silhouettes(scenery.props)
                self._shade.draw(rows, view, targets.shade, uniforms, *of_props, live)
        targets.scene.use()
        targets.scene.clear()
        if behind is None and scenery.hall:
            hall_painter.draw(uniforms)
        elif behind is None:
            room_painter.draw(backdrop, targets.shade_texture, view)
        ctx.enable_only(moderngl.BLEND)
        ctx.blend_func = PREMULTIPLIED
        self.details.draw_halos(rows, uniforms)
        ctx.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST)
        props.draw(scenery, view, uniforms)
        if rows.glassy:  # What goes on after a clear balloon cannot be seen through it.
            targets.write_depth(False)
            self._draw_strings_and_particles(frame, view, uniforms)
            targets.write_depth(True)
        self.painter.draw({**uniforms, "dimming": 0.85 * overlay.springs})
        targets.write_depth(False)  # Soft edges must not hide one another.
        props.draw(scenery, view, uniforms, glass=True)
        if overlay.springs or overlay.pressure:
            self._draw_overlay(frame.balloons, rows, overlay, view, uniforms)
        self._draw_details(frame, view, uniforms)
        targets.scene.depth_mask = True
        ctx.enable_only(moderngl.NOTHING)
        ctx.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        # Neither a crowd nor a prop has a soft outline, which shows once a decoration has come to rest.
        targets.resolve(smoothed=bool(scenery.hall) and (not live or rows.still))
        self.timings = Timings(uploaded - started, time.perf_counter() - uploaded)
        return targets.picture

    @cached_property
    def _hall(self) -> tuple[hall.HallPainter, PropPainter]:
        """Made when it is first entered, so that the first balloon does not wait for it."""
        for crowds in (False, True):
            self.painter.link_ahead(hall.SURROUNDINGS, FINISHES, crowds)
        painters = hall.HallPainter(self._ctx), PropPainter(self._ctx, "hall")
        return self._parts.own(painters[0]), self._parts.own(painters[1])

    def _draw_strings_and_particles(self, frame: Frame, view: View, uniforms: Uniforms) -> None:
        details = self.details
        details.draw_strokes(frame.scenery.cords, uniforms)
        details.draw_strings(frame.strings, view, uniforms, hall.RIBBON_SHADE if frame.scenery.hall else 1.0)
        details.draw_particles(frame.particles.plus(frame.scenery.particles), view, uniforms)

    def _draw_details(self, frame: Frame, view: View, uniforms: Uniforms) -> None:
        details = self.details
        self._draw_strings_and_particles(frame, view, uniforms)
        details.draw_strokes(marks.selection_marks(frame.balloons, view), uniforms, marks.LIFT)
        details.draw_strokes(marks.tremors(frame.balloons, view), uniforms, marks.LIFT)
        if frame.pointer:
            details.draw_strokes(
                pointer.tool_strokes(frame.pointer, view), uniforms, pointer.lift(frame.pointer)
            )

    def _draw_overlay(
        self, balloons: BalloonArrays, rows: Rows, overlay: Overlay, view: View, uniforms: Uniforms
    ) -> None:
        """Of each balloon but those of a crowd, which are too small and too many to read."""
        for row in np.flatnonzero(~rows.records["crowded"][: len(balloons)]).tolist():
            balloon = balloons[row]
            normals = rows.normals(row)[: len(balloon.positions)]
            if overlay.springs:
                self.details.draw_strokes(
                    lab.springs(balloon, normals, view), uniforms, 0.05 * balloon.radius
                )
            if overlay.pressure:
                self.details.draw_strokes(lab.pressure_arrows(balloon, normals), uniforms)

    def prepare(self, size: tuple[int, int]) -> tuple[room.RoomPainter, Targets]:
        """Remake what depends on the size or the quality, if either has changed. Does not wait for GL."""
        budget = BUDGETS[self.quality]
        if self._room and self._targets and (self._targets.size, self._targets.budget) == (size, budget):
            return self._room, self._targets
        largest = self._ctx.info["GL_MAX_TEXTURE_SIZE"]
        if not 1 <= min(size) <= max(size) <= largest:
            raise UserError(f"a picture's sides must be from 1 to {largest} pixels, not {size[0]}x{size[1]}")
        if self._targets:
            self._targets.release()
            if self._room and self._targets.budget != budget:
                self._room.release()
                self._room = None
        self._room = self._room or room.RoomPainter(self._ctx, budget)
        self._targets = Targets(self._ctx, size, budget)
        return self._room, self._targets

    def _ease_daylight(self, frame: Frame) -> float:
        """Dusk falls when most of what is in the room is orbs: gently in play, at once in a still."""
        glowing, count = frame.balloons.glowing, len(frame.balloons)
        if not count:
            glowing, count = sum(scrap.look.glows for scrap in frame.scraps), len(frame.scraps)
        wanted = 0.0 if 2 * glowing > count else 1.0
        elapsed = frame.time - self._time
        if elapsed < 0 or (elapsed == 0 and wanted != self._wanted_daylight):
            elapsed = math.inf
        self._daylight = wanted + (self._daylight - wanted) * math.exp(-elapsed / DUSK_SECONDS)
        self._wanted_daylight, self._time = wanted, frame.time
        return self._daylight
