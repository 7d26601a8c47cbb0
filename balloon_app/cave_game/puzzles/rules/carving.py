"""A room's outlines as a level, so that the cave's own rock, scenery and sound serve for it."""

import math
import zlib

import numpy as np
from scipy import ndimage

from balloon_app.base.vectors import Floats
from balloon_app.cave import Asset, Kind, Level
from balloon_app.cave.carve.surface import make_layers, march, trace
from balloon_app.cave.cells import Point
from balloon_app.cave.distance import RockDistance
from balloon_app.cave_game.puzzles.rules.room import BORDER, Outline, Room
from balloon_app.cave_game.rules.space import CELL, Points, cell_at

SAMPLES_PER_CELL = 6  # 2 cm apart: fine enough for a slot that takes one spike
ROUNDING = 0.02  # m over which corners are smoothed
EXIT_RADIUS = 0.17  # m


def carve(room: Room) -> Level:
    seed = zlib.crc32(room.title.encode())
    shape = tuple(math.ceil((side / 100 + 2 * BORDER) / CELL) + 1 for side in room.view[::-1])
    rows, columns = np.indices([(side - 1) * SAMPLES_PER_CELL + 1 for side in shape])
    points = (columns - 1j * rows) * (CELL / SAMPLES_PER_CELL)
    open_by = np.max([_depth_in(room, outline, points) for outline in room.air], axis=0)
    for outline in room.rock:
        open_by = np.minimum(open_by, -_depth_in(room, outline, points))
    cells = ndimage.gaussian_filter(open_by, ROUNDING * SAMPLES_PER_CELL / CELL, mode="nearest") / CELL

    walls = np.ascontiguousarray(cells[::SAMPLES_PER_CELL, ::SAMPLES_PER_CELL] < 0)
    tile_cases, tiles = march(walls)
    start, way_out = cell_at(room.place(room.start)), room.place(room.exit)
    finish = _in_cells(way_out)
    return Level(
        seed=seed,
        sample=room.title,
        difficulty=0.0,
        walls=walls,
        hazards=np.zeros_like(walls),
        start=start,
        finish=finish,  # type: ignore[arg-type]  # Only drawn, so it need not be a cell's middle.
        route=np.array([start, finish], np.float64),
        to_finish=np.zeros(shape),
        tile_cases=tile_cases,
        tiles=tiles,
        outlines=tuple(2 * loop / SAMPLES_PER_CELL for loop in trace(-cells[::2, ::2])),
        distance=RockDistance(cells.astype(np.float32), SAMPLES_PER_CELL),
        assets=(Asset(Kind.EXIT, cell_at(way_out), finish, (0, 0), radius=EXIT_RADIUS / CELL),),
        layers=make_layers(shape, np.random.default_rng(seed)),
        gas_range=math.inf,
    )


def busy_places(room: Room) -> list[Point]:
    """The rows and columns of what a player must see plainly."""
    points = [room.exit, *(one.at for one in (*room.buttons, *room.scales, *room.cogs))]
    for line in (*room.thorns, *room.doors):
        points += np.linspace(line.start, line.end, 8).tolist()
    return [_in_cells(room.place(point)) for point in points]


def _in_cells(place: complex) -> Point:
    return -place.imag / CELL, place.real / CELL


def _depth_in(room: Room, outline: Outline, points: Points) -> Floats:
    """How far inside a polygon each point is, in m; negative outside it."""
    corners = [room.place(corner) for corner in outline]
    nearest, turned = np.full(points.shape, np.inf), np.zeros(points.shape)
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        if span := end - start:
            along = ((points - start) / span).real.clip(0, 1)
            nearest = np.minimum(nearest, np.abs(points - start - along * span))
            turned += np.angle((end - points) * (start - points).conj())
    return np.where(np.abs(turned) > math.pi, nearest, -nearest)
