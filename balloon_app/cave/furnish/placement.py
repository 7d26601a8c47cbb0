"""A level while it is being furnished: what the placers may ask of it, and the rules that they share."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from balloon_app.base.jit import kernel
from balloon_app.cave.carve.digging import paint
from balloon_app.cave.cells import BALLOON_RADIUS, Cell, Floats, Integers, Mask, Point, body_fits
from balloon_app.cave.distance import SAMPLES_PER_CELL, RockDistance
from balloon_app.cave.level import Asset, Kind

UP, DOWN, LEFT, RIGHT = (-1, 0), (1, 0), (0, -1), (0, 1)

SAFE_RADIUS = 6.0  # cells round the start, the checkpoints and the finish that no hazard reaches
_CLEARANCE = 0.2  # cells between the balloon and a hazard, anywhere that counts as passable
_ROUTE_MARGIN = (1.0, 0.4)  # that gap in cells on the route and in squeezes, at difficulty 0 and 1
_CHECKPOINT_SPACING = (42.0, 70.0)  # cells of route


def cell_of(point: Point | Floats | Integers) -> Cell:
    return round(float(point[0])), round(float(point[1]))


def line(start: Point, facing: Cell, length: float) -> Floats:
    """Points at most half a cell apart along a ray."""
    count = math.ceil(2 * length) + 1
    return start + (np.arange(count) * (length / max(count - 1, 1)))[:, None] * facing


@kernel
def _gap(first: Floats, second: Floats) -> float:
    """The least distance between two sets of points."""
    least = math.inf
    for i in range(len(first)):
        for j in range(len(second)):
            least = min(least, (first[i, 0] - second[j, 0]) ** 2 + (first[i, 1] - second[j, 1]) ** 2)
    return math.sqrt(least)


@kernel
def _ray(distance: NDArray[np.float32], row: int, column: int, down: int, across: int) -> float:
    i, j, steps = row * SAMPLES_PER_CELL, column * SAMPLES_PER_CELL, 0
    while distance[i + down, j + across] > 0:
        i, j, steps = i + down, j + across, steps + 1
    return (steps + distance[i, j] / (distance[i, j] - distance[i + down, j + across])) / SAMPLES_PER_CELL


def mark(mask: Mask, points: Floats | Point, radius: float, value: bool = True) -> None:
    centres = np.array(points, np.float64, ndmin=2, order="C")
    paint(mask, centres, np.full(len(centres), radius), value, 0)


class Placement:
    def __init__(
        self,
        walls: Mask,
        distance: RockDistance,
        route: Floats,
        squeezes: list[Floats],
        difficulty: float,
        random: np.random.Generator,
    ) -> None:
        self.walls, self.distance, self.route = walls, distance, route
        self.difficulty, self.random = difficulty, random
        self.squeezes = squeezes
        cracks = [np.linspace(first, second, 30) for first, second in squeezes]
        self._ways = np.concatenate([route, *cracks])
        self.assets: list[Asset] = []
        self.clearance = distance.values[:: distance.samples_per_cell, :: distance.samples_per_cell]
        self.start, self.finish = cell_of(route[0]), cell_of(route[-1])
        labels, _ = ndimage.label(body_fits(walls) & (self.clearance >= BALLOON_RADIUS + 0.05))
        self.passable = labels == labels[self.start]  # where the balloon's centre can get to
        self.danger = np.zeros_like(walls)  # where a hazard can touch it
        self.taken = np.zeros_like(walls)  # too near to something for another thing to be put
        # Checkpoints are sited before the hazards, which then keep away from them.
        self.checkpoints = self._choose_checkpoints()
        self._safe_spots = np.array([self.start, *self.checkpoints, self.finish], np.float64)

    def scaled(self, easiest_and_hardest: tuple[float, float]) -> float:
        easiest, hardest = easiest_and_hardest
        return easiest + (hardest - easiest) * self.difficulty

    def surface(self, facing: Cell) -> Mask:
        """The open cells with rock right behind them: UP gives the floors and DOWN the ceilings."""
        return ~self.walls & np.roll(self.walls, facing, (0, 1))

    def shuffled(self, mask: Mask, share: float = 1.0) -> list[Cell]:
        """A random share of a mask's cells."""
        places = self.random.permutation(np.flatnonzero(mask))
        return [divmod(place, mask.shape[1]) for place in places[: math.ceil(share * len(places))].tolist()]

    def rock_from(self, cell: Cell, towards: Cell) -> tuple[Point, float]:
        """Where a ray from an open cell meets the outline, and how far that is."""
        length = _ray(self.distance.values, cell[0], cell[1], towards[0], towards[1])
        return (cell[0] + towards[0] * length, cell[1] + towards[1] * length), length

    def footing(self, cell: Cell, facing: Cell) -> tuple[Point, float]:
        """The anchor behind a cell, and the free span from there to the rock opposite."""
        anchor, behind = self.rock_from(cell, (-facing[0], -facing[1]))
        return anchor, behind + self.rock_from(cell, facing)[1]

    def nearest_facing(self, cell: Cell) -> Cell:
        """Which way a thing at this cell faces if it is fixed to the nearest rock, by choice the floor."""
        handicaps = {UP: 1.0, DOWN: 1.3, LEFT: 2.2, RIGHT: 2.2}
        return min(handicaps, key=lambda way: handicaps[way] * self.rock_from(cell, (-way[0], -way[1]))[1])

    def add(
        self,
        kind: Kind,
        cell: Cell,
        facing: Cell,
        reach: float = 0.0,
        radius: float = 0.0,
        path: Floats | None = None,
        spacing: float = 1.5,
    ) -> None:
        anchor, _ = self.rock_from(cell, (-facing[0], -facing[1]))
        points = () if path is None else tuple((row, column) for row, column in path.tolist())
        self.assets.append(Asset(kind, cell, anchor, facing, float(reach), float(radius), points))
        mark(self.taken, anchor, spacing)
        self.taken[cell] = True

    def in_the_way(self, body: Floats, radius: float, sweep: Floats) -> bool:
        threatens = _gap(sweep, self._safe_spots) < SAFE_RADIUS + radius + 0.1
        return threatens or _gap(body, self._ways) < radius + BALLOON_RADIUS + self.scaled(_ROUTE_MARGIN)

    def admit_hazard(self, body: Floats, radius: float, sweep: Floats) -> bool:
        """Make room for a hazard, unless it would crowd a way, threaten a safe spot or cut off a passage.

        `body` is where it always is or may rest, and `sweep` is everywhere that it can strike.
        """
        if self.in_the_way(body, radius, sweep):
            return False
        touch = radius + BALLOON_RADIUS
        # If the places round it still join up near by, then every way that went past it still does.
        top, left = (max(int(low - touch) - 3, 0) for low in body.min(axis=0).tolist())
        bottom, right = (int(high + touch) + 5 for high in body.max(axis=0).tolist())
        before = self.passable[top:bottom, left:right].copy()
        after = before.copy()
        mark(after, body - (top, left), touch + _CLEARANCE, False)
        if ndimage.label(after)[1] != ndimage.label(before)[1]:
            return False
        self.passable[top:bottom, left:right] = after
        mark(self.danger, sweep, touch + 0.5)
        return True

    def _choose_checkpoints(self) -> list[Cell]:
        """Evenly along the route, each in the best place near its mark."""
        count = len(self.route)
        legs = max(round(count / self.scaled(_CHECKPOINT_SPACING)), 2)
        slack = count // (5 * legs)
        marks = (count * leg // legs for leg in range(1, legs))
        return [
            max(map(cell_of, self.route[at - slack : at + slack + 1 : 2]), key=self._comfort) for at in marks
        ]

    def _comfort(self, cell: Cell) -> float:
        """A checkpoint wants room round it, and a short post or chain."""
        mount = min(self.rock_from(cell, UP)[1], self.rock_from(cell, DOWN)[1])
        return min(self.clearance.item(cell), 4.0) - 0.2 * max(mount - 5, 0)
