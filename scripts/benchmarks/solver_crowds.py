"""Time the solver as balloons are added, apart and in a pile."""

import argparse
import itertools
import os
import timeit
from collections.abc import Sequence

import numpy as np
from measuring import print_heading, print_machine, print_row, tick_times

from balloon_app import Plane, Skin, World

TICKS = 30
PACKED = 0.31  # m between centres


def stacked(
    count: int, subdivisions: int, across: int, pen: bool, floor: float | None = 0.0, threads: int | None = 1
) -> World:
    """Party balloons in square layers: all but touching in a `pen`, and otherwise a metre apart."""
    world, jitter = World(floor=floor, threads=threads), np.random.default_rng(0)
    skin, spacing = Skin.icosphere(subdivisions), PACKED if pen else 1.0
    for normal in ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)) * pen:
        world.add_obstacle(Plane(-(across * spacing / 2 + 0.005) * np.array(normal), normal))
    for index in range(count):
        cell = np.array([index % across, index // across**2, index // across % across])
        spot = spacing * (cell - np.array([1, 0, 1]) * (across - 1) / 2) + (0, 0.16, 0)
        world.add(skin, position=spot + jitter.uniform(-0.004, 0.004, 3))
    return world


def resting(count: int, subdivisions: int, piled: bool, threads: int = 1) -> World:
    world = stacked(count, subdivisions, 3 if piled else 10, piled, threads=threads)
    world.step(300 if piled else 30)
    return world


def world_times(worlds: Sequence[World]) -> list[float]:
    return tick_times([itertools.repeat(world).__next__ for world in worlds], TICKS)


def apart() -> None:
    cores = os.cpu_count() or 1
    print_heading("Balloons", "ms per tick, one thread", "ms per balloon", f"Speed-up on {cores} threads")
    for count in (1, 3, 10, 30, 100):
        one, many = world_times([resting(count, 4, False, threads) for threads in (1, cores)])
        print_row(count, f"{one:.2f}", f"{one / count:.2f}", f"{one / many:.2f}×")


def piled() -> None:
    print_heading("Vertices each", "Apart, ms", "Piled, ms", "Contacts in the pile", "Ratio")
    for subdivisions in (3, 4):
        spread, pile = (resting(30, subdivisions, piled) for piled in (False, True))
        alone, together = world_times([spread, pile])
        vertices = f"{len(pile.balloons[0].skin.vertices):,}"
        print_row(vertices, f"{alone:.1f}", f"{together:.1f}", len(pile.contacts), f"{together / alone:.2f}×")


def thousand() -> None:
    """On every core. A settling pile never does the same work twice, so these are plain means."""

    def milliseconds(world: World, ticks: int) -> float:
        return 1e3 * timeit.timeit(world.step, number=ticks) / ticks

    falling = stacked(1000, 2, 10, False, floor=None, threads=None)
    pile = stacked(1000, 2, 10, True, threads=None)
    for world in (falling, pile):
        world.step()
    free, settling, later = milliseconds(falling, 60), milliseconds(pile, 300), milliseconds(pile, 60)
    print_heading("1,000 balloons of 162 vertices", "ms per tick", "Over free fall")
    for name, spent in (("In free fall", free), ("In a pen, the first 5 s", settling), ("After that", later)):
        print_row(name, f"{spent:.1f}", f"{spent / free:.1f}×")


TABLES = {"apart": apart, "piled": piled, "thousand": thousand}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    tables = parser.parse_args().tables
    print_machine()
    for table in tables:
        TABLES[table]()


if __name__ == "__main__":
    main()
