"""Draws a CaveFrame: rock, what grows on it, the balloon, hazards, and light in the air."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

import moderngl
import numpy as np

from balloon_app.base.vectors import Vector
from balloon_app.cave_game.draw import sky
from balloon_app.cave_game.draw.actors import Actors
from balloon_app.cave_game.draw.rock import RockPainter
from balloon_app.cave_game.draw.scenery import LevelArt
from balloon_app.cave_game.draw.sheets import WALL_DEPTH, Role
from balloon_app.cave_game.draw.sprites import COLUMNS, Rows, Shape, joined
from balloon_app.cave_game.draw.water import WaterField
from balloon_app.cave_game.rules.frame import CaveFrame, Phase
from balloon_app.draw.details import DetailPainter
from balloon_app.draw.painter import BalloonPainter
from balloon_app.render.camera import world_to_clip
from balloon_app.render.gpu import PREMULTIPLIED, Owner, Quads, Uniforms, set_uniforms
from balloon_app.render.quality import BUDGETS, Quality
from balloon_app.render.view import View
from balloon_app.scene.frame import BalloonArrays, BalloonView, ParticleArrays, ScrapView

Size = tuple[int, int]

EYE_DISTANCE = 3.4  # half heights of the view, from the plane of play
WIDEST = 2.4  # a wider window shows less height, not more cave than the game keeps alive
SHAKE = 0.05  # m
_NEAR, _FAR = 0.3, 40.0  # m
_KEY_LIGHT = np.array([-0.42, 0.64, 0.64]) / np.linalg.norm([-0.42, 0.64, 0.64])
_BEHIND = {
    Role.WALL: (Shape.HALO, Shape.MOTE, Shape.CRYSTAL, Shape.MUSHROOM, Shape.PLANT),
    Role.FRONT: (
        Shape.DAYLIGHT,
        Shape.HALO,
        Shape.MOTE,
        Shape.PLANT,
        Shape.VINE,
        Shape.VENT,
        Shape.CRYSTAL,
        Shape.MUSHROOM,
        Shape.TUFT,
        Shape.STALACTITE,
        Shape.GALE,
        Shape.GATE,
        Shape.DOOR,
        Shape.BRAMBLE,
    ),
}


@dataclass(frozen=True)
class CaveBudget:
    stone_texels: int
    detail: int  # see shaders/cave/rock.frag
    motes: int  # layers of dust


@dataclass(frozen=True)
class Veil:
    """What darkens the picture, for changes of scene and behind menus. Each is 0..1."""

    iris: float = 1.0  # closes on the balloon at 0
    dim: float = 0.0
    left: float = 0.0  # shades the left side


CAVE_BUDGETS = {
    Quality.LOW: CaveBudget(stone_texels=1024, detail=0, motes=1),
    Quality.MEDIUM: CaveBudget(stone_texels=1536, detail=1, motes=2),
    Quality.HIGH: CaveBudget(stone_texels=2048, detail=2, motes=3),
}


def side_view(focus: tuple[float, ...], radius: float, size: Size, time: float, shake: float = 0.0) -> View:
    """Looks along -z, and shows `radius` metres each way from the focus across the window's shorter side."""
    aspect = size[0] / size[1]
    half_height = _half_height(aspect)
    jolt = SHAKE * shake
    eye = np.array([focus[0] + jolt * math.sin(61 * time), focus[1] + jolt * math.sin(47 * time), 0.0])
    eye[2] = EYE_DISTANCE * radius
    axes, half_view = np.eye(3), (half_height * aspect, half_height)
    return View(
        world_to_clip(eye, axes, half_view, _NEAR, _FAR), eye, axes, half_view, size, time, _KEY_LIGHT
    )


def on_screen(frame: CaveFrame, place: Vector, size: tuple[float, float]) -> tuple[float, float]:
    """Where a place in the plane of play shows, from the top left of a window of this size."""
    scale = size[1] / (2 * frame.focus_radius * EYE_DISTANCE * _half_height(size[0] / size[1]))
    return size[0] / 2 + scale * (place[0] - frame.focus[0]), size[1] / 2 - scale * (
        place[1] - frame.focus[1]
    )


def radius_to_show(width: float, height: float, size: Size) -> float:
    """The least `focus_radius` at which a window shows this many metres each way."""
    aspect = size[0] / size[1]
    return max(height, width / aspect) / (2 * EYE_DISTANCE * _half_height(aspect))


