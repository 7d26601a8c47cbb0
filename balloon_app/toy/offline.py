"""A scene as a picture, a clip or a soundtrack, with no display."""

import os
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from tqdm import tqdm

from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write
from balloon_app.base.tick import TICKS_PER_SECOND
from balloon_app.render.camera import Camera
from balloon_app.shell.capture import clips
from balloon_app.shell.launch import Launch, Report
from balloon_app.shell.models import tell_terminal
from balloon_app.shell.outputs import require_writable
from balloon_app.shell.settings import Settings
from balloon_app.toy.actions import ACTIONS
from balloon_app.toy.files import make_toy
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.scenes import SCENES

SIZES = {".png": (1280, 720), ".gif": (640, 360), ".webp": (640, 360), ".mp4": (1280, 720), ".wav": (1, 1)}
GIF_PIXELS = 10**9  # in all frames together: Pillow holds them in memory


class _Performance:
    """A toy that plays by itself, and the sound that it makes."""

    def __init__(self, launch: Launch, default_scene: str, with_sound: bool) -> None:
        from balloon_app.shell.sound import make_soundtrack
        from balloon_app.toy.rules.toy import warm_up

        with _progress("Compiling (first run only)", delay=2) as report:
            report(0)
            warm_up(report)
        problems: list[str] = []
        with _progress("Inflating", delay=0.5) as report:
            self.toy = make_toy(launch, default_scene, report, problems.append)
        self.camera = Camera()
        self.sound = None
        if with_sound:
            settings = Settings(actions=ACTIONS)
            self.sound = make_soundtrack(settings, live=False)
            self.sound.set_scene(self.toy.status().scene)
            problems += [*settings.problems, *self.sound.problems]
        for problem in problems:
            tell_terminal(problem)

    def tick(self) -> np.ndarray | None:
        """Play one tick, and return its sound."""
        from balloon_app.shell.sound import listener_at

        events = self.toy.tick(Command())
        if not self.sound:
            return None
        self.camera.follow(self.toy.frame())
        self.sound.hear(events, listener_at(self.camera))
        return self.sound.render()


@contextmanager
def _progress(label: str, delay: float = 0) -> Iterator[Report]:
    """A bar that appears `delay` seconds after the first report."""
    bars: list[tqdm] = []

    def report(done: float) -> None:
        if not bars:
            interval = 0.1 if sys.stderr.isatty() else 2
            layout = "{l_bar}{bar}| {elapsed}<{remaining}"
            bars.append(tqdm(total=1000, desc=label, delay=delay, mininterval=interval, bar_format=layout))
        bars[0].update(max(round(1000 * done) - bars[0].n, 0))

    try:
        yield report
    finally:
        for bar in bars:
            bar.close()


def _counted(label: str, ticks: int) -> Generator[int, None, None]:
    with _progress(label) as report:
        for tick in range(ticks):
            report(tick / ticks)
            yield tick
        report(1)


def _photographer(launch: Launch, size: tuple[int, int]) -> Callable[[_Performance], Image.Image]:
    from balloon_app.render.context import headless_context
    from balloon_app.render.quality import Quality
    from balloon_app.toy.draw.renderer import Renderer

    renderer = Renderer(headless_context(), Quality(launch.quality or "medium"))

    def photograph(take: _Performance) -> Image.Image:
        frame = take.toy.frame()
        take.camera.follow(frame)
        return renderer.capture(frame, take.camera, size)

    return photograph


def render(launch: Launch, path: Path, seconds: float | None, force: bool) -> None:
    suffix = path.suffix.lower()
    if suffix not in SIZES:
        raise UserError(f"cannot write {path}: the name must end in {', '.join(SIZES)}")
    if os.path.isdir(path):
        raise UserError(f"cannot write {path}: it is a folder")
    if os.path.lexists(path) and not force:
        raise UserError(f"{path} already exists; choose another name, or add --force to replace it")
    require_writable(path.parent)
    clips.require_encoder(suffix)

    size = launch.size or SIZES[suffix]
    still = suffix == ".png"
    scene = launch.scene or ("balloon" if still or launch.saved else "demo")
    if seconds is None:
        seconds = 0.0 if still else SCENES[scene].seconds
    ticks = max(round(seconds * TICKS_PER_SECOND), 0 if still else 1)
    if suffix == ".gif" and size[0] * size[1] * seconds * clips.FRAME_RATES[suffix] > GIF_PIXELS:
        raise UserError("that GIF would be too large; lower --size or --seconds, or write .webp or .mp4")

    # Closed here, so that the bar ends its line before any error is told.
    with closing(_counted(f"Rendering {path.name}", ticks)) as counted:
        if suffix == ".wav":
            from balloon_app.audio.soundtrack import write_wav

            take = _Performance(launch, scene, with_sound=True)
            write_wav(path, (block for _ in counted if (block := take.tick()) is not None))
            return
        photograph = _photographer(launch, size)
        take = _Performance(launch, scene, with_sound=suffix == ".mp4" and not launch.mute)
        with atomic_write(path) as scratch:
            if still:
                for _ in counted:
                    take.tick()
                photograph(take).save(scratch)
            else:
                _film(scratch, take, photograph, counted)


def _film(
    path: Path, take: _Performance, photograph: Callable[[_Performance], Image.Image], ticks: Iterator[int]
) -> None:
    from balloon_app.shell.sound import joined

    blocks = []

    def shots() -> Iterator[clips.Shot]:
        for tick in ticks:
            if tick % (TICKS_PER_SECOND // clips.FRAME_RATES[path.suffix.lower()]) == 0:
                yield tick / TICKS_PER_SECOND, photograph(take)
            if (block := take.tick()) is not None:
                blocks.append(block)

    with _progress("Encoding") as report:
        clips.write_clip(path, shots(), lambda: joined(blocks), report)
