"""Every variant of every shader, against Khronos's reference compiler, which forgives less than Mesa."""

import io
import itertools
import shutil
import subprocess
import sys
from dataclasses import replace
from unittest.mock import MagicMock

import numpy as np
import pytest
from PIL import Image
from support.posed import balloon, frame

from balloon_app import Foil, Material, Rubber, World
from balloon_app.base.resources import SHADERS
from balloon_app.cave_game.draw.renderer import CaveRenderer
from balloon_app.mesh.skin import Skin
from balloon_app.render.camera import Camera
from balloon_app.render.quality import Quality
from balloon_app.scene.debris.water import water_view
from balloon_app.scene.decor.decoration import Decoration, PenLine
from balloon_app.scene.decor.home import front_of
from balloon_app.scene.frame import NO_PARTICLES, TubeEnd
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.draw.renderer import Renderer
from balloon_app.toy.features.slow_motion.draw import SlowMotionRenderer
from balloon_app.toy.features.slow_motion.footage import Exposure
from balloon_app.toy.rules.frame import HallView, Scenery
from balloon_app.view.camera import Pose
from balloon_app.view.renderer import Renderer as WorldRenderer
from balloon_app.view.snapshot import Reader

needs_validator = pytest.mark.skipif(
    sys.platform != "linux" and not shutil.which("glslangValidator"), reason="needs glslangValidator"
)


def _draw_a_bare_world(gl, quality):
    world, renderer = World(), WorldRenderer(gl, quality)
    for material in (Material(), Rubber(), Rubber(contents="water"), Foil()):
        world.add(Skin.icosphere(1), material)
    renderer.resize((8, 8))
    for colours in (None, "stretch"):
        shot = Reader(world, colours, None).read()
        renderer.draw(shot, Pose(np.zeros(3), 1.0, 0.0, 0.0), 2.0, live=True)


@pytest.fixture(scope="module")
def programs():
    """The sources that the renderers hand to GL, at each quality and for each look."""
    gl = MagicMock(info={"GL_MAX_TEXTURE_SIZE": 4096, "GL_RENDERER": "llvmpipe"}, max_samples=8)
    gl.buffer.return_value.size = 0
    balloons = [balloon(look, skin=Skin.icosphere(1)) for look in LOOKS.values()]
    face = front_of(skin := Skin.icosphere(1))
    dot = (PenLine(np.ones((1, 2, 3), np.float32), 0.1, None),)
    decorations = (Decoration(dot), Decoration(face=face), Decoration(dot, face))
    for look, decoration in zip(LOOKS.values(), itertools.cycle(decorations)):
        balloons.append(balloon(look, skin=skin, decoration=decoration))
    balloons.append(balloon(skin=skin, liquid=True))
    balloons.append(balloon(skin=skin, ends=(TubeEnd(0), TubeEnd(3, knotted=True))))
    water = (water_view(skin.vertices, skin.faces, *np.ones((2, len(skin.vertices)))),)
    shown = frame(*balloons, scraps=water)
    crowd = frame(*(balloon(look, skin=skin) for look in LOOKS.values() for _ in range(20)))
    jpeg = io.BytesIO()
    Image.new("RGB", (2, 2)).save(jpeg, "JPEG")
    halls = [replace(crowd, scenery=Scenery(hall=HallView(photo))) for photo in (b"", jpeg.getvalue())]
    for one in halls:
        hall = Renderer(gl, Quality.LOW)
        for _ in range(2):  # The second time, nothing has moved, and its edges are smoothed.
            hall.draw(one, Camera(), MagicMock(), (8, 8))
    filmed = Exposure(0, shown.focus, 1, water, NO_PARTICLES, np.zeros((0, 5)), None)
    for quality in Quality:
        for one in (shown, crowd):
            Renderer(gl, quality).draw(one, Camera(), MagicMock(), (8, 8))
        SlowMotionRenderer(gl, Renderer(gl, quality)).draw(filmed, Camera(), MagicMock(), (8, 8))
        cave = CaveRenderer(gl, quality)
        for one in balloons:
            cave.draw_sky(one, 0.0, MagicMock(), (8, 8))
        _draw_a_bare_world(gl, quality)
    gl.info["GL_RENDERER"] = "a graphics card"
    Renderer(gl).link_ahead()
    SlowMotionRenderer(gl, Renderer(gl))
    cave = CaveRenderer(gl, Quality.LOW)
    for one in balloons:
        cave.draw_sky(one, 0.0, MagicMock(), (8, 8))
    canvas = tuple((SHADERS / f"ui/canvas.{stage}").read_text("utf-8") for stage in ("vert", "frag"))
    return sorted({canvas, *(call.args for call in gl.program.call_args_list)})


def complaints(folder, vertex, fragment):
    for stage, source in (("vert", vertex), ("frag", fragment)):
        (folder / f"shader.{stage}").write_text(source, "utf-8")
    command = ["glslangValidator", "-l", "shader.vert", "shader.frag"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return [
        line for line in done.stdout.splitlines() if not line.startswith("shader.") and line
    ] or done.returncode


def test_every_shader_file_is_in_some_program(programs):
    used = {line for program in programs for source in program for line in source.splitlines()}
    for path in SHADERS.rglob("*.*"):
        lines = {line for line in path.read_text("utf-8").splitlines() if not line.startswith("#include")}
        assert lines <= used, f"{path} is never compiled"


@needs_validator
def test_every_program_compiles_and_links_without_a_warning(programs, tmp_path):
    for vertex, fragment in programs:
        assert not complaints(tmp_path, vertex, fragment), fragment[-300:]


@needs_validator
def test_the_validator_refuses_what_glsl_330_lacks(programs, tmp_path):
    vertex, fragment = programs[0]
    assert complaints(tmp_path, vertex, fragment + "float fused(float x) { return fma(x, x, x); }")