def _half_height(aspect: float) -> float:
    return min(max(1 / aspect, 1.0), WIDEST, WIDEST / aspect) / EYE_DISTANCE


def _in_sight(props: Rows, view: View) -> Rows:
    reach = props[:, 4:6].max(axis=1, keepdims=True) * props[:, 7:8]
    half = (view.eye[2] - props[:, 2:3]) * view.half_view
    return props[(np.abs(props[:, :2] - view.eye[:2]) < half + reach).all(axis=1)]


class _Picture(Owner):
    """A picture with depth, made again when its size changes."""

    size = (0, 0)

    def begin(self, size: Size) -> moderngl.Framebuffer:
        if size != self.size:
            self.release()
            self.size, self.texture = size, self.texture_of(size)
            self._colour_only = self.own(self.ctx.framebuffer(self.texture))
            self._buffer = self.own(
                self.ctx.framebuffer(self.texture, self.own(self.ctx.depth_renderbuffer(size)))
            )
        self.resume().clear()
        self.ctx.blend_func = PREMULTIPLIED
        return self._buffer

    def resume(self) -> moderngl.Framebuffer:
        self._buffer.depth_mask = True
        self._buffer.use()
        return self._buffer

    def copy_to(self, target: moderngl.Framebuffer) -> None:
        """Without depth: moderngl would blit that too, which is an error unless the two formats match."""
        self.ctx.copy_framebuffer(target, self._colour_only)


