"""How soon a foil letter is ready, and what a banner of them costs beside the default ball."""

import string
import time
from collections.abc import Callable

import numpy as np
from measuring import Stepping, pin_to_one_core, print_heading, print_machine, print_row, tick_times

from balloon_app import Foil, Skin, World
from balloon_app.making.letters import letter
from balloon_app.shell.launch import Launch
from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.composing import compose
from balloon_app.toy.features.cards.rules.card_play import CardPlay
from balloon_app.toy.rules.history import take_snapshot
from balloon_app.toy.rules.toy import Toy

TEXT = "HAPPY BIRTHDAY"
HEIGHT = 0.35  # m
TICKS = 40
PUMPING_TICKS = 120
DRIFT = (0, 0, 0.3)  # m/s, which keeps a balloon from falling asleep


def ball() -> World:
    world = World(gravity=(0, 0, 0), floor=None, threads=1)
    world.add(Skin.icosphere(4), velocity=DRIFT)
    return world


def banner() -> World:
    """In one line and one plane, as close as they are set."""
    world, pen = World(gravity=(0, 0, 0), floor=None, threads=1), 0.0
    for character in TEXT:
        mesh, advance = letter(character, HEIGHT)
        if mesh and mesh.filled is not None:
            balloon = world.add(Skin(*mesh), Foil(webbed=True))
            balloon.set_state(mesh.filled + (pen, 0, 0), np.broadcast_to(DRIFT, mesh.vertices.shape))
        pen += advance
    world.step(PUMPING_TICKS)
    assert all(np.linalg.norm(balloon.velocity) > 0.01 for balloon in world.balloons)
    return world


class Swaying:
    """The toy's whole tick, with every balloon led about as on a card."""

    def __init__(self, text: str) -> None:
        toy = Toy()
        if text:
            compose(toy, Launch(text=text), lambda done: None, print)
        self._play = CardPlay("balloon", take_snapshot(toy.rules), Card(motion="sway"))
        for _ in range(PUMPING_TICKS):
            self.step()

    def step(self) -> None:
        self._play.tick()


def main() -> None:
    pin_to_one_core()
    print_machine()
    Skin.letter("l")
    seconds, counts = {}, []
    for character in string.ascii_uppercase + string.digits:
        started = time.perf_counter()
        counts.append(len(Skin.letter(character).vertices))
        seconds[character] = time.perf_counter() - started
    slowest = max(seconds, key=lambda character: seconds[character])
    print_heading("Capitals and digits", "Median vertices", "Median s", "Slowest")
    print_row(
        len(counts),
        round(np.median(counts)),
        f"{np.median(list(seconds.values())):.2f}",
        f"{slowest}, {seconds[slowest]:.2f} s",
    )
    print_heading(f"{TEXT}, all awake", "ms a tick", "Ticks of the default ball")
    pairs: dict[str, list[Callable[[], Stepping]]] = {
        "The solver": [ball, banner],
        "The toy, with its rules": [lambda: Swaying(""), lambda: Swaying(TEXT)],
    }
    for name, makers in pairs.items():
        usual, milliseconds = tick_times(makers, TICKS, rounds=3)
        print_row(name, f"{milliseconds:.2f}", f"{milliseconds / usual:.1f}")


if __name__ == "__main__":
    main()
