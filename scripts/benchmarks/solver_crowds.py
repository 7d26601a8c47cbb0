"""Time the solver as balloons are added, apart and in a pile."""

import argparse
import itertools
import os
from collections.abc import Sequence

import numpy as np
from measuring import print_heading, print_machine, print_row, tick_times

from balloon_app import Plane, Skin, World

TICKS = 30


def resting(count: int, subdivisions: int, piled: bool, threads: int = 1) -> World:
    """Party balloons that have come to rest on the floor: a metre apart, or piled up in a narrow pen."""
    world, jitter = World(threads=threads), np.random.default_rng(0)
    for normal in ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)) * piled:
        world.add_obstacle(Plane(-0.47 * np.array(normal), normal))
    for index in range(count):
        spot = (
            0.31 * np.array([index % 3 - 1, index // 9, index // 3 % 3 - 1])
            if piled
            else np.array([index % 10, 0, index // 10])
        )
        world.add(
            Skin.icosphere(subdivisions), position=spot + (0, 0.16, 0) + jitter.uniform(-0.004, 0.004, 3)
        )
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


TABLES = {"apart": apart, "piled": piled}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    tables = parser.parse_args().tables
    print_machine()
    for table in tables:
        TABLES[table]()


if __name__ == "__main__":
    main()
