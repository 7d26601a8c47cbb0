"""A whole frame of the toy, by the wall clock: python scripts/benchmarks/frames.py [--beside FOLDER]

Mesa's GALLIUM_NOOP takes every GL call and draws nothing, which leaves what the CPU would do beside a
graphics card. Each play has a process of its own, which starts the toy as the window does. Another checkout
plays the same rows through the same calls, turn and turn about with this one.
"""

import argparse
import gc
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from measuring import print_heading, print_machine, print_row

from balloon_app.base.tick import TICK, TICKS_PER_SECOND
from balloon_app.cli.modes import ACTIONS, open_toy
from balloon_app.mesh.geometry import Floats
from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.shell.launch import Launch
from balloon_app.shell.loop import GC_THRESHOLD
from balloon_app.shell.services import NoDesktop, Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell
from balloon_app.shell.sound import make_soundtrack
from balloon_app.ui.inputs import Button, Click, Intent, Move, Typed

ROOT = Path(__file__).resolve().parents[2]
SIZE = (1280, 720)
SOFTWARE_STRIDE = 10  # Software GL draws one frame in this many.
KEY_TICKS = 15  # between two typed characters
OPENING_SECONDS = 6  # on the first screen, in which the rest loads, before the clock starts


class Stretch(NamedTuple):
    """Some seconds of play. A tool is swept from side to side at `height`, a share of the window's."""

    name: str
    seconds: float
    tool: str = ""
    height: float = 0.5
    sweep: float = 0.25  # to each side, as a share of the window's width
    text: str = ""  # typed into Make
    keys: tuple[str, ...] = ()  # pressed one after another, evenly through it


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
    "garland": (
        Stretch("inflating", 3),
        Stretch("at rest", 1),
        Stretch("poked", 2, "poke", sweep=0.04),
        Stretch("fanned", 3, "fan"),
    ),
    "garland-1000": (
        Stretch("inflating", 7),
        Stretch("at rest", 1),
        Stretch("poked", 2, "poke", sweep=0.008),
    ),
    "first": (
        Stretch("face", 1, keys=("toggle_face",)),
        Stretch("materials", 3, keys=("stuff",) * 3),
        Stretch("pop and replay", 2, keys=("pop", "replay")),
    ),
    "twist": (Stretch("a dog, shown", 14),),
}
GARLANDS = {"garland": 150, "garland-1000": 1000}  # balloons
# Where the play is not named for one.
SCENES = {"words": "balloon", "first": "balloon", **dict.fromkeys(GARLANDS, "balloon")}
POKES = "pokes"  # the poked garland and the poked balloon, played in turn
CALLS = "calls"  # a play of one second of a scene that counts Python's calls


