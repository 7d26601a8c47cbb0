import gc
from dataclasses import replace

import moderngl
import numpy as np
import pytest
from numba.core.registry import CPUDispatcher
from support.posed import RADIUS, SIZE, Shot, balloon, frame

from balloon_app.base.errors import UserError
from balloon_app.base.stage_compiler import StageDispatcher
from balloon_app.draw import calls, hiding, neighbours, ribbons, shadows, skins, table
from balloon_app.draw.warm_up import warm_up_painter
from balloon_app.mesh.skin import Skin
from balloon_app.render import context
from balloon_app.render.camera import Camera
from balloon_app.render.quality import Quality
from balloon_app.scene.frame import StringArrays
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.draw.renderer import Overlay, Renderer
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.debris import Debris

MAKERS = ("buffer", "texture", "renderbuffer", "depth_renderbuffer", "framebuffer", "program", "vertex_array")


@pytest.fixture
def alive(ctx, monkeypatch):
    """Counts the GL objects that were made during the test and have not been released."""
    made = []

    def recording(make):
        def record(*args, **options):
            made.append(make(*args, **options))
            return made[-1]

        return record

    for name in MAKERS:
        monkeypatch.setattr(ctx, name, recording(getattr(ctx, name)))
    return lambda: sum(not isinstance(thing.mglo, moderngl.InvalidObject) for thing in made)


def drawn(renderer, target, shown, camera):
    renderer.draw(shown, camera, target, SIZE)
    return np.frombuffer(target.read(), np.uint8).reshape(SIZE[1], SIZE[0], 3)[::-1].astype(float)


def test_every_quality_draws_the_same_scene_with_a_smooth_outline(ctx):
    renderer, shots = Renderer(ctx, Quality.LOW), []
    center = (0.0, 0.62, -0.5)  # against plain wallpaper
    shown = frame(balloon(colour=(0, 0, 0), center=center), focus=center, focus_radius=0.2)
    for renderer.quality in Quality:
        shots.append(Shot(renderer, shown))
        # Down each column, a jagged outline makes its whole step from wall to balloon in one pixel.
        steps = -np.diff(shots[-1].pixels[20:50, 125:195, 1], axis=0)
        edges = np.take_along_axis(steps, steps.argmax(axis=0) + np.array([[-1], [0], [1]]), axis=0)
        assert np.mean(edges[1] / edges.sum(axis=0)) < 0.9
    renderer.release()
    assert all(0 < np.abs(shot.pixels - shots[0].pixels).mean() < 3 for shot in shots[1:])


def test_the_balloon_is_drawn_where_the_camera_says_and_round_in_any_window(renderer):
    for size in ((320, 120), (120, 320)):
        shot = Shot(renderer, frame(balloon(colour=(0, 0, 1))), size=size)
        blue = shot.pixels[..., 2] > shot.pixels[..., 1] + 50
        rows, columns = np.nonzero(blue)
        radius = size[0] * (
            shot.camera.project(np.add(room_plan.HOME, (RADIUS, 0, 0)), size[0] / size[1])[0] - 0.5
        )
        assert (rows.mean(), columns.mean()) == pytest.approx(shot.place(room_plan.HOME), abs=1.5)
        assert blue.sum() == pytest.approx(np.pi * radius**2, rel=0.1)


def test_draw_matches_capture_and_sharpens_when_the_camera_stops(ctx, renderer):
    target, camera, shown = ctx.simple_framebuffer(SIZE), Camera(), frame(balloon())
    drawn(renderer, target, shown, camera)
    camera.orbit(0.3, 0.1)
    moving, stopped = (drawn(renderer, target, shown, camera) for _ in range(2))
    captured = np.asarray(renderer.capture(shown, camera, SIZE))
    assert np.array_equal(stopped, captured)
    assert 0 < np.abs(moving - captured).mean() < 4
    assert ctx.fbo is target and renderer.timings.upload > 0 and renderer.timings.draw > 0


def test_a_frame_leaves_no_trace_in_the_next(renderer):
    before = Shot(renderer, frame(balloon()))
    Shot(renderer, frame(balloon(LOOKS["orb"], pressure=500.0)), orbit=(2, 1), overlay=Overlay(True, True))
    assert np.array_equal(Shot(renderer, frame(balloon())).pixels, before.pixels)


