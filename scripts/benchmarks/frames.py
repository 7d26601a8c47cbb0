"""A whole frame of the toy, by the wall clock: python scripts/benchmarks/frames.py [--only drop]

Each row is played twice. The first time, Mesa's GALLIUM_NOOP takes every GL call and draws nothing, which
leaves what the CPU would do beside a graphics card. The second time, software GL draws on the same cores.
"""

import argparse
import gc
import multiprocessing
import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from measuring import print_heading, print_machine, print_row

from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats
from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.shell.launch import Launch
from balloon_app.shell.loop import GC_THRESHOLD
from balloon_app.shell.services import NoDesktop, Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell
from balloon_app.shell.sound import make_soundtrack
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.keys import ACTIONS
from balloon_app.toy.mode import ToyMode
from balloon_app.toy.rules.toy import Toy, warm_up
from balloon_app.ui.inputs import Button, Click, Intent, Move, Typed

SIZE = (1280, 720)
SOFTWARE_STRIDE = 10  # Software GL draws one frame in this many.
KEY_TICKS = 15  # between two typed characters
OPENING_SECONDS = 5  # that Make is given to load, before the clock starts


class Stretch(NamedTuple):
    """Some seconds of play. A tool is swept from side to side at `height`, a share of the window's."""

    name: str
    seconds: float
    tool: str = ""
    height: float = 0.5
    sweep: float = 0.25  # to each side, as a share of the window's width
    text: str = ""  # typed into Make


PLAYS = {
    "balloon": (Stretch("hovering", 2), Stretch("poked", 2, "poke", sweep=0.04)),
    "party": (Stretch("drifting", 4), Stretch("fanned", 3, "fan")),
    "playroom": (Stretch("left alone", 4), Stretch("fanned", 3, "fan")),
    "words": (Stretch("typed", 4, text="HAPPY BIRTHDAY"), Stretch("poked", 2, "poke")),
    "drop": (
        Stretch("in the net", 1.5),
        Stretch("falling", 4.5),
        Stretch("settling", 6),
        Stretch("wading", 3, "poke", 0.76),
        Stretch("fanned", 3, "fan", 0.76),
        Stretch("popped", 3, "pin", 0.76),
    ),
}


def play(
    scene: str, quality: str, stride: int, clock: Callable[[], float] = time.perf_counter
) -> list[Floats]:
    """For each stretch and each frame that is drawn, the ms of simulation, the scene and the controls."""
    gc.set_threshold(GC_THRESHOLD)
    warm_up(lambda _: None)
    ctx = headless_context()
    target = ctx.simple_framebuffer(SIZE)
    with tempfile.TemporaryDirectory() as folder:
        launch = Launch(quality=quality, output=Path(folder))
        services = Services(ctx, NoDesktop(), Settings(Path(folder), actions=ACTIONS), launch)
        services.speakers.live = sound = make_soundtrack(services.settings, live=False)
        mode = ToyMode(services, Toy("balloon" if scene == "words" else scene))
        shell = Shell(services, mode)
        shell.frame((), TICK, target, SIZE)  # It bakes the room and compiles the shaders.

        def frame(drawn: bool) -> Floats:
            times = [clock()]
            mode.update(TICK, SIZE)
            sound.render(1)
            times.append(clock())
            for draw in (lambda: mode.draw(target, SIZE), lambda: shell.draw_controls(TICK, target, SIZE)):
                if drawn:
                    draw()
                    ctx.finish()
                times.append(clock())
            return 1000 * np.diff(times)

        results = []
        for stretch in PLAYS[scene]:
            rows = []
            if stretch.text:
                mode.handle(Intent("words"))
                frame(drawn=True)
                time.sleep(OPENING_SECONDS)
            for tick in range(round(stretch.seconds / TICK)):
                at = (SIZE[0] * (0.5 + stretch.sweep * np.sin(2 * tick * TICK)), SIZE[1] * stretch.height)
                mode.handle(Move(at))
                if stretch.tool and not tick:
                    mode.handle(Intent(stretch.tool))
                    mode.handle(Click(at, Button.LEFT, True))
                if key := "" if tick % KEY_TICKS else stretch.text[tick // KEY_TICKS :][:1]:
                    mode.handle(Typed(key))
                rows.append(frame(drawn=tick % stride == 0))
            mode.handle(Click(at, Button.LEFT, False))
            assert not stretch.text or len(mode.toy.room.parts[Banner].letters) == len(stretch.text)
            results.append(np.array(rows[::stride]))
        shell.close()
    return results


def played_apart(scene: str, quality: str, drawing: bool) -> list[Floats]:
    """Mesa reads its setting once, so each play has a process of its own."""
    os.environ["GALLIUM_NOOP"] = "false" if drawing else "true"
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(play, scene, quality, SOFTWARE_STRIDE if drawing else 1).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", choices=PLAYS, help="one scene")
    parser.add_argument("--quality", choices=list(Quality), default="low")
    options = parser.parse_args()
    only, quality = options.only, options.quality
    print_machine()
    print(f"{SIZE[0]}x{SIZE[1]}, {quality} quality; mean ms. At 60 frames a second, a frame has 16.7.")
    parts = ("Simulation and sound", "Scene", "Controls")
    print_heading("Play", *parts, "Frame", "Slowest twentieth", "Slowest", "Software GL adds")
    for scene in [only] if only else PLAYS:
        plays = played_apart(scene, quality, drawing=False), played_apart(scene, quality, drawing=True)
        for stretch, bare, drawn in zip(PLAYS[scene], *plays, strict=True):
            frames, added = bare.sum(axis=1), np.median(drawn[:, 1:].sum(axis=1)) - bare[:, 1:].mean(0).sum()
            figures = (*bare.mean(axis=0), frames.mean(), np.percentile(frames, 95), frames.max(), added)
            print_row(f"{scene}, {stretch.name}", *(f"{figure:.1f}" for figure in figures))


if __name__ == "__main__":
    main()
