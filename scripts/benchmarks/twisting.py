"""What a finished balloon dog costs beside the default ball, and what making it costs.

With `--random FIRST LAST` it plays at random instead, and counts the runs in which a skin crosses itself.
"""

import argparse
import importlib
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from letters import ball
from measuring import Stepping, pin_to_one_core, print_heading, print_machine, print_row, tick_times

from balloon_app import World
from balloon_app.base.codec import Table
from balloon_app.base.tick import TICK
from balloon_app.toy.features.twisting.actions import ChooseGuide, ShowMe
from balloon_app.toy.features.twisting.guide import Guide, guides
from balloon_app.toy.features.twisting.rules.twisting import TwistRules
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data

TICKS = 25  # fewer than it takes to fall asleep
SETTLING_TICKS, LONGEST_SHOW = 130, 3600
DEEDS = 14  # in a random run
THROW = (1.0, 2.5, 0.0)  # m/s


def made(guide: Guide) -> tuple[Table, list[float]]:
    """By Show me: as it is saved, and the ms of each tick of its making."""
    toy, milliseconds = Toy("twist"), []
    toy.tick(Command(actions=(ChooseGuide(guide), ShowMe())))
    assert isinstance(toy.rules, TwistRules)
    while not toy.rules.finished:
        if toy.ticks > LONGEST_SHOW:
            raise SystemExit(f"the {guide.title} was not finished: {toy.status().caption}")
        started = time.perf_counter()
        toy.tick(Command())
        milliseconds.append(1e3 * (time.perf_counter() - started))
    for _ in range(SETTLING_TICKS):
        toy.tick(Command())
    return to_data(toy), milliseconds


def awake(dog: Table, velocity: tuple[float, float, float]) -> Toy:
    toy = from_data(dog)
    toy.tick(Command())
    for bubble in toy.room.balloons:
        bubble.physics.apply_impulse(np.multiply(velocity, bubble.physics.inertia))
    return toy


def solver_of(make: Callable[[], Toy]) -> World:
    return make().room.world


def whole(make: Callable[[], Toy]) -> Stepping:
    return SimpleNamespace(step=partial(make().tick, Command()))


def count_crossings(seeds: range) -> None:
    """By the tests' player and their independent check, after each twist, lock, throw or other deed."""
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))
    twister = importlib.import_module("support.twister").Twister
    (pumping := twister()).pump()
    pumped, crossed = to_data(pumping.toy), 0
    print_heading("Seed", "Edges through a face, after each deed")
    for seed in seeds:
        player, random = twister(from_data(pumped)), np.random.default_rng(seed)
        counts = [(player.play_at_random(random), player.crossings()) for _ in range(DEEDS)]
        if any(count for _, count in counts):
            crossed += 1
            print_row(seed, ", ".join(f"{deed} {count}" for deed, count in counts))
    print(f"\n{crossed} of {len(seeds)} runs cross themselves")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--random", nargs=2, type=int, metavar=("FIRST", "LAST"), help="the seeds")
    if seeds := parser.parse_args().random:
        return count_crossings(range(seeds[0], seeds[1] + 1))
    pin_to_one_core()
    print_machine()
    dog, _ = made(guides()["dog"])  # Its kernels are now loaded.
    print_heading("Show me", "Takes", "Median ms a tick", "Slowest tick")
    for guide in guides().values():
        _, ticks = made(guide)
        print_row(
            guide.title, f"{len(ticks) * TICK:.0f} s", f"{np.median(ticks):.1f}", f"{max(ticks):.0f} ms"
        )
    print_heading("A finished dog, awake", "ms a tick", "Ticks of the default ball")
    for state, velocity in (("standing", (0.0, 0.0, 0.0)), ("thrown", THROW)):
        make = partial(awake, dog, velocity)
        pairs: dict[str, list[Callable[[], Stepping]]] = {
            "The solver": [ball, partial(solver_of, make)],
            "The toy, with its rules": [partial(whole, Toy), partial(whole, make)],
        }
        for name, makers in pairs.items():
            usual, milliseconds = tick_times(makers, TICKS)
            print_row(f"{name}: {state}", f"{milliseconds:.2f}", f"{milliseconds / usual:.1f}")


if __name__ == "__main__":
    main()
