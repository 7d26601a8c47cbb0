"""Film the demo and a water balloon, each with the replay of its pop, for the README.

python scripts/make_assets/toy_clip.py [--output FILE]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from balloon_app.base.files import atomic_write
from balloon_app.base.tick import TICKS_PER_SECOND
from balloon_app.render.camera import Camera
from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.scene.colours import COLOURS
from balloon_app.toy.draw.renderer import Renderer
from balloon_app.toy.features.decorating.rules import ToggleFace
from balloon_app.toy.features.slow_motion.draw import SlowMotionRenderer
from balloon_app.toy.features.slow_motion.replay import Replay
from balloon_app.toy.rules.command import Command, SetColour, SetKind
from balloon_app.toy.rules.toy import Toy

SIZE = (640, 360)  # px
RATE = 20  # frames a second
TICKS = TICKS_PER_SECOND // RATE  # in a frame
QUALITY = 55  # Every frame is a key frame: the encoder would leave blocks behind in the dark.


class Crew:
    def __init__(self) -> None:
        ctx = headless_context()
        self.camera, self._target = Camera(), ctx.simple_framebuffer(SIZE)
        self._room = Renderer(ctx, Quality.HIGH)
        self._studio = SlowMotionRenderer(ctx, self._room)

    def play(self, toy: Toy, frames: int, command: Command | None = None) -> Iterator[Image.Image]:
        for _ in range(frames):
            for _ in range(TICKS):
                toy.tick(command or Command())
            self.camera.follow(frame := toy.frame())
            yield self._room.capture(frame, self.camera, SIZE)

    def replay(self, toy: Toy, frames: int, until: float) -> Iterator[Image.Image]:
        assert toy.room.debris.last_pop
        replay = Replay(toy.room.debris.last_pop, self.camera)
        for share in np.linspace(0, until, frames):
            replay.share = share
            replay.update(1 / RATE, SIZE)
            self._studio.draw(replay.still, replay.camera, self._target, SIZE)
            yield Image.frombytes("RGB", SIZE, self._target.read(), "raw", "RGB", 0, -1)


def film() -> Iterator[Image.Image]:
    crew, demo, water = Crew(), Toy("demo"), Toy()
    while not demo.room.debris.last_pop:
        yield from crew.play(demo, 1)
    yield from crew.play(demo, 12)
    yield from crew.replay(demo, 55, until=0.62)

    water.tick(Command(actions=(SetKind("water"), SetColour(COLOURS["yellow"]), ToggleFace())))
    water.reframe()
    yield from crew.play(water, 22)  # It falls, and bounces.
    balloon, aspect = water.room.balloons[0], SIZE[0] / SIZE[1]
    for radii in (*np.linspace(2.6, 1.4, 12), 1.2, 0.75, 0.7):
        at = crew.camera.project(balloon.center + balloon.radius * np.array([radii, 0.2, 0]), aspect)
        yield from crew.play(water, 1, Command(crew.camera.ray(*at, aspect), "pin"))
    yield from crew.play(water, 16)
    yield from crew.replay(water, 80, until=0.95)


def main() -> None:
    parser = argparse.ArgumentParser(description="Make the README's clip of the toy.")
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[2] / "docs/images/demo.webp")
    output = parser.parse_args().output
    first, *rest = film()
    with atomic_write(output) as scratch:
        first.save(
            scratch, "WEBP", save_all=True, append_images=rest, duration=1000 // RATE, quality=QUALITY, kmax=1
        )
    print(f"Saved {output}: {output.stat().st_size / 1e6:.2f} MB, {(1 + len(rest)) / RATE:.1f} s")


if __name__ == "__main__":
    main()
