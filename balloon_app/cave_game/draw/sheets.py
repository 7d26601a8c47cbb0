"""The rock as sheets in relief, one behind another. Needs no GL.

A sheet is a grid of vertices that each know how far inside the rock they are. The shader cuts the outline
from that distance, so edges are smooth without multisampling, and the front one is what the balloon touches.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from balloon_app.cave import Level, Tile
from balloon_app.cave.carve.surface import Layer
from balloon_app.cave.distance import measure_distance
from balloon_app.cave.noise import value_noise
from balloon_app.cave_game.rules.space import CELL

Grid = NDArray[np.floating]
Window = tuple[int, int, int, int]  # first row, row after the last, and the same for columns

MARGIN = 8  # cells of rock added round the level; beyond them the last row or column repeats
COLUMNS = 12  # x y z and depth into the rock; the normal's and the outward direction's x y; light and moss
WALL_DEPTH = 0.62  # m from the plane of play to the back of the passage walls
FRAYING = 0.045  # m: the shader's texture moves an outline by less than this
STRIDE = 0.25  # m that the eye may move before a patch is cut again
_DISTANCE_DEPTH = 9.0  # m to the haze that closes the view
_SMALLEST_ISLAND = 11  # cells; smaller pieces of a layer would seem to float
_LAYER_MARGIN = 24  # cells, mirrored


class Role(IntEnum):
    """As in shaders/cave/rock.vert."""

    FRONT = 0  # the rock that the balloon touches
    WALL = 1  # its sides, running back into the dark
    LAYER = 2
    DISTANCE = 3


@dataclass(frozen=True, eq=False)
class Sheet:
    role: Role
    vertices: NDArray[np.float32]  # (rows, columns, COLUMNS)
    step: float  # m between vertices
    margin: float  # m from the first vertex to the level's first cell, both ways
    depth: float  # m behind the plane of play, at most

    def window(self, low: Grid, high: Grid) -> Window:
        """The vertices that cover a box of x and y, rounded outwards so that it seldom changes."""
        edges = (np.array([-high[1], -low[1], low[0], high[0]]) + self.margin) / (2 * self.step)
        top, bottom, left, right = (2 * int(edge) for edge in np.floor(edges))
        return top, bottom + 3, left, right + 3

    def inside(self, points: Grid) -> Grid:
        """Metres into the rock at the vertex nearest to each of (..., 2) x and y."""
        rows = ((self.margin - points[..., 1]) / self.step + 0.5).astype(int)
        columns = ((self.margin + points[..., 0]) / self.step + 0.5).astype(int)
        height, width = self.vertices.shape[:2]
        return self.vertices[rows.clip(0, height - 1), columns.clip(0, width - 1), 3]

    def patch(
        self, window: Window, eye: Grid, front: "Sheet"
    ) -> tuple[NDArray[np.float32], NDArray[np.int32], int]:
        """Its vertices and triangles, and how many of those, at the start, are solid all over.

        Leaves out what `front` hides from every eye within a STRIDE of this one.
        """
        rows, columns = np.arange(*window[:2]), np.arange(*window[2:])
        height, width = self.vertices.shape[:2]
        vertices = self.vertices[rows.clip(0, height - 1)[:, None], columns.clip(0, width - 1)]
        vertices[..., 0] = columns * self.step - self.margin
        vertices[..., 1] = self.margin - rows[:, None] * self.step
        inside = vertices[..., 3]
        frayed, wanted = _at_any_corner(inside < FRAYING), _at_any_corner(inside > -FRAYING / 2)
        if self is not front:
            nearness = eye[2] / (eye[2] - vertices[..., 2:3])
            cover = front.inside(eye[:2] + (vertices[..., :2] - eye[:2]) * nearness)
            wanted &= _at_any_corner(
                cover < FRAYING + nearness[..., 0] * self.step + STRIDE * (1 - nearness[..., 0])
            )
        solid, frayed = wanted & ~frayed, wanted & frayed
        across = len(columns)
        firsts = np.arange(inside.size, dtype=np.int32).reshape(inside.shape)[:-1, :-1]
        quad = np.array([0, across, 1, 1, across, across + 1], np.int32)
        triangles = (np.concatenate([firsts[solid], firsts[frayed]])[:, None] + quad).reshape(-1, 3)
        return vertices, triangles, 2 * int(solid.sum())


def _at_any_corner(marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return marked[:-1, :-1] | marked[1:, :-1] | marked[:-1, 1:] | marked[1:, 1:]


def blurred(grid: Grid, rounds: int = 1) -> Grid:
    for _ in range(rounds):
        grid = grid.copy()
        grid[1:-1] = 0.5 * grid[1:-1] + 0.25 * (grid[:-2] + grid[2:])
        grid[:, 1:-1] = 0.5 * grid[:, 1:-1] + 0.25 * (grid[:, :-2] + grid[:, 2:])
    return grid


def make_sheets(
    level: Level, light: Grid, random: np.random.Generator, exit_scale: float = 1.0
) -> tuple[Sheet, ...]:
    """Nearest first. `light` has a colour for each cell of the level and its MARGIN."""
    fine = level.distance.samples_per_cell
    step, margin = CELL / fine, MARGIN * CELL
    inside = _extended(-CELL * level.distance.values, MARGIN * fine, step)
    fine_light = _enlarged(light, fine)
    moss = _enlarged(_moss(level), fine)

    def noise(tall: float, wide: float) -> Grid:
        return value_noise(inside.shape, (tall / step, wide / step), random).astype(np.float32)

    depth = np.maximum(blurred(inside), 0)
    lumps = 0.05 * noise(0.3, 0.5) * np.minimum(depth / 0.2, 1)
    front = _vertices(0.13 * (1 - np.exp(-depth / 0.13)) + lumps, inside, step, fine_light, moss)

    ledges = 0.16 + 0.11 * noise(0.7, 0.8) + 0.05 * noise(0.24, 0.4)
    rows, columns = (np.arange(side) * step - margin for side in inside.shape)
    to_exit = np.hypot(rows[:, None] - CELL * level.finish[0], columns - CELL * level.finish[1])
    to_exit += 0.035 * noise(0.18, 0.18)
    wall_inside = np.maximum(
        inside + ledges, exit_scale**1.5 - to_exit + ledges
    )  # The exit is set in solid wall.
    sunk = WALL_DEPTH * (1 - np.exp(np.minimum(blurred(inside, 2) - 0.05, 0) / 0.17))
    wall = _vertices(-sunk, wall_inside, step, fine_light, moss)
    wall[..., 4:6] *= 0.55

    distance = _vertices(np.full((2, 2), -_DISTANCE_DEPTH), np.ones((2, 2)), 1.0, 0.0, 0.0)
    return (
        Sheet(Role.FRONT, front, step, margin, 0.0),
        Sheet(Role.WALL, wall[::fine, ::fine].copy(), CELL, margin, WALL_DEPTH),
        *(_layer(layer, light, random) for layer in level.layers),
        Sheet(Role.DISTANCE, distance, 0.5, 0.0, _DISTANCE_DEPTH),
    )


def _layer(layer: Layer, light: Grid, random: np.random.Generator) -> Sheet:
    rim = 2  # cells; measuring needs room round the outlines
    shape = (layer.rock.shape[0] + 2 * rim, layer.rock.shape[1] + 2 * rim)
    inside = np.ones(layer.rock.shape, np.float32)
    if outlines := tuple(
        loop + rim for loop in layer.outlines if np.ptp(loop, axis=0).max() > _SMALLEST_ISLAND
    ):
        field = measure_distance(outlines, shape)
        inside = (
            -CELL * field.values[:: field.samples_per_cell, :: field.samples_per_cell][rim:-rim, rim:-rim]
        )
    inside = np.pad(inside[2:-2, 2:-2], _LAYER_MARGIN + 2, "reflect")
    depth = WALL_DEPTH + CELL * layer.depth
    inside = _dripstone(inside - 0.07 - 0.12 / depth, random)  # The nearest is the most open.
    step = CELL * (0.8 + 0.2 * depth)  # The far ones are larger, or perspective would make them fussy.
    relief = 0.3 * (1 - np.exp(-np.maximum(blurred(inside) + 0.05, 0) / 0.22))
    relief += 0.05 * value_noise(inside.shape, (7.0, 1.7), random)
    more = _LAYER_MARGIN - MARGIN
    glow = np.pad(blurred(light, 4), ((more, more), (more, more), (0, 0))) * (0.8 / depth**2)
    vertices = _vertices(relief - depth, inside, step, glow, 0.0)
    return Sheet(Role.LAYER, vertices, step, _LAYER_MARGIN * step, depth)


def _dripstone(inside: Grid, random: np.random.Generator) -> Grid:
    """Draw some columns of the rock out into points, downwards and then upwards, and bend their sides."""
    for _ in range(2):
        taper = 0.04 + 0.14 * value_noise(inside.shape, (40.0, 2.6), random) ** 2
        worn = taper.cumsum(axis=0)
        inside = np.maximum(inside, np.maximum.accumulate(np.minimum(inside, 0.16) + worn) - worn)[::-1]
    rows, columns = np.indices(inside.shape)
    sway = 2.2 * value_noise(inside.shape, (7.0, 9.0), random) + 0.7 * value_noise(
        inside.shape, (2.4, 4.0), random
    )
    return np.asarray(
        ndimage.map_coordinates(blurred(inside), (rows, columns + sway), order=1, mode="nearest")
    )


def _vertices(
    z: Grid, inside: Grid, step: float, light: Grid | float, moss: Grid | float
) -> NDArray[np.float32]:
    vertices = np.zeros((*inside.shape, COLUMNS), np.float32)
    vertices[..., 2], vertices[..., 3] = z, inside
    for first, height in ((4, z), (6, blurred(inside, 2))):
        down, across = np.gradient(height, step)
        vertices[..., first], vertices[..., first + 1] = -across, down
    vertices[..., 8:11], vertices[..., 11] = light, moss
    return vertices


def _moss(level: Level) -> Grid:
    """Thick on floor tiles, thinner on slopes."""
    growth = np.select([level.tiles == Tile.FLOOR, level.tiles == Tile.SLOPE], [1.0, 0.7], 0.0)
    padded = np.pad(growth, MARGIN + 1)
    round_each_cell = padded[:-1, :-1] + padded[1:, :-1] + padded[:-1, 1:] + padded[1:, 1:]
    return np.minimum(0.8 * blurred(round_each_cell), 1)


def _extended(inside: Grid, samples: int, step: float) -> Grid:
    """With more rock all round, deeper the further out it is."""
    beyond = np.pad(np.zeros_like(inside), samples, "linear_ramp", end_values=samples * step)
    return np.pad(inside, samples, "edge") + beyond


def _enlarged(grid: Grid, times: int) -> Grid:
    """Interpolated, with `times` steps where there was one."""
    for axis in (0, 1):
        grid = grid.swapaxes(0, axis)
        larger = np.empty(((len(grid) - 1) * times + 1, *grid.shape[1:]), np.float32)
        for part in range(times):
            larger[part:-1:times] = grid[:-1] + (grid[1:] - grid[:-1]) * (part / times)
        larger[-1] = grid[-1]
        grid = larger.swapaxes(0, axis)
    return grid
