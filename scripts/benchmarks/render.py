"""Time a frame's parts for each look and quality: python scripts/benchmarks/render.py [--scene party]"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import moderngl

from balloon_app.base.tick import TICK
from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.scene.looks import LOOKS, Look
from balloon_app.shell.launch import Launch
from balloon_app.shell.services import NoDesktop, Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell
from balloon_app.toy.mode import ToyMode
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scenes import SCENES

PARTS = ("simulation", "upload", "draw", "panel")
SETTLING_TICKS = 180
WARM_FRAMES = 3  # not counted: they bake the room and compile shaders
TURN = 0.01  # rad a frame, with --orbit


def time_frame(shell: Shell, mode: ToyMode, target: moderngl.Framebuffer) -> list[float]:
    """Seconds for each of PARTS, then of CPU on all threads. GL is made to finish after each part."""
    ctx, size = shell.services.ctx, target.size
    started, cpu_started = time.perf_counter(), time.process_time()
    mode.update(TICK, size)
    simulated = time.perf_counter()
    mode.draw(target, size)
    ctx.finish()
    drawn = time.perf_counter()
    shell.draw_controls(TICK, target, size)
    ctx.finish()
    upload = mode.renderer.timings.upload
    panel, cpu = time.perf_counter() - drawn, time.process_time() - cpu_started
    return [simulated - started, upload, drawn - simulated - upload, panel, cpu]


def measure(
    target: moderngl.Framebuffer, look: Look, quality: Quality, options: argparse.Namespace
) -> list[float]:
    """The median milliseconds of each of `time_frame`'s figures, with the lab panel open."""
    with tempfile.TemporaryDirectory() as folder:
        launch = Launch(quality=quality, output=Path(folder))
        services = Services(target.ctx, NoDesktop(), Settings(Path(folder)), launch)
        mode = ToyMode(services, Toy(options.scene, look, options.subdivisions))
        mode.lab_open = True
        shell = Shell(services, mode)
        for _ in range(SETTLING_TICKS):
            mode.update(TICK, target.size)
        frames = []
        for _ in range(WARM_FRAMES + options.frames):
            mode.camera.orbit(TURN * options.orbit, 0)
            frames.append(time_frame(shell, mode, target))
        shell.close()
    return [1000 * statistics.median(part) for part in zip(*frames[WARM_FRAMES:], strict=True)]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be 1 or more, not {text}")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scene", choices=SCENES, default="balloon")
    parser.add_argument("--look", choices=list(LOOKS), help="default: all")
    parser.add_argument("--quality", choices=[quality.value for quality in Quality], help="default: all")
    parser.add_argument("--subdivisions", type=int, choices=range(3, 7), default=4)
    parser.add_argument("--size", type=positive, nargs=2, default=(1280, 720), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--frames", type=positive, default=30)
    parser.add_argument("--orbit", action="store_true", help="keep the camera moving")
    options = parser.parse_args()

    ctx = headless_context()
    target = ctx.simple_framebuffer(tuple(options.size))
    print(f"{ctx.info['GL_RENDERER']}, {target.width}x{target.height}, {options.scene}; median ms\n")
    print("| Quality | Look | " + " | ".join(part.capitalize() for part in PARTS) + " | Total | CPU |")
    print("|---|---|" + "---:|" * (len(PARTS) + 2))
    for quality in [Quality(options.quality)] if options.quality else Quality:
        for look in [LOOKS[options.look]] if options.look else LOOKS.values():
            *parts, cpu = measure(target, look, quality, options)
            cells = " | ".join(f"{figure:.1f}" for figure in (*parts, sum(parts), cpu))
            print(f"| {quality} | {look} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
