"""Time the solver beside Jolt Physics, at equal accuracy, and as balloons are added.

Needs Python 3.12 or later for Jolt: pip install ".[benchmark]"
"""

import argparse
import importlib.util
import itertools
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize

from balloon_app import Material, Plane, Skin, World
from balloon_app.base.files import atomic_write
from balloon_app.mesh.geometry import Floats, edge_lengths, enclosed_volume, volume_gradient

MASS, STIFFNESS, NRT = 1.0, 200.0, 320.0  # kg, N/m, J
CLASSIC = Material(mass=MASS, stiffness=STIFFNESS, nrt=NRT)
START = (0.0, 1.5, 0.0)  # m: a radius of 1, and 0.5 above the floor
TOLERANCE = 0.02  # of the true volume
SETTLING_TICKS = 120
DROP_TICKS = 90  # the fall, the squash and the rebound
ROUNDS = 3

_FIRST_TICK = """
import sys, time
from balloon_app import Skin, World
world = World()
world.add(Skin.icosphere(int(sys.argv[1])))
started = time.perf_counter()
world.step()
seconds = time.perf_counter() - started
for index in range(1, int(sys.argv[2])):
    world.add(world.balloons[0].skin, position=(index, 1, 0))
world.step(10)
try:
    peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
except OSError:
    peak = float("nan")
print(seconds, peak / 1024)
"""


def heading(*columns: str) -> None:
    print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")


def true_volume(skin: Skin) -> float:
    """Where the springs' energy less nRT·ln V is least."""
    rest, (starts, ends) = edge_lengths(skin.vertices, skin.edges), skin.edges.T

    def energy(flat: Floats) -> tuple[float, Floats]:
        points = flat.reshape(-1, 3)
        lengths, volume = edge_lengths(points, skin.edges), enclosed_volume(points, skin.faces)
        pulls = (points[starts] - points[ends]) * (STIFFNESS * (1 - rest / lengths))[:, None]
        slope = -NRT / volume * volume_gradient(points, skin.faces)
        np.add.at(slope, starts, pulls)
        np.add.at(slope, ends, -pulls)
        return STIFFNESS / 2 * np.sum((lengths - rest) ** 2) - NRT * np.log(volume), slope.ravel()

    least = minimize(
        energy, 1.1 * skin.vertices.ravel(), jac=True, method="L-BFGS-B", options={"ftol": 1e-11}
    )
    return enclosed_volume(least.x.reshape(-1, 3), skin.faces)


class Ours:
    def __init__(self, skin: Skin, dropped: bool) -> None:
        self._world = World(air=False, threads=1) if dropped else World((0, 0, 0), None, air=False, threads=1)
        self._balloon = self._world.add(skin, CLASSIC, START)
        self.substeps = self._balloon.substeps

    def step(self) -> None:
        self._world.step()

    def positions(self) -> Floats:
        return self._balloon.positions


class Jolt:
    def __init__(self, skin: Skin, dropped: bool, substeps: int) -> None:
        import culverin

        self.substeps = substeps
        self._world: Any = culverin.PhysicsWorld({"gravity": (0, -9.81 * dropped, 0), "num_threads": 0})
        if dropped:
            self._world.create_body(
                pos=(0, -1, 0), size=(50, 1, 50), shape=culverin.SHAPE_BOX, motion=culverin.MOTION_STATIC
            )
        count = len(skin.vertices)
        mesh = culverin.SoftBodySharedSettings()
        mesh.add_vertices(
            skin.vertices.astype(np.float32).tobytes(), np.full(count, count / MASS, np.float32).tobytes()
        )
        mesh.add_faces(skin.faces.astype(np.uint32).tobytes())
        mesh.create_constraints(1 / STIFFNESS, culverin.BEND_NONE)
        mesh.optimize()
        self._body = self._world.create_soft_body(
            mesh,
            START,
            (0, 0, 0, 1),
            pressure=NRT,
            vertex_radius=0.0,
            num_iterations=substeps,
            linear_damping=0.1 if dropped else 10.0,
        )

    def step(self) -> None:
        self._world.activate(self._body)
        self._world.step(1 / 60)

    def positions(self) -> Floats:
        return np.array(np.asarray(self._world.get_soft_body_vertices(self._body)), np.float64).reshape(
            -1, 4
        )[:, :3]


def settled_error(solver: Ours | Jolt, skin: Skin, truth: float) -> float:
    volumes = []
    for _ in range(SETTLING_TICKS):
        solver.step()
        volumes.append(enclosed_volume(solver.positions(), skin.faces))
    return float(np.mean(volumes[-20:]) / truth - 1)


def fewest_jolt_substeps(skin: Skin, truth: float) -> tuple[int, float]:
    """XPBD's error falls with the square of the substep, which finds the count in a few tries."""
    errors: dict[int, float] = {}
    substeps = round(0.8 * len(skin.vertices) ** 0.5)
    while substeps not in errors:
        errors[substeps] = settled_error(Jolt(skin, False, substeps), skin, truth)
        substeps = int(np.ceil(substeps * (abs(errors[substeps]) / TOLERANCE) ** 0.5))
    return min((count, error) for count, error in errors.items() if abs(error) <= TOLERANCE)


