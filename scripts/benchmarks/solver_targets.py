"""What crowds and real materials cost, as ratios within one run. One core, CPU time, about a minute."""

import argparse
import copy
import time
import tracemalloc
from collections.abc import Callable

import numpy as np
from measuring import pin_to_one_core, print_heading, print_machine, print_row
from solver_laws import STAR, Awake, settled

from balloon_app import Balloon, Foil, Plane, Rubber, Skin, World
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.spring import Spring

RADIUS = 0.15  # m
SMALL, FINE, LATEX = Skin.icosphere(2), Skin.icosphere(4), Skin.icosphere(2, RADIUS / 4.67)
LATEX_MOLES = 0.58  # fills LATEX to RADIUS
PACKED = 1.07 * 2 * RADIUS  # m between centres
SECOND = 60  # ticks
CLUSTER_PITCH = 0.8 * 2 * RADIUS  # m between a garland's clusters of four
FIRM = Spring.of(100)  # as a knot on a frame holds

Maker = Callable[[World, Floats], Balloon]


def soft(world: World, place: Floats) -> Balloon:
    return world.add(SMALL, position=place)


def latex(world: World, place: Floats) -> Balloon:
    balloon = world.add(LATEX, Rubber(), place)
    balloon.moles = LATEX_MOLES
    balloon.finish_easing()
    return balloon


def lattice(make: Maker, side: int, layers: int, pitch: float = PACKED, penned: bool = True) -> World:
    world = World(floor=0.0 if penned else None, threads=1)
    for normal in ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)) * penned:
        world.add_obstacle(Plane(-side * pitch / 2 * np.array(normal), normal))
    random, middle = np.random.default_rng(0), (side - 1) / 2
    for y, x, z in np.ndindex(layers, side, side):
        make(world, pitch * np.array((x - middle, y + 0.5, z - middle)) + random.uniform(-0.008, 0.008, 3))
    return world


def spent(steps: list[Callable[[], object]], seconds: int) -> Floats:
    """Milliseconds a tick, for each of them and each second. They take turns on the machine."""
    times = np.zeros((len(steps), seconds))
    for second in np.arange(6 * seconds) // 6:
        for row, step in enumerate(steps):
            start = time.process_time()
            for _ in range(SECOND // 6):
                step()
            times[row, second] += time.process_time() - start
    return times * 1e3 / SECOND


def report(work: str, ours: Floats, unit: Floats, target: float) -> None:
    ratios = f"{ours.sum() / unit.sum():.2f}", f"{ours.max() / unit.mean():.2f}"
    print_row(work, f"{ours.mean():.2f} / {unit.mean():.2f}", *ratios, target)


def real_heap() -> None:
    real, unit = spent([lattice(make, 5, 4).step for make in (latex, soft)], 3)
    report("100 real latex balloons settling in a pen, over 100 soft ones", real, unit, 3)


def mixed_heap() -> None:
    mixed, heap, alone = lattice(soft, 5, 4), lattice(soft, 5, 4), World(threads=1)
    mixed.add(FINE, position=(0, 4.5 * PACKED, 0))
    alone.add(FINE, position=(0, 0.3, 0))
    together, *apart = spent([mixed.step, heap.step, Awake(alone).step], 3)
    report(
        "One skin of 2,562 vertices in that soft heap, over the two apart", together, np.sum(apart, 0), 1.4
    )


def limp_foil() -> None:
    world = settled(Skin.from_outline([STAR]), Foil())
    world.balloons[0].moles *= 0.3
    limp, unit = spent([world.step, Awake(settled(FINE)).step], 4)
    report("A foil of 2,562 vertices going limp, in default ticks", limp, unit, 10)


def packed_pile() -> None:
    packed, falling = spent([lattice(soft, 10, 10).step, lattice(soft, 10, 10, 1.0, False).step], 3)
    report("1,000 balloons packed at 1.07 diameters and settling, over 1,000 falling", packed, falling, 2)


def garland() -> World:
    """150 latex balloons in clusters of four that press on one another, each held in its place."""
    world = World(floor=None, threads=1)
    for number in range(150):
        cluster, turn = number // 4, (number % 4 + number // 4 % 2 / 2) * np.pi / 2
        place = np.array(
            (CLUSTER_PITCH * cluster, 1.38 * RADIUS * np.cos(turn), 1.38 * RADIUS * np.sin(turn))
        )
        latex(world, place).hold(place, spring=FIRM)
    while world.time < 20 and not world.state.asleep.all():
        world.step(30)
    return world


def poked_garland() -> None:
    world = garland()
    awake = Awake(copy.deepcopy(world))
    end = world.balloons[0]
    end.apply_impulse((0, -end.inertia, 0))
    poked, unit = spent([world.step, awake.step], 1)
    report("A poke at one end of a sleeping garland of 150, over all of it awake", poked, unit, 0.25)


def memory() -> None:
    tracemalloc.start()
    world = lattice(soft, 10, 3)
    world.step()
    kilobytes = tracemalloc.get_traced_memory()[0] / len(world.balloons) / 1e3
    tracemalloc.stop()
    print_row("Memory for a balloon of 162 vertices, kB", "", f"{kilobytes:.1f}", "", 47)


ROWS = {row.__name__: row for row in (real_heap, mixed_heap, limp_foil, packed_pile, poked_garland, memory)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    rows = parser.parse_args().rows
    print_machine()
    pin_to_one_core()
    for make in (soft, latex):  # Compile.
        world = lattice(make, 2, 2)
        world.step(30)
        _ = world.state
    print_heading("Work", "ms per tick", "Ratio", "In its worst second", "Target")
    for row in rows:
        ROWS[row]()


if __name__ == "__main__":
    main()
