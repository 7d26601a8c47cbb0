"""What a finished balloon dog costs beside the default ball, and what making it costs."""

import time
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace

import numpy as np
from letters import ball
from measuring import Stepping, pin_to_one_core, print_heading, print_machine, print_row, tick_times

from balloon_app import World
from balloon_app.base.tick import TICK
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.saving import Data, from_data, to_data
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.rules.twisting.actions import ShowMe
from balloon_app.toy.rules.twisting.rules import TwistRules

TICKS = 25  # fewer than it takes to fall asleep
SETTLING_TICKS = 60
THROW = (1.0, 2.5, 0.0)  # m/s


def made_dog() -> tuple[Data, list[float]]:
    """As it is saved, and the ms of each tick of its making."""
    toy, milliseconds = Toy("twist"), []
    toy.tick(Command(actions=(ShowMe(),)))
    assert isinstance(toy.rules, TwistRules)
    while toy.rules.bench.holding:
        started = time.perf_counter()
        toy.tick(Command())
        milliseconds.append(1e3 * (time.perf_counter() - started))
    for _ in range(SETTLING_TICKS):
        toy.tick(Command())
    return to_data(toy), milliseconds


def awake(dog: Data, velocity: tuple[float, float, float]) -> Toy:
    toy = from_data(dog)
    toy.tick(Command())
    for bubble in toy.playroom.balloons:
        bubble.body.apply_impulse(np.multiply(velocity, bubble.body.inertia))
    return toy


def solver_of(make: Callable[[], Toy]) -> World:
    return make().playroom.world


def whole(make: Callable[[], Toy]) -> Stepping:
    return SimpleNamespace(step=partial(make().tick, Command()))


def main() -> None:
    pin_to_one_core()
    print_machine()
    made_dog()  # Its kernels are loaded.
    dog, making = made_dog()
    print_heading("Show me, the dog", "Median ms a tick", "Slowest tick, a twist")
    print_row(f"{len(making) * TICK:.0f} s", f"{np.median(making):.1f}", f"{max(making):.0f} ms")
    print_heading("A finished dog, awake", "ms a tick", "Ticks of the default ball")
    for state, velocity in (("standing", (0.0, 0.0, 0.0)), ("thrown", THROW)):
        make = partial(awake, dog, velocity)
        for name, makers in (
            ("The solver", [ball, partial(solver_of, make)]),
            ("The toy, with its rules", [partial(whole, Toy), partial(whole, make)]),
        ):
            usual, milliseconds = tick_times(makers, TICKS)
            print_row(f"{name}: {state}", f"{milliseconds:.2f}", f"{milliseconds / usual:.1f}")


if __name__ == "__main__":
    main()
