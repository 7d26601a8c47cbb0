"""Time a pop, against a tick of the balloon that it was."""

import timeit
from functools import partial

import numpy as np
from measuring import pin_to_one_core, print_heading, print_machine, print_row

from balloon_app.toy.rules.command import Command, Puff
from balloon_app.toy.rules.debris import Debris
from balloon_app.toy.rules.toy import Toy

TICKS = 60
ROUNDS = 5


def ticks_after(toy: Toy, pops: int) -> list[float]:
    """Seconds of each tick, while the toy's balloon bursts anew on each of the first `pops`."""
    debris, view, left = Debris(), toy.frame().balloons[0], iter(range(pops, -TICKS, -1))

    def tick() -> None:
        if next(left) > 0:
            debris.burst(view, 0, np.zeros(3))
        debris.tick()
        debris.scraps()

    return timeit.repeat(tick, number=1, repeat=TICKS)


def main() -> None:
    pin_to_one_core()
    print_machine()
    print_heading("Vertices", "Size", "Pops", "The whole balloon's tick, ms", "Worst tick, ms", "Mean, ms")
    for subdivisions, notches, pops in ((4, 0, 1), (4, 12, 1), (3, 0, TICKS)):
        toy = Toy(subdivisions=subdivisions)
        toy.tick(Command(actions=(Puff(notches),)))
        whole = min(timeit.repeat(partial(toy.tick, Command()), number=1, repeat=TICKS))
        times = 1e3 * np.min([ticks_after(toy, pops) for _ in range(ROUNDS)], axis=0)
        view = toy.frame().balloons[0]
        figures = (f"{figure:.1f}" for figure in (1e3 * whole, times.max(), times.mean()))
        print_row(
            len(view.positions), f"{view.inflation:.1f}", "one" if pops == 1 else "one a tick", *figures
        )


if __name__ == "__main__":
    main()