class Player:
    """The toy, started as the window starts it."""

    def __init__(self, folder: Path, quality: str, scene: str) -> None:
        gc.set_threshold(GC_THRESHOLD)
        self._ctx = headless_context()
        self._target = self._ctx.simple_framebuffer(SIZE)
        launch = Launch(quality=quality, output=folder, mute=True)
        services = Services(self._ctx, NoDesktop(), Settings(folder, actions=ACTIONS), launch)
        self.shell = Shell(services, open_toy(services))
        while not hasattr(self.shell.mode, "toy"):
            self.wait(0.05)
        self.mode = cast(Any, self.shell.mode)
        self.wait(OPENING_SECONDS)
        services.jobs.run(lambda: None).result()
        before = self.mode.toy
        self.mode.start_scene(scene)
        while self.mode.toy is before:
            self.wait(TICK)
        self.shell.frame((), TICK, self._target, SIZE)
        services.speakers.live = self._sound = make_soundtrack(services.settings, live=False)
        # A live soundtrack decodes its music on a thread, but this one would wait.
        self._sound.set_scene(scene)

    def wait(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            self.shell.frame((), TICK, self._target, SIZE)
            time.sleep(TICK)

    def frame(self, drawn: bool = True) -> Floats:
        """The ms of simulation and sound, of the scene and of the controls."""
        times = [time.perf_counter()]
        self.mode.update(TICK, SIZE)
        self._sound.render(1)
        times.append(time.perf_counter())
        if drawn:
            self.mode.draw(self._target, SIZE)
            self._ctx.finish()
        times.append(time.perf_counter())
        if drawn:
            self.shell.draw_controls(TICK, self._target, SIZE)
            self._ctx.finish()
        return 1000 * np.diff([*times, time.perf_counter()])

    def play(self, stretch: Stretch, stride: int) -> Iterator[Floats]:
        mode, ticks = self.mode, round(stretch.seconds / TICK)
        if stretch.text:
            mode.handle(Intent("words"))
            self.wait(1)
        height = stretch.height
        if mode.toy.room.view and getattr(mode.frame.scenery, "hall", None):  # Aim at the garland's middle.
            centers = mode.frame.balloons.centers
            height = mode.camera.project(centers[abs(centers[:, 0]) < 0.3].mean(axis=0), SIZE[0] / SIZE[1])[1]
        assert stretch.name != "at rest" or mode.toy.room.balloons.state.asleep.all(), "it has not settled"
        for tick in range(ticks):
            at = (SIZE[0] * (0.5 + stretch.sweep * np.sin(2 * tick * TICK)), SIZE[1] * height)
            mode.handle(Move(at))
            if stretch.tool and not tick:
                mode.handle(Intent(stretch.tool))
                mode.handle(Click(at, Button.LEFT, True))
            if key := "" if tick % KEY_TICKS else stretch.text[tick // KEY_TICKS :][:1]:
                mode.handle(Typed(key))
            started = time.perf_counter()
            if stretch.keys and tick % (ticks // len(stretch.keys)) == 0:
                mode.handle(Intent(stretch.keys[tick * len(stretch.keys) // ticks]))
            handling = 1000 * (time.perf_counter() - started)
            spent = self.frame(drawn=tick % stride == 0) + (handling, 0, 0)
            if stretch.text:  # Letters are cut in another process, as fast as people type.
                time.sleep(max(TICK - spent.sum() / 1000, 0))
            if tick % stride == 0:
                yield spent
        assert stretch.tool != "poke" or mode.toy.pressed or height == stretch.height, "the poke missed"
        mode.handle(Click(at, Button.LEFT, False))
        assert not stretch.text or len(mode.frame.balloons) == len(stretch.text.replace(" ", ""))


def hang_garland(toy: Any, count: int) -> None:
    """As the toy builds one, along a line that is lengthened until it has about this many."""
    from balloon_app.toy.features.garlands.design import Piece
    from balloon_app.toy.features.garlands.rules.builder import Builder
    from balloon_app.toy.features.garlands.rules.plans import plan_of
    from balloon_app.toy.features.garlands.starters import starter

    width = count / 50
    while len(plan_of(piece := starter("garland", Piece(), width, 7.0 * (count > 500))).members) < count:
        width *= 1.01
    builder = Builder.of(toy.room)
    builder.change(replace(builder.design, person=False))
    builder.put(piece)


def play_here(name: str, quality: str, drawing: bool) -> Any:
    """For each stretch, the ms of each part of each frame that is drawn."""
    counted, _, name = name.rpartition(" ")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BALLOON_CONFIG_DIR"] = folder
        player = Player(Path(folder), quality, SCENES.get(name, name))
        if name in GARLANDS:
            hang_garland(player.mode.toy, GARLANDS[name])
        if showpiece := player.mode.toy.scene.showpiece:
            player.mode.perform(showpiece)
        if counted:
            result: Any = count_calls(player)
        else:
            result = [np.array([*player.play(one, SOFTWARE_STRIDE if drawing else 1)]) for one in PLAYS[name]]
        player.shell.close()
    return result


def count_calls(player: Player) -> int:
    """Of Python's functions and of C's, in the second second."""
    events: list[str] = []
    for tick in range(2 * TICKS_PER_SECOND):
        sys.setprofile((lambda frame, event, _: events.append(event)) if tick >= TICKS_PER_SECOND else None)
        player.frame()
    sys.setprofile(None)
    return events.count("call") + events.count("c_call")


def played(checkout: Path, name: str, quality: str, drawing: bool = False) -> Any:
    environment = os.environ | {"PYTHONPATH": str(checkout), "GALLIUM_NOOP": str(not drawing).lower()}
    command = [sys.executable, __file__, "--quality", quality, "--play", name, *["--software"] * drawing]
    return pickle.loads(subprocess.check_output(command, env=environment))


def report(name: str, checkouts: list[Path], options: argparse.Namespace) -> None:
    """A run's frames all do the same work as the last run's, so each counts at its best."""
    able = checkouts if name not in GARLANDS else checkouts[:1]  # Another checkout may have none.
    runs = [[played(checkout, name, options.quality) for checkout in able] for _ in range(options.runs)]
    drawn = [played(checkout, name, options.quality, drawing=True) for checkout in able if options.software]
    for index, stretch in enumerate(PLAYS[name]):
        ours, *theirs = (np.array([run[at][index] for run in runs]) for at in range(len(able)))
        mean, slowest = ours.sum(axis=2).mean(), ours.sum(axis=2).min(axis=0).max()
        cells = [f"{figure:.1f}" for figure in (*ours.mean(axis=(0, 1)), mean, slowest, slowest / mean)]
        if checkouts[1:]:
            other = theirs[0].sum(axis=2) if theirs else None
            cells += (
                ["", "", ""]
                if other is None
                else [
                    f"{figure:.1f}" for figure in (other.mean(), other.min(axis=0).max(), other.mean() / mean)
                ]
            )
        if drawn:
            cells.append(" and ".join(f"{np.median(one[index][:, 1:].sum(axis=1)):.0f}" for one in drawn))
        print_row(f"{name}, {stretch.name}", *cells)


def compare_pokes(options: argparse.Namespace) -> None:
    """In turn, so that both meet the same machine. Each frame counts at its best."""
    poked = {name: [one.name for one in PLAYS[name]].index("poked") for name in ("balloon", "garland")}
    runs = [
        [played(ROOT, name, options.quality)[index].sum(axis=1) for name, index in poked.items()]
        for _ in range(options.runs)
    ]
    one, garland = np.min(runs, axis=0).mean(axis=1)
    print(
        f"\nPoked: a garland {garland:.1f} ms, one balloon {one:.1f}: {garland / one:.2f} times (target: 2)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", choices=[*PLAYS, POKES, CALLS], nargs="+", help="some of the plays")
    parser.add_argument("--quality", choices=list(Quality), default="low")
    parser.add_argument("--beside", type=Path, metavar="FOLDER", help="another checkout, to run in turn")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--software", action="store_true", help="also draw, with software GL on the same cores"
    )
    parser.add_argument("--play", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.play:
        sys.stdout.buffer.write(pickle.dumps(play_here(options.play, options.quality, options.software)))
        return
    checkouts, names = (
        [ROOT, *([options.beside.resolve()] if options.beside else [])],
        options.only or [*PLAYS, POKES, CALLS],
    )
    print_machine()
    print(f"{SIZE[0]}x{SIZE[1]}, {options.quality} quality; ms. At 60 frames a second, a frame has 16.7.")
    columns = ["Play", "Simulation and sound", "Scene", "Controls", "Frame", "Slowest", "Over the mean"]
    columns += ["Beside: frame", "Beside: slowest", "Times as fast"] * bool(options.beside)
    print_heading(*columns, *["Drawn by software GL"] * options.software)
    for name in names:
        if name in PLAYS:
            report(name, checkouts, options)
    if POKES in names:
        compare_pokes(options)
    for checkout in checkouts if CALLS in names else ():
        one, party = (played(checkout, f"{CALLS} {scene}", options.quality) for scene in ("balloon", "party"))
        print(f"\n{checkout.name}: calls a second: one balloon {one}, party {party}, {party / one:.2f} times")


if __name__ == "__main__":
    main()
