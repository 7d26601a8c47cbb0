"""Time contact: a box beside a plane, spiked models, limp skins, piles, sleep and crowds. All by the wall clock."""

import argparse
import copy
import itertools
import os
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from balloon_app import Box, Foil, Material, Plane, Rubber, Skin, World
from balloon_app.mesh.shapes import load_shape

ROUNDS = 3
SMALL = Skin.icosphere(2)
PITCH = 0.32  # m between the balloons of a crowd


def heading(*columns: str) -> None:
    print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")


def tick_time(world: World, ticks: int) -> float:
    """In milliseconds."""
    started = time.perf_counter()
    for _ in range(ticks):
        world.step()
    return (time.perf_counter() - started) / ticks * 1e3


def best_time(world: World, ticks: int) -> float:
    """Of a few copies of a world."""
    times = []
    for _ in range(ROUNDS):
        twin = copy.deepcopy(world)
        twin.step()
        times.append(tick_time(twin, ticks))
    return min(times)


def dropped(skin: Skin, spiked: bool = False) -> World:
    world = World(threads=1)
    balloon = world.add(skin, position=(0, 0.4, 0))
    for region in range(6 * spiked):
        balloon.set_region(region, spike=1)
    balloon.finish_easing()
    return world


def on_solid(ground: Plane | Box) -> World:
    world = World(floor=None, air=False, threads=1)
    world.add_obstacle(ground)
    world.add(Skin.icosphere(4, 1), Material(mass=1, stiffness=200, nrt=320), (0, 1.5, 0))
    return world


def limp_rubber() -> World:
    world = World(threads=1)
    world.add(Skin.icosphere(3, 0.025), Rubber(), (0, 0.03, 0)).moles = 0
    return world


def limp_foil() -> World:
    world, turns = World(threads=1), np.linspace(0, 2 * np.pi, 100, endpoint=False)
    disc = Skin.from_outline([0.2 * np.c_[np.cos(turns), np.sin(turns)]], vertices=1000)
    balloon = world.add(disc, Foil(), (0, 0.22, 0))
    world.step(150)
    balloon.moles *= 0.1
    return world


def single_balloons(models: list[Path]) -> None:
    ball = best_time(dropped(Skin.icosphere(4)), 90)
    heading("One balloon, dropped for 90 ticks", "ms per tick", "Ratio")
    print(f"| The default ball | {ball:.2f} | 1 |")
    plane, box = (
        best_time(on_solid(each), 90)
        for each in (Plane((0, 0, 0), (0, 1, 0)), Box((0, -1, 0), (100, 2, 100)))
    )
    print(f"| The Jolt race's ball on a box, over the same on a plane | {box:.2f} | **{box / plane:.2f}** |")
    skins = {"ball": Skin.icosphere(4), "dog": load_shape("dog")} | {
        path.name: Skin.load(path) for path in models
    }
    for (name, skin), spiked in itertools.product(skins.items(), (False, True)):
        if spiked or name != "ball":
            cost = best_time(dropped(skin, spiked), 90)
            print(f"| {name}{', six spikes' * spiked} | {cost:.2f} | {cost / ball:.1f} |", flush=True)
    heading("A limp skin on the floor, in ticks of the default ball", "While it collapses", "After 5 s")
    for name, make in (("Rubber, 642 vertices", limp_rubber), ("Foil, 1,000 vertices", limp_foil)):
        world = make()
        collapsing = best_time(world, 90)
        world.step(300)
        print(f"| {name} | {collapsing / ball:.1f} | {tick_time(world, 60) / ball:.2f} |")


def crowd(count: int, threads: int, penned: bool) -> World:
    """Ten layers of balloons of 162 vertices, a little apart: over the floor of a pen, or with nothing to hit."""
    world, side = World(floor=0.0 if penned else None, threads=threads), round((count / 10) ** 0.5)
    for normal in ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)) * penned:
        world.add_obstacle(Plane(-side * PITCH / 2 * np.array(normal), normal))
    jitter = np.random.default_rng(0).uniform(-0.008, 0.008, (count, 3))
    for index in range(count):
        cell = index % side - (side - 1) / 2, index // side**2 + 0.5, index // side % side - (side - 1) / 2
        world.add(SMALL, position=PITCH * np.array(cell) + jitter[index])
    world.step()
    return world


def pile(cores: int) -> None:
    heading("1,000 balloons of 162 vertices", "Threads", "ms per tick", "Over free fall")
    for threads in dict.fromkeys((cores, 1)):
        free, world = best_time(crowd(1000, threads, False), 30), crowd(1000, threads, True)
        print(f"| In free fall | {threads} | {free:.1f} | 1 |")
        cost = tick_time(world, 300)
        print(
            f"| Settling in a pen, the first 5 s | {threads} | {cost:.1f} | **{cost / free:.2f}** |",
            flush=True,
        )
        if threads == cores:
            while world.time < 60 and any(balloon.velocity.any() for balloon in world.balloons):
                world.step(30)
            rested, cost = world.time, tick_time(world, 30)
            print(f"| At rest, from {rested:.0f} s on | {threads} | {cost:.2f} | **{cost / free:.2f}** |")


def seconds_for(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def growth(cores: int) -> None:
    heading(
        "Balloons", "Free fall, ms", "In a pen, the first second, ms", "MB", "Add one, ms", "Remove one, ms"
    )
    for count in (1000, 10_000):
        free = tick_time(crowd(count, cores, False), 10)
        tracemalloc.start()
        world = crowd(count, cores, True)
        megabytes = tracemalloc.get_traced_memory()[0] / 1e6
        tracemalloc.stop()
        penned = tick_time(world, 60)
        add = min(seconds_for(partial(world.add, SMALL, position=(0, 9 + step, 0))) for step in range(ROUNDS))
        remove = min(seconds_for(partial(world.remove, each)) for each in world.balloons[:ROUNDS])
        print(
            f"| {count:,} | {free:.1f} | {penned:.1f} | {megabytes:.0f} | {add * 1e3:.2f} | {remove * 1e3:.2f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, help="model files to time as well")
    parser.add_argument("--only", choices=("single", "pile", "growth"))
    arguments, cores = parser.parse_args(), os.cpu_count() or 1
    crowd(10, 1, True)  # Compile.
    for name, table in (
        ("single", partial(single_balloons, arguments.models)),
        ("pile", partial(pile, cores)),
        ("growth", partial(growth, cores)),
    ):
        if arguments.only in (None, name):
            table()


if __name__ == "__main__":
    main()
