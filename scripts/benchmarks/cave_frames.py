"""Time the cave game's frames: in flight at each quality, and while the next level is being generated.

python scripts/benchmarks/cave_frames.py [--levels N] [--size WxH]
"""

import argparse
import math
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import moderngl

from balloon_app.base.tick import TICK
from balloon_app.cave_game.journey import GameMode, Journey
from balloon_app.cave_game.mode import CaveMode
from balloon_app.cave_game.prepared_level import prepare
from balloon_app.cave_game.rules.frame import Phase
from balloon_app.cave_game.rules.space import to_world
from balloon_app.cave_game.screens.status import Screen
from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.scene.definition import BalloonDef
from balloon_app.shell.launch import Launch
from balloon_app.shell.services import NoDesktop, Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell

JOURNEY = Journey(GameMode.ENDLESS, 0, 1)
NEAR_THE_EXIT = 0.9  # m; frames are timed from here on


class Bench:
    """The autopilot plays an endless run through the whole frame: rules, drawing and controls."""

    def __init__(self, ctx: moderngl.Context, folder: Path, size: tuple[int, int]) -> None:
        self.ctx, self.size, self.target = ctx, size, ctx.simple_framebuffer(size)
        self.services = Services(ctx, NoDesktop(), Settings(folder), Launch(quality="low"))
        stage = prepare(JOURNEY, BalloonDef(), piloted=True)
        self.game: CaveMode = CaveMode(self.services, BalloonDef(), stage, lambda: self.game)
        self.shell = Shell(self.services, self.game)
        self.step = TICK  # s that the game is told each frame took

    def frames(self, wanted: Callable[[], bool]) -> list[float]:
        """The seconds that each frame takes, for as long as they are wanted."""
        times = []
        while wanted():
            started = time.perf_counter()
            self.shell.frame([], self.step, self.target, self.size)
            self.ctx.finish()
            times.append(time.perf_counter() - started)
        return times

    def count(self, frames: int) -> list[float]:
        left = iter(range(frames, -1, -1))
        return self.frames(lambda: next(left) > 0)

    def skip(self, wanted: Callable[[], bool]) -> None:
        while wanted():
            self.game.update(self.step, self.size)

    def wait(self, seconds: float) -> None:
        for _ in range(round(seconds / self.step)):
            self.game.update(self.step, self.size)


def time_qualities(bench: Bench) -> None:
    """Told that frames are slow, low draws the rock at its roughest."""
    settings = [(quality, TICK) for quality in reversed(Quality)] + [(Quality.LOW, 3 * TICK)]
    times: dict[tuple[Quality, float], list[tuple[float, float]]] = {setting: [] for setting in settings}
    for _ in range(3):
        for setting in settings:
            bench.services.quality, bench.step = setting
            bench.wait(2)
            bench.count(3)
            for _ in range(8):
                started = time.process_time()
                times[setting].append((bench.count(1)[0], time.process_time() - started))
    for (quality, step), pairs in times.items():
        wall, cpu = (1e3 * statistics.median(column) for column in zip(*pairs, strict=True))
        name = quality + ", roughest" * (step > TICK)
        print(f"{name:14} median frame {wall:5.1f} ms, using {cpu:5.1f} ms of CPU")
    bench.step = TICK
    bench.game.play(JOURNEY)
    bench.skip(lambda: bench.game.destination is not None)


def time_loading(bench: Bench) -> tuple[float, float]:
    """Returns the longest frames of generating and of handing over, as multiples of the usual frame."""
    game, stage = bench.game, bench.game.stage
    bench.skip(lambda: math.dist(game.frame.position, to_world(stage.game.level.finish)) > NEAR_THE_EXIT)
    bench.count(3)
    flying = bench.frames(lambda: game.frame.phase != Phase.ESCAPED)
    generating = bench.frames(lambda: game.loading)
    bench.skip(lambda: game.screen == Screen.PLAY)
    bench.count(3)
    game.go_on()
    handing_over = bench.frames(lambda: game.stage is stage or game.iris < 1)
    usual = statistics.median(flying)
    print(
        f"{game.stage.journey.chapter.title:8} {game.stage.journey.chapter.size!s:11}"
        f"usual {1e3 * usual:5.1f} ms; longest: flying {max(flying) / usual:4.2f}×,"
        f" generating {max(generating, default=0) / usual:4.2f}×"
        f" ({len(generating)} frames, {sum(generating):.2f} s),"
        f" handing over {max(handing_over) / usual:4.2f}×"
    )
    return max(generating, default=0) / usual, max(handing_over) / usual


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the cave game's frames.")
    parser.add_argument("--levels", type=int, default=7, choices=range(1, 101), metavar="N")
    parser.add_argument("--size", default="1280x720", choices=("640x360", "960x540", "1280x720", "1920x1080"))
    arguments = parser.parse_args()
    width, height = map(int, arguments.size.split("x"))
    ctx = headless_context()
    print(f"{ctx.info['GL_RENDERER']}, {arguments.size}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(ctx, Path(folder), (width, height))
        time_qualities(bench)
        generating, handing_over = zip(*(time_loading(bench) for _ in range(arguments.levels)), strict=True)
        bench.shell.close()
    for name, ratios in (("generating", generating), ("handing over", handing_over)):
        print(
            f"Longest frame {name}: {max(ratios):.2f}×; in the median level {statistics.median(ratios):.2f}×"
        )


if __name__ == "__main__":
    main()
