"""How soon a foil letter is ready, and what a banner of them costs beside the default ball."""

import string
import time

import numpy as np
from measuring import pin_to_one_core, print_heading, print_machine, print_row, tick_times

from balloon_app import Foil, Skin, World
from balloon_app.making.letters import characters, letter

TEXT = "HAPPY BIRTHDAY"
HEIGHT = 0.35  # m
TICKS = 40
PUMPING_TICKS = 160
STAGGER = 0.12  # m in depth: flat patterns are wider than their letters, and would start in each other
DRIFT = (0, 0, 0.3)  # m/s, which keeps a balloon from falling asleep


def ball() -> World:
    world = World(gravity=(0, 0, 0), floor=None, threads=1)
    world.add(Skin.icosphere(4), velocity=DRIFT)
    return world


def banner(ticks_before: int) -> World:
    world, pen = World(gravity=(0, 0, 0), floor=None, threads=1), 0.0
    for place, character in enumerate(characters(TEXT)):
        mesh, advance = letter(character, HEIGHT)
        if mesh:
            world.add(Skin(*mesh), Foil(), position=(pen, 0, place % 2 * STAGGER), velocity=DRIFT)
        pen += advance
    world.step(ticks_before)
    assert all(np.linalg.norm(balloon.velocity) > 0.01 for balloon in world.balloons)
    return world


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
    print_heading(TEXT, "ms a tick", "Ticks of the default ball")
    usual, *times = tick_times([ball, lambda: banner(PUMPING_TICKS), lambda: banner(0)], TICKS, rounds=3)
    for name, milliseconds in zip(("Full, all awake", "All filling at once"), times, strict=True):
        print_row(name, f"{milliseconds:.2f}", f"{milliseconds / usual:.1f}")


if __name__ == "__main__":
    main()
