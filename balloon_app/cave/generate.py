"""The pipeline, from a sample to a level."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.errors import checked_number
from balloon_app.cave.carve.rooms import find_rooms
from balloon_app.cave.carve.route import dig_route
from balloon_app.cave.carve.squeezes import dig_squeezes
from balloon_app.cave.carve.surface import make_layers, march, trace_walls
from balloon_app.cave.carve.tunnels import Joining, join_rooms
from balloon_app.cave.cells import EMPTY, Floats, Integers, Mask, checked_seed, checked_size
from balloon_app.cave.distance import measure_distance
from balloon_app.cave.furnish.hazards import EnemyPlacer, HazardPlacer, exposed_hazards
from balloon_app.cave.furnish.placement import Placement, cell_of
from balloon_app.cave.furnish.placers import AmbiencePlacer, DeadEndPlacer, RoutePlacer
from balloon_app.cave.furnish.vents import Vents
from balloon_app.cave.level import Level
from balloon_app.cave.search import distances
from balloon_app.cave.wfc.collapse import wave_function_collapse
from balloon_app.cave.wfc.sample import CAVES, Sample, load_sample

SIDES = (32, 512)  # cells: the least and the most that a level may have each way


@dataclass(frozen=True, eq=False)
class Stages:
    """A level, and how it looked on the way."""

    sample: NDArray[np.integer]
    collapsed: NDArray[np.integer]
    rooms: Integers  # numbered from 1, where the balloon's centre fits
    joining: Joining
    tunnels: list[Floats]
    joined: Mask  # the walls once the tunnels are dug
    level: Level


def generate_level(
    seed: int,
    size: tuple[int, int] = (96, 96),
    sample: Sample | None = None,
    *,
    difficulty: float = 0.5,
    joining: str = "salesman",
) -> Level:
    """Make a level of (rows, columns) cells. The same arguments give the same level.

    `sample` is an image file, a name in CAVES, or an array of 0 (empty), 1 (wall) and 2 (hazard); without
    one, the seed picks from CAVES. `difficulty` runs from 0 to 1. `joining` is "kruskal" or "salesman",
    which gives way to Kruskal's algorithm when there are 11 rooms or more.

    >>> level = generate_level(7, size=(48, 64), sample="chasms")
    >>> level.walls.shape, bool(level.walls[level.start])
    ((48, 64), False)
    """
    return generate_stages(seed, size, sample, difficulty, joining).level


def generate_stages(
    seed: int, size: tuple[int, int], sample: Sample | None, difficulty: float, joining: str
) -> Stages:
    seed, size = checked_seed(seed), checked_size(size, *SIDES)
    difficulty = checked_number("difficulty", difficulty, 0, 1)
    if not isinstance(joining, str) or joining.lower() not in tuple(Joining):
        raise ValueError(f"joining must be {' or '.join(Joining)}, not {joining!r}")
    name, cells = load_sample(CAVES[seed % len(CAVES)] if sample is None else sample)
    collapsed = wave_function_collapse(cells, size, seed, symmetry=2)
    return after_collapse(name, cells, collapsed, seed, difficulty, Joining(joining.lower()))


def after_collapse(
    name: str,
    sample: NDArray[np.integer],
    collapsed: NDArray[np.integer],
    seed: int,
    difficulty: float,
    joining: Joining,
) -> Stages:
    """Stages 2 to 7. Rock, furniture and backdrop each draw on their own random stream."""
    rock, furniture, backdrop = np.random.default_rng(seed).spawn(3)
    walls = np.ascontiguousarray(collapsed != EMPTY)

    rooms, count = find_rooms(walls, rock)
    joining, tunnels = join_rooms(walls, rooms, count, joining, rock)
    joined = walls.copy()
    route = dig_route(walls, difficulty, rock)
    squeezes = dig_squeezes(walls, cell_of(route[0]), cell_of(route[-1]))

    tile_cases, tiles = march(walls)
    outlines = trace_walls(walls, squeezes, rock)
    distance = measure_distance(outlines, walls.shape)

    red = exposed_hazards(collapsed, walls)
    placement = Placement(walls, distance, route, squeezes, difficulty, furniture)
    HazardPlacer(red).place(placement)
    EnemyPlacer().place(placement)
    vents = Vents(placement)
    RoutePlacer(vents).place(placement)
    DeadEndPlacer(vents).place(placement)
    gas_range = vents.cover()
    AmbiencePlacer().place(placement)

    level = Level(
        seed=seed,
        sample=name,
        difficulty=difficulty,
        walls=walls,
        hazards=red,
        start=placement.start,
        finish=placement.finish,
        route=route,
        to_finish=distances(vents.cost, placement.finish),
        tile_cases=tile_cases,
        tiles=tiles,
        outlines=outlines,
        distance=distance,
        assets=tuple(placement.assets),
        layers=make_layers(walls.shape, backdrop),
        gas_range=gas_range,
    )
    return Stages(sample, collapsed, rooms, joining, tunnels, joined, level)