class CaveRenderer(Owner):
    """Each way of drawing fills `target`, and leaves it in use with all GL tests off."""

    def __init__(self, ctx: moderngl.Context, quality: Quality) -> None:
        super().__init__(ctx)
        self.quality = Quality(quality)
        self.sharpness = 1.0  # Below 1, all that is behind the balloon is drawn smaller, and enlarged.
        self._budget = CAVE_BUDGETS[self.quality]
        self._rock = self.own(RockPainter(ctx, self._budget.stone_texels, self._budget.detail))
        self._balloons = self.own(BalloonPainter(ctx))
        self._details = self.own(DetailPainter(ctx))
        self._shapes = {
            shape: self.own(Quads(ctx, "cave/sprite", COLUMNS, SHAPE=f"cave/shapes/{shape}.glsl"))
            for shape in Shape
        }
        self._water = self.own(WaterField(ctx))
        self._sky = self.screen_filler("cave/sky.frag")
        self._veil = self.screen_filler("cave/veil.frag")
        self._enlarge = self.screen_filler("cave/enlarge.frag")
        self._backdrop, self._enlarged = self.own(_Picture(ctx)), self.own(_Picture(ctx))
        self._warm = False

    def draw(
        self,
        scenery: LevelArt,
        frame: CaveFrame,
        target: moderngl.Framebuffer,
        size: Size,
        veil: Veil = Veil(),
    ) -> None:
        view = side_view(frame.focus, frame.focus_radius, size, frame.time, frame.shake)
        if veil.iris <= 0 and self._warm:  # Nothing shows, and a worker may want the CPU.
            self._enlarged.begin(size)
            self._finish(self._enlarged, target, view, frame.position, veil)
            return
        actors = Actors(frame, view, scenery, self._budget.motes)
        rough = self._rough(view)
        uniforms = {**rough.uniforms, **scenery.theme.uniforms, **actors.uniforms}

        seen = {
            shape: joined([_in_sight(scenery.props[shape], view), *actors.sprites[shape]]) for shape in Shape
        }

        def draw_shapes(*shapes: Shape, far: bool | None = None) -> None:
            """`far` picks those beyond the passage walls, or those within them."""
            for shape in shapes:
                rows = seen[shape] if far is None else seen[shape][(seen[shape][:, 2] < -WALL_DEPTH) == far]
                if not self._warm:  # Drivers compile at the first draw, which must not come in mid-flight.
                    rows = joined([rows, np.zeros((1, COLUMNS), np.float32)])
                self._shapes[shape].draw(rows, uniforms)

        backdrop = self._backdrop.begin(rough.size)
        self._rock.draw(
            scenery.sheets,
            view,
            uniforms,
            backdrop,
            lambda role: draw_shapes(*_BEHIND.get(role, ()), far=role == Role.WALL),
        )
        self.ctx.disable(moderngl.DEPTH_TEST)
        draw_shapes(Shape.INLAY, Shape.OOZE, Shape.RAYS, Shape.LANTERN, Shape.NOZZLE, Shape.DRUM)

        scene = self._sharpen(size)
        uniforms |= view.uniforms
        self.ctx.enable_only(moderngl.BLEND)
        self._details.draw_strokes(np.vstack(actors.strokes), uniforms)
        draw_shapes(Shape.BUTTON, Shape.SCALE, Shape.COG, Shape.PEBBLE)
        draw_shapes(Shape.GHOST, Shape.GUIDE, Shape.FOLLOWER)
        balloons = (frame.balloon,) if frame.balloon else ()
        if frame.balloon and frame.phase == Phase.ESCAPED:
            balloons = (sky.departure(frame.balloon, scenery.exit, frame.phase_time),)
        self._draw_balloons(balloons, frame.scraps, view, {**uniforms, "outdoors": 0.0})
        draw_shapes(Shape.WEB, Shape.LAMP, Shape.MUD, Shape.SPIDER)
        seen[Shape.WATER] = self._water.use(frame.water, view)
        draw_shapes(Shape.WATER, Shape.FIREFLY, Shape.GLOW)
        self._details.draw_particles(frame.particles, view, uniforms)
        if not self._warm:
            self._details.draw_particles(ParticleArrays(*np.zeros((3, 1, 8), np.float32)), view, uniforms)
        self._warm = True
        self._finish(scene, target, view, frame.position, veil)

    def draw_sky(
        self,
        balloon: BalloonView,
        seconds: float,
        target: moderngl.Framebuffer,
        size: Size,
        veil: Veil = Veil(),
    ) -> None:
        """The ending, `seconds` after the balloon left the ground."""
        flown, string = sky.ascent(balloon, seconds)
        view = side_view((0.0, 0.0, 0.0), sky.VIEW_RADIUS, size, seconds)
        uniforms = {**view.uniforms, "climb": sky.climb(seconds), "outdoors": 1.0}
        rough = self._rough(view)
        self._backdrop.begin(rough.size)
        self.ctx.enable_only(moderngl.NOTHING)
        set_uniforms(self._sky.program, {**uniforms, **rough.uniforms})
        self._sky.render()
        scene = self._sharpen(size)
        self._draw_balloons([flown], (), view, uniforms)
        self._details.draw_strings(string, view, uniforms)
        self._finish(scene, target, view, flown.center, veil)

    def _rough(self, view: View) -> View:
        """The same view, at the size that the scenery is drawn."""
        width, height = (max(round(side * self.sharpness), 1) for side in view.size)
        return replace(view, size=(width, height))

    def _sharpen(self, size: Size) -> _Picture:
        """Go on at full size, over the scenery, with depth written."""
        if self._backdrop.size == size:
            self._backdrop.resume()
            return self._backdrop
        self._enlarged.begin(size)
        self.ctx.enable_only(moderngl.NOTHING)
        self._backdrop.texture.use(0)
        self._enlarge.render()
        return self._enlarged

    def _draw_balloons(
        self, balloons: Sequence[BalloonView], scraps: Sequence[ScrapView], view: View, uniforms: Uniforms
    ) -> None:
        self._balloons.upload(
            BalloonArrays.of(balloons), scraps, "cave/light.glsl", view, BUDGETS[self.quality]
        )
        self.ctx.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST)
        self._balloons.draw(uniforms)
        self.ctx.enable_only(moderngl.BLEND)

    def _finish(
        self,
        scene: _Picture,
        target: moderngl.Framebuffer,
        view: View,
        balloon: Vector,
        veil: Veil,
    ) -> None:
        if max(1 - veil.iris, veil.dim, veil.left) > 0.004:
            center = 0.5 + 0.5 * (balloon[:2] - view.eye[:2]) / view.eye[2] / view.half_view
            self.ctx.enable_only(moderngl.BLEND)
            set_uniforms(
                self._veil.program, {**view.uniforms, "iris_center": center.clip(0, 1), "veil": astuple(veil)}
            )
            self._veil.render()
        self.ctx.enable_only(moderngl.NOTHING)
        self.ctx.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        scene.copy_to(target)
        target.use()
