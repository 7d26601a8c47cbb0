"""Time the solver as balloons are added: in free fall, settling in a pen, and at rest there."""

import argparse
import os
import timeit
import tracemalloc
from functools import partial

import numpy as np
from measuring import print_heading, print_machine, print_row

from balloon_app import Plane, Skin, World

SMALL = Skin.icosphere(2)
PITCH = 0.32  # m between centres
LAYERS = 10
LONGEST_WAIT = 60.0  # s, for a pile to rest


def crowd(count: int, threads: int, penned: bool) -> World:
    """Party balloons of 162 vertices, a little apart: over the floor of a pen, or with nothing to hit."""
    world, side = World(floor=0.0 if penned else None, threads=threads), round((count / LAYERS) ** 0.5)
    for normal in ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)) * penned:
        world.add_obstacle(Plane(-side * PITCH / 2 * np.array(normal), normal))
    jitter = np.random.default_rng(0).uniform(-0.008, 0.008, (count, 3))
    for index in range(count):
        cell = index % side - (side - 1) / 2, index // side**2 + 0.5, index // side % side - (side - 1) / 2
        world.add(SMALL, position=PITCH * np.array(cell) + jitter[index])
    world.step()
    return world


def milliseconds(world: World, ticks: int) -> float:
    """A settling pile never does the same work twice, so this is a plain mean."""
    return 1e3 * timeit.timeit(world.step, number=ticks) / ticks


def pile(cores: int) -> None:
    print_heading("1,000 balloons", "Threads", "ms per tick", "Over free fall")
    for threads in dict.fromkeys((1, cores)):
        free, world = milliseconds(crowd(1000, threads, False), 120), crowd(1000, threads, True)
        print_row("In free fall", threads, f"{free:.1f}", 1)
        spent = milliseconds(world, 300)
        print_row("Settling in a pen, the first 5 s", threads, f"{spent:.1f}", f"{spent / free:.2f}")
    spent = milliseconds(world, 60)
    print_row("The next second", threads, f"{spent:.1f}", f"{spent / free:.2f}")
    while world.time < LONGEST_WAIT and any(balloon.velocity.any() for balloon in world.balloons):
        world.step(30)
    rested, spent = world.time, milliseconds(world, 60)
    print_row(f"From {rested:.0f} s on", threads, f"{spent:.2f}", f"{spent / free:.2f}")


def growth(cores: int) -> None:
    print_heading("Balloons", "Free fall, ms", "The first second in a pen, ms", "MB", "Add, ms", "Remove, ms")
    for count in (1000, 10_000):
        free = milliseconds(crowd(count, cores, False), 20)
        tracemalloc.start()
        world = crowd(count, cores, True)
        megabytes = tracemalloc.get_traced_memory()[0] / 1e6
        tracemalloc.stop()
        penned = milliseconds(world, 60)
        add = timeit.timeit(partial(world.add, SMALL, position=(0, 9, 0)), number=1)
        remove = timeit.timeit(partial(world.remove, world.balloons[0]), number=1)
        times = (f"{1e3 * seconds:.2f}" for seconds in (add, remove))
        print_row(f"{count:,}", f"{free:.1f}", f"{penned:.1f}", f"{megabytes:.0f}", *times)


TABLES = {"pile": pile, "growth": growth}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    tables = parser.parse_args().tables
    print_machine()
    crowd(LAYERS, 1, True).step(60)  # Compile.
    for table in tables:
        TABLES[table](os.cpu_count() or 1)


if __name__ == "__main__":
    main()
