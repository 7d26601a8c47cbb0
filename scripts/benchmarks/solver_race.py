"""Race the solver against Jolt Physics: one scene, one core, the wall clock, volumes within 2%.

Jolt needs Python 3.12 or later: pip install ".[benchmark]"
"""

import argparse
import importlib.util
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from measuring import pin_to_one_core, print_heading, print_machine, print_row, tick_times
from race_entrants import NRT, STIFFNESS, Floor, Jolt, Ours
from scipy.optimize import minimize

from balloon_app import Skin
from balloon_app.mesh.geometry import Floats, edge_lengths, enclosed_volume, volume_gradient

SUBDIVISIONS = {642: 3, 2562: 4, 10242: 5, 40962: 6}  # by vertices
TOY_RADIUS = 0.15  # m
TOLERANCE = 0.02  # of the true volume
SETTLING_TICKS = 120
DROP_TICKS = 90  # the fall, the squash and the rebound
TOUCHING = 0.01  # m from the floor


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
        errors[substeps] = settled_error(Jolt(skin, None, substeps), skin, truth)
        substeps = int(np.ceil(substeps * (abs(errors[substeps]) / TOLERANCE) ** 0.5))
    return min((count, error) for count, error in errors.items() if abs(error) <= TOLERANCE)


def check_landing(solver: Ours | Jolt) -> None:
    """A body that missed the floor, or fell through it, would be cheap to step."""
    lowest = np.inf
    for _ in range(DROP_TICKS):
        solver.step()
        lowest = min(lowest, solver.positions()[:, 1].min())
    if not abs(lowest) < TOUCHING:
        sys.exit(f"{type(solver).__name__} did not land on the floor: it reached {lowest:.3f} m")


def race(vertices: int, floors: list[Floor], rounds: int) -> list[tuple[int, float, float]]:
    """Prints a row for each floor, and returns the vertices, our ms per tick and Jolt's."""
    skin, toy_skin = (Skin.icosphere(SUBDIVISIONS[vertices], radius) for radius in (1, TOY_RADIUS))
    truth, floating = true_volume(skin), Ours(skin, None)
    error = settled_error(floating, skin, truth)
    if abs(error) > TOLERANCE:
        sys.exit(f"Our volume is {error:+.2%} from the true one")
    substeps, jolt_error = fewest_jolt_substeps(skin, truth)
    rows = []
    for floor in floors:
        entrants: list[Callable[[], Ours | Jolt]] = [
            partial(Ours, skin, floor),
            partial(Jolt, skin, floor, substeps),
            partial(Ours, toy_skin, floor, toy=True),
        ]
        for make in entrants:
            check_landing(make())
        ours, jolt, toy = tick_times(entrants, DROP_TICKS, rounds)
        print_row(
            f"{vertices:,}",
            floor,
            f"{floating.substeps} / {substeps}",
            f"{abs(error):.2%} / {abs(jolt_error):.2%}",
            f"{ours:.2f} / {jolt:.2f}",
            f"{jolt / ours:.1f}×",
            f"{toy:.2f}",
        )
        rows.append((vertices, ours, jolt))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vertices", type=int, nargs="+", choices=SUBDIVISIONS, default=[642, 2562, 10242])
    parser.add_argument("--floors", nargs="+", choices=("box", "plane"), default=["box", "plane"])
    parser.add_argument("--rounds", type=int, choices=range(1, 100), default=5, metavar="N")
    parser.add_argument("--plot", type=Path, metavar="FILE.png", help="also draw the results")
    options = parser.parse_args()
    if importlib.util.find_spec("culverin") is None:
        sys.exit('Jolt is missing. With Python 3.12 or later, run: pip install ".[benchmark]"')
    print_machine()
    pin_to_one_core()
    print("Each pair is Balloon / Jolt.")
    print_heading(
        "Vertices", "Floor", "Substeps", "Volume error", "ms per tick", "Speed-up", "The toy's balloon, ms"
    )
    races = [race(vertices, options.floors, options.rounds) for vertices in options.vertices]
    if options.plot:
        from race_chart import draw

        draw(dict(zip(options.floors, map(list, zip(*races, strict=True)), strict=True)), options.plot)


if __name__ == "__main__":
    main()