def test_from_outside_the_near_walls_are_left_out_and_no_void_shows(renderer):
    shown = frame(balloon(center=(0, 1, 0)), focus=(0, 1, 0), focus_radius=2.5)
    for orbit in ((0, 0), (2.2, 0.5), (4, 1.3)):
        shot = Shot(renderer, shown, orbit)
        red, green, _ = shot.at((0, 1, 0))
        assert red > 2 * green
        assert (shot.pixels.max(axis=2) < 100).mean() < 0.02


def test_odd_frames_are_drawn_without_error(ctx, renderer):
    flat = replace(balloon(LOOKS["latex"]), positions=np.zeros((2562, 3), np.float32))
    round_the_eye = balloon(center=tuple(Camera().eye))
    crowd = [balloon(skin=Skin.icosphere(1), center=(x, 0.3, 0)) for x in np.linspace(-1.4, 1.4, 80)]
    for shown in (frame(), frame(flat), frame(round_the_eye), frame(*crowd)):
        assert Shot(renderer, shown, overlay=Overlay(True, True)).pixels.std() > 10
    assert renderer.capture(frame(balloon()), Camera(), (1, 1)).size == (1, 1)
    renderer.draw(frame(), Camera(), ctx.simple_framebuffer((4, 4)), (0, 0))
    assert ctx.error == "GL_NO_ERROR"


def test_a_picture_too_large_for_the_driver_is_refused(renderer):
    with pytest.raises(UserError, match="999999x10"):
        renderer.capture(frame(), Camera(), (999_999, 10))


def test_gl_objects_and_memory_stay_flat_through_pops_and_resizes_and_are_all_released(ctx, alive):
    renderer, debris, counts = Renderer(ctx, Quality.LOW), Debris(1), []
    for pop in range(120):
        view = balloon(list(LOOKS.values())[pop % 4], skin=Skin.icosphere(1, 0.15 + pop / 1e4))
        debris.burst(view, pop % 42, np.zeros((42, 3)))
        debris.tick()
        renderer.capture(frame(view, scraps=debris.scraps()), Camera(), (32 + pop % 7, 24))
        if pop in (79, 99, 119):  # By now, the caches that hold on to the last few skins are full.
            gc.collect()
            meshes = sum(type(thing).__name__ == "Topology" for thing in gc.get_objects())
            counts.append((alive(), meshes))
    objects, meshes = zip(*counts, strict=True)
    assert objects[0] == objects[1] == objects[2] > 0
    assert max(meshes) < meshes[0] + 4  # Other tests' skins share the caches. A leak would add 40.
    renderer.release()
    assert alive() == 0


def test_warm_up_compiles_the_kernels_for_the_types_that_drawing_uses(renderer):
    warm_up_painter()
    skin, debris = Skin.icosphere(2), Debris()
    debris.burst(balloon(LOOKS["orb"], skin=skin), 0, np.zeros(3))
    crowd = [balloon(LOOKS["latex"], skin=skin, slack=slack) for slack in [0.5] + 70 * [0.0]]
    Shot(renderer, frame(*crowd, scraps=debris.scraps(), strings=StringArrays.of([np.eye(3)], tied=False)))
    things = [
        thing
        for module in (calls, hiding, neighbours, ribbons, shadows, skins, table)
        for thing in vars(module).values()
    ]
    compiled = [thing for thing in things if isinstance(thing, CPUDispatcher)]
    kernels = [thing for thing in compiled if not isinstance(thing, StageDispatcher)]
    assert len(kernels) > 10 and all(len(kernel.signatures) == 1 for kernel in kernels)


def test_missing_opengl_is_one_clear_line(monkeypatch):
    def refuse():
        raise OSError("no driver")

    monkeypatch.setattr(context, "_egl_context", refuse)
    monkeypatch.setattr(context, "_hidden_window_context", refuse)
    with pytest.raises(UserError, match=r"^OpenGL 3\.3 is not available: [^\n]+$"):
        context.headless_context()


@pytest.mark.parametrize(
    ("name", "software"), [("llvmpipe (LLVM 15.0.6, 256 bits)", True), ("Apple M2", False)]
)
def test_software_renderers_are_known_by_name(name, software):
    class Named:
        info = {"GL_RENDERER": name}  # noqa: RUF012

    assert context.is_software(Named()) == software
