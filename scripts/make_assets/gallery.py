"""Play the toy and photograph it for the README: python scripts/make_assets/gallery.py [FOLDER]"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import moderngl
import numpy as np
from PIL import Image

from balloon_app.base.files import atomic_write
from balloon_app.mesh.shapes import load_shape
from balloon_app.render.camera import Camera
from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.looks import LOOKS, Look
from balloon_app.shell.launch import Launch
from balloon_app.shell.services import NoDesktop, Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell
from balloon_app.toy.draw.renderer import Overlay, Renderer
from balloon_app.toy.features.decorating.rules import ToggleFace
from balloon_app.toy.features.garlands.composing import settle
from balloon_app.toy.features.garlands.design import Design, Piece
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.features.garlands.starters import starter
from balloon_app.toy.features.slow_motion.draw import SlowMotionRenderer
from balloon_app.toy.features.slow_motion.replay import Replay
from balloon_app.toy.keys import ACTIONS
from balloon_app.toy.mode import ToyMode
from balloon_app.toy.rules.command import (
    Action,
    Command,
    Puff,
    SetColour,
    SetKind,
    SetSkin,
    ToggleRegion,
)
from balloon_app.toy.rules.toy import Toy

FOLDER = Path(__file__).resolve().parents[2] / "docs" / "images"
TILE, WINDOW, WIDE = (800, 600), (1280, 720), (1600, 900)
FRAME, DENSITY = 0.1, 1.2  # s, and pixels a point, of a window


class Sitting:
    """A toy being posed for one picture."""

    def __init__(
        self, scene: str = "balloon", look: Look | None = None, colour: str = "", zoom: float = 2
    ) -> None:
        self.toy, self.camera, self.overlay, self.size = Toy(scene, look), Camera(), Overlay(), TILE
        self.replay: Replay | None = None
        self.camera.zoom(zoom)
        if colour:
            self.play(1, SetColour(COLOURS[colour]))

    def play(
        self, ticks: int, *actions: Action, tool: str | None = None, at: tuple[float, float] = (0.5, 0.5)
    ) -> "Sitting":
        """Do the actions, then hold the tool at a place on the screen for this many ticks."""
        for tick in range(ticks):
            pointer = self.camera.ray(*at, self.size[0] / self.size[1])
            self.toy.tick(Command(pointer, tool, actions=() if tick else actions))
            self.camera.follow(self.toy.frame())
        return self

    def beside(self, right: float, up: float) -> tuple[float, float]:
        """The place on the screen that is this many radii from the balloon's middle."""
        balloon = self.toy.room.balloons[0]
        point = balloon.center + balloon.radius * np.array([right, up, 0]) @ self.camera.axes
        return self.camera.project(point, self.size[0] / self.size[1])

    def replayed(self, share: float) -> "Sitting":
        assert self.toy.room.debris.last_pop
        self.replay = Replay(self.toy.room.debris.last_pop, self.camera)
        self.replay.share = share
        self.replay.camera.zoom(1.5)
        self.replay.update(0, self.size)
        return self

    def picture(self, ctx: moderngl.Context) -> Image.Image:
        renderer = Renderer(ctx, Quality.HIGH)  # A new one, so that no dusk carries over.
        if self.replay:
            target = ctx.simple_framebuffer(self.size)
            SlowMotionRenderer(ctx, renderer).draw(self.replay.still, self.replay.camera, target, self.size)
            picture = Image.frombytes("RGB", self.size, target.read(), "raw", "RGB", 0, -1)
        else:
            picture = renderer.capture(self.toy.frame(), self.camera, self.size, self.overlay)
        renderer.release()
        return picture


def sittings() -> Iterator[tuple[str, Sitting]]:
    yield "classic", Sitting().play(30, ToggleFace()).play(40, tool="poke", at=(0.61, 0.39))
    yield (
        "latex",
        Sitting(colour="pink").play(120, SetKind("latex"), ToggleFace()).play(30, tool="pin", at=(0.7, 0.38)),
    )
    yield (
        "orb",
        Sitting(look=LOOKS["orb"], colour="violet").play(120).play(6, tool="poke", at=(0.6, 0.4)).play(12),
    )
    yield "foil", Sitting(colour="yellow").play(150, SetKind("foil"))

    regions = [ToggleRegion(region, spike=region % 2 == 1) for region in range(6)]
    yield "regions", Sitting(colour="blue").play(180, *regions)
    taut = Sitting(colour="teal", zoom=0).play(120, Puff(4))
    yield "pop", taut.play(12, tool="pin", at=(0.6, 0.44)).replayed(0.34)
    water = Sitting(colour="yellow", zoom=0).play(150, SetKind("water"), ToggleFace())
    water.play(20, tool="pin", at=water.beside(1.8, 0.6))
    yield "water", water.play(12, tool="pin", at=water.beside(0.75, 0.2)).replayed(0.16)

    yield "dog", Sitting(look=LOOKS["foil"], zoom=3).play(180, SetSkin(load_shape("dog")))

    lab = Sitting("lab", zoom=3).play(180, ToggleRegion(0), ToggleRegion(2, spike=True))
    lab.overlay = Overlay(springs=True, pressure=True)
    yield "lab", lab

    party = Sitting("party", zoom=0)
    party.size = WIDE
    yield "party", party.play(420)

    for scene, ticks in (("playroom", 150), ("drop", 215)):
        room = Sitting(scene, zoom=0.5)
        room.size = WINDOW
        yield scene, room.play(ticks)

    night = Sitting("party", LOOKS["orb"], zoom=-0.5).play(420)
    night.camera.orbit(-0.45, 0.02)
    yield "night", night
    garland = Sitting(zoom=0)
    garland.size, builder = WIDE, Builder.of(garland.toy.room)
    builder.change(Design(person=False))
    builder.put(starter("garland", Piece(seed=5, fullness=0.7), 3.6, 2.1))
    settle(garland.toy)
    yield "garland", garland.play(1)


def window(ctx: moderngl.Context, scene: str, seconds: float) -> Image.Image:
    """With its controls."""
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, BALLOON_CONFIG_DIR=home):
        services = Services(ctx, NoDesktop(), Settings(actions=ACTIONS), Launch(quality="high"))
        mode, target = ToyMode(services, Toy(scene)), ctx.simple_framebuffer(WINDOW)
        shell = Shell(services, mode)
        for _ in range(round(seconds / FRAME)):
            mode.update(FRAME, WINDOW)
            shell.draw_controls(FRAME, target, WINDOW, DENSITY)
        shell.frame((), FRAME, target, WINDOW, DENSITY)
        shell.close()
    return Image.frombytes("RGB", WINDOW, target.read(), "raw", "RGB", 0, -1)


def pictures(ctx: moderngl.Context) -> Iterator[tuple[str, Image.Image]]:
    for name, sitting in sittings():
        yield name, sitting.picture(ctx)
    yield "two-balloons", window(ctx, "two-balloons", 9.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=FOLDER, help="default: docs/images")
    folder = parser.parse_args().folder
    for name, picture in pictures(headless_context()):
        path = folder / f"{name}.jpg"
        with atomic_write(path) as scratch:
            picture.save(scratch, quality=88, subsampling=0, optimize=True)
        print(f"{path}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
