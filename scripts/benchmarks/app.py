"""What the application costs: frames while recording, and a long run of random input.

python scripts/benchmarks/app.py record
python scripts/benchmarks/app.py soak [--minutes 30]
"""

import argparse
import ctypes
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import moderngl

from balloon_app.render.context import headless_context
from balloon_app.shell.launch import Launch
from balloon_app.shell.services import NoDesktop, Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell
from balloon_app.shell.sound import make_soundtrack
from balloon_app.toy.keys import ACTIONS
from balloon_app.toy.mode import ToyMode
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scenes import SCENES
from balloon_app.ui.inputs import Button, Click, Input, Intent, Move, Wheel


@contextmanager
def application(size: tuple[int, int]) -> Iterator[tuple[Shell, ToyMode, moderngl.Framebuffer]]:
    """All but the window, with a mixer that renders in place of a sound device."""
    ctx = headless_context()
    with tempfile.TemporaryDirectory() as folder:
        services = Services(
            ctx, NoDesktop(), Settings(Path(folder)), Launch(output=Path(folder), quality="low")
        )
        services.speakers.live = make_soundtrack(services.settings, live=False)
        mode = ToyMode(services, Toy("demo"))
        shell = Shell(services, mode)
        yield shell, mode, ctx.simple_framebuffer(size)
        shell.close()


def record(size: tuple[int, int] = (1280, 720), seconds: float = 5.0) -> None:
    with application(size) as (shell, _, target):

        def frame_times(*events: Input) -> str:
            times = [1 / 60]
            while sum(times) < seconds:
                started = time.perf_counter()
                with redirect_stdout(None):
                    shell.frame(events, times[-1], target, size)
                shell.services.ctx.finish()
                events = ()
                times.append(time.perf_counter() - started)
            return f"median {1000 * statistics.median(times):.0f} ms, longest {1000 * max(times):.0f} ms"

        frame_times()
        print("not recording:", frame_times(Intent("reset")))
        for name in ("gif", "webp", "mp4"):
            shell.services.settings["files.clip_format"] = name
            print(f"{name:>4} recording:", frame_times(Intent("reset"), Intent("record")))
            print(f"{name:>4} saving:", frame_times(Intent("reset"), Intent("record")))
            shell.services.jobs.collect(patiently=True)


def megabytes() -> tuple[float, float]:
    """Resident now, and at its peak."""
    fields = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    now, peak = (int(fields[name].split()[0]) * 1024 / 1e6 for name in ("VmRSS", "VmHWM"))
    return now, peak


def gl_objects() -> int:
    """Asks the driver, so that an object which Python has lost still counts."""
    gl = ctypes.CDLL("libGL.so.1")
    kinds = ("Buffer", "Texture", "Framebuffer", "Renderbuffer", "VertexArray", "Program")
    return sum(getattr(gl, f"glIs{kind}")(name) & 1 for kind in kinds for name in range(1, 20_000))


def random_input(dice: random.Random, size: tuple[int, int]) -> list[Input]:
    # Left out: what stops time, and what only fills the disk.
    actions = sorted(
        ACTIONS.keys() - {"pause", "slow", "step", "quit", "record", "screenshot", "export", "save"}
    )
    at = (dice.gauss(0.5, 0.12) * size[0], dice.gauss(0.5, 0.15) * size[1])
    events: list[tuple[float, Input]] = [
        (0.6, Move(at)),
        (0.2, Click(at, dice.choice((Button.LEFT, Button.RIGHT)), dice.random() < 0.5)),
        (0.05, Wheel(dice.uniform(-3, 3), ctrl=dice.random() < 0.3)),
        (0.4, Intent(dice.choice(actions), dice.random() < 0.8, dice.random() < 0.4)),
        (0.04, Intent("add_balloon")),
        (0.03, Intent("pop")),
    ]
    return [event for chance, event in events if dice.random() < chance]


def soak(minutes: int, size: tuple[int, int] = (640, 360), rate: int = 5) -> None:
    """In game time. Samples are taken back at the opening scene, to compare like with like."""
    with tempfile.TemporaryDirectory() as folder:  # Any compiling is done in another process.
        for name in ("a.png", "a.wav"):
            warm = ["-m", "balloon_app", "render", "-o", str(Path(folder, name)), "--seconds", "0.1"]
            subprocess.run([sys.executable, *warm], check=True, capture_output=True)
    dice = random.Random(1)
    print("minute  resident MB  peak MB  GL objects in play  at the opening scene  balloons made")
    with application(size) as (shell, mode, target):
        services, made = shell.services, 0

        def frame(events: list[Input]) -> None:
            with redirect_stdout(None):
                shell.frame(events, 1 / rate, target, size)
            mode.clock.paused = mode.clock.slow = False
            assert services.speakers.live
            services.speakers.live.render(60 // rate)

        def start(scene: str) -> None:
            mode.start_scene(scene)
            services.jobs.collect(patiently=True)

        for minute in range(1, minutes + 1):
            start(list(SCENES)[minute % len(SCENES)])
            keys = set()
            for _ in range(60 * rate):
                frame([event for _ in range(15 // rate) for event in random_input(dice, size)])
                keys |= {balloon.key for balloon in mode.frame.balloons}
            made += len(keys)
            in_play = gl_objects()
            start("balloon")
            services.popup, mode.lab_open, services.settings["window.hints"] = "", False, False
            services.toasts.showing.clear()
            for _ in range(3 * rate):
                frame([Click((-1, -1), button, False) for button in Button] + [Move((-1, -1))])
            now, peak = megabytes()
            print(
                f"{minute:6}  {now:11.0f}  {peak:7.0f}  {in_play:18}  {gl_objects():20}  {made:13}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("record", "soak"))
    parser.add_argument("--minutes", type=int, default=30, help="of the soak, in game time")
    args = parser.parse_args()
    if args.what == "soak":
        if sys.platform != "linux":
            parser.error("the soak reads memory and GL objects in ways that need Linux")
        soak(args.minutes)
    else:
        record()


if __name__ == "__main__":
    main()