def tick_times(
    makers: Sequence[Callable[[], Any]], ticks: int, clock: Callable[[], float] = time.process_time
) -> list[float]:
    """Milliseconds per tick: the best of a few rounds, taken in turn so that all meet the same machine."""
    best = [np.inf] * len(makers)
    for _, (index, make) in itertools.product(range(ROUNDS), enumerate(makers)):
        solver = make()
        solver.step()
        started = clock()
        for _ in range(ticks):
            solver.step()
        best[index] = min(best[index], (clock() - started) / ticks * 1e3)
    return best


def race(subdivisions: int) -> tuple[int, float, float]:
    skin = Skin.icosphere(subdivisions, radius=1)
    truth = true_volume(skin)
    ours = Ours(skin, False)
    error = settled_error(ours, skin, truth)
    substeps, jolt_error = fewest_jolt_substeps(skin, truth)
    our_time, jolt_time = tick_times(
        [lambda: Ours(skin, True), lambda: Jolt(skin, True, substeps)], DROP_TICKS
    )
    per_edge = 1e6 / len(skin.edges)
    print(
        f"| {len(skin.vertices):,} | {ours.substeps} / {substeps} | {error:+.2%} / {jolt_error:+.2%} "
        f"| {our_time * per_edge / ours.substeps:.1f} / {jolt_time * per_edge / substeps:.1f} "
        f"| {our_time:.2f} / {jolt_time:.1f} | **{jolt_time / our_time:.1f}×** |",
        flush=True,
    )
    return len(skin.vertices), our_time, jolt_time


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


def world_times(worlds: Sequence[World], clock: Callable[[], float] = time.process_time) -> list[float]:
    return tick_times([itertools.repeat(world).__next__ for world in worlds], 30, clock)


def crowds() -> list[tuple[int, float]]:
    counts, cores = (1, 3, 10, 30, 100), os.cpu_count() or 1
    alone = world_times([resting(count, 4, False) for count in counts], time.perf_counter)
    spread = world_times([resting(count, 4, False, cores) for count in counts], time.perf_counter)
    heading("Balloons of 2,562 vertices", "ms per tick", "ms per balloon", f"Speed-up on {cores} threads")
    for count, one, many in zip(counts, alone, spread, strict=True):
        print(f"| {count} | {one:.2f} | {one / count:.2f} | {one / many:.2f}× |")
    heading("30 balloons, vertices each", "Apart, ms", "Piled, ms", "Contacts in the pile", "Ratio")
    for subdivisions in (3, 4):
        worlds = [resting(30, subdivisions, piled) for piled in (False, True)]
        apart, piled = world_times(worlds)
        vertices = len(worlds[0].balloons[0].skin.vertices)
        contacts = len(worlds[1].contacts)
        print(f"| {vertices:,} | {apart:.1f} | {piled:.1f} | {contacts} | **{piled / apart:.2f}×** |")
    return list(zip(counts, alone, strict=True))


def start_up() -> None:
    heading("Fresh process", "First tick, s", "Peak memory, MB")
    runs = (
        ("compiling", 4, 1),
        ("cached, one balloon", 4, 1),
        ("cached, 100 balloons", 4, 100),
        ("cached, 40,962 vertices", 6, 1),
    )
    with tempfile.TemporaryDirectory() as cache:
        for name, subdivisions, count in runs:
            command = [sys.executable, "-c", _FIRST_TICK, str(subdivisions), str(count)]
            output = subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": cache}, text=True)
            seconds, megabytes = map(float, output.split())
            print(f"| {name} | {seconds:.2f} | {megabytes:.0f} |")


def plot(races: list[tuple[int, float, float]], crowd: list[tuple[int, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.4), layout="constrained")
    left, right = figure.subplots(1, 2)
    vertices, ours, jolt = zip(*races, strict=True)
    left.loglog(vertices, jolt, "o-", color="#667085", label="Jolt")
    left.loglog(vertices, ours, "o-", color="#e02236", label="Balloon")
    for count, fast, slow in races:
        left.annotate(f"{slow / fast:.0f}×", (count, (fast * slow) ** 0.5), ha="center", va="center")
    left.set(xlabel="vertices", title="One body, volume within 2%")
    left.legend(frameon=False)
    right.loglog(*zip(*crowd, strict=True), "o-", color="#e02236")
    right.set(xlabel="balloons of 2,562 vertices", title="Many balloons, one thread")
    for axes, ticks in ((left, vertices), (right, [count for count, _ in crowd])):
        axes.set_ylabel("ms per tick")
        axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
        axes.yaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
        axes.axhline(1000 / 60, color="#98a2b3", linestyle=":")
        axes.annotate(
            "real time", (ticks[0], 1000 / 60), xytext=(0, 3), textcoords="offset points", color="#667085"
        )
        axes.spines[["top", "right"]].set_visible(False)
    with atomic_write(path) as scratch:
        figure.savefig(scratch, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out 40,962 vertices, which takes minutes")
    parser.add_argument("--plot", type=Path, metavar="FILE.png", help="also draw the results")
    arguments = parser.parse_args()
    if importlib.util.find_spec("culverin") is None:
        sys.exit('Jolt is missing. With Python 3.12 or later, run: pip install ".[benchmark]"')
    print(platform.system(), platform.machine(), os.cpu_count(), "cores, Python", platform.python_version())
    print("\nEach pair is Balloon / Jolt.")
    heading("Vertices", "Substeps", "Volume error", "ns per edge per substep", "ms per tick", "Speed-up")
    races = [race(subdivisions) for subdivisions in range(3, 6 if arguments.quick else 7)]
    crowd = crowds()
    start_up()
    if arguments.plot:
        plot(races, crowd, arguments.plot)


if __name__ == "__main__":
    main()
