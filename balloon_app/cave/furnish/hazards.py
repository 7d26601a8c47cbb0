"""Stage 6, passes 1 and 2: what can hurt the balloon."""

import itertools

import numpy as np
from numpy.typing import NDArray

from balloon_app.cave.cells import EMPTY, HAZARD, Cell, Floats, Mask, block_counts
from balloon_app.cave.furnish.placement import DOWN, UP, Placement, cell_of, line, mark
from balloon_app.cave.level import Kind

STALACTITE_RADIUS = 0.5  # cells, at its root
MUD_RADIUS = 0.8  # cells, of a bubble
SPIDER_RADIUS = 0.7  # cells


def exposed_hazards(grid: NDArray[np.integer], walls: Mask) -> Mask:
    """The collapse's red cells, moved up or down with the rock face where it has since been worn or dug."""
    red = np.zeros_like(walls)
    for into_rock in (-1, 1):
        moving = (grid == HAZARD) & np.roll(grid == EMPTY, into_rock, 0)
        face = walls & np.roll(~walls, into_rock, 0)
        for shift in (-1, 0, 1, 2, 3):
            red |= face & np.roll(moving, shift * into_rock, 0)
    return red | (grid == HAZARD) & walls & (block_counts(~walls) > 0)


class HazardPlacer:
    """Stalactites under red ceilings and mud on red floors. It adds the route's own to `red`."""

    SHARE = (0.4, 0.85)  # of the red cells that are used, at difficulty 0 and 1
    ROUTE_EACH = (30.0, 11.0)  # cells of route for each try at a hazard right over it or under it
    ROUTE_GAP = (4.0, 11.0)  # cells from the route to such a hazard's rock
    STALACTITE_LENGTH = (1.8, 3.6)  # cells
    MUD_RISE = 10.0  # cells, at most, before a bubble bursts

    def __init__(self, red: Mask) -> None:
        self.red = red

    def place(self, placement: Placement) -> None:
        self._line_the_route(placement)
        for facing, add in ((DOWN, self._stalactite), (UP, self._mud)):
            for cell in placement.shuffled(
                ~placement.walls & np.roll(self.red, facing, (0, 1)), placement.scaled(self.SHARE)
            ):
                if not placement.taken[cell]:
                    add(placement, cell)

    def _line_the_route(self, placement: Placement) -> None:
        """Digging the route wore its red away. Put some back, of the kinds that the cave has elsewhere."""
        kinds = [
            (facing, add)
            for facing, add in ((DOWN, self._stalactite), (UP, self._mud))
            if (~placement.walls & np.roll(self.red, facing, (0, 1))).any()
        ]
        each = round(placement.scaled(self.ROUTE_EACH))
        for first in range(each // 2, len(placement.route), each):
            kinds.reverse()
            for point, (facing, add) in itertools.product(
                placement.route[first : first + each : 3].tolist(), kinds
            ):
                row, column = cell_of(point)
                gap = int(placement.walls[row :: -facing[0], column].argmax())
                rock, cell = ((row - steps * facing[0], column) for steps in (gap, gap - 1))
                if (
                    self.ROUTE_GAP[0] <= gap <= self.ROUTE_GAP[1]
                    and not placement.taken[cell]
                    and add(placement, cell)
                ):
                    self.red[rock] = True
                    break

    def _stalactite(self, placement: Placement, cell: Cell) -> bool:
        anchor, span = placement.footing(cell, DOWN)
        shortest = self.STALACTITE_LENGTH[0]
        for length in (placement.random.uniform(*self.STALACTITE_LENGTH), shortest):
            body = line(anchor, DOWN, length)
            if span > length + 2 and placement.admit_hazard(body, STALACTITE_RADIUS, body):
                placement.add(Kind.STALACTITE, cell, DOWN, length, STALACTITE_RADIUS)
                return True
        return False

    def _mud(self, placement: Placement, cell: Cell) -> bool:
        anchor, span = placement.footing(cell, UP)
        rise = min(span - MUD_RADIUS, self.MUD_RISE)
        if rise > 3 and placement.admit_hazard(np.array([anchor, cell]), MUD_RADIUS, line(anchor, UP, rise)):
            placement.add(Kind.MUD_BUBBLE, cell, UP, rise, MUD_RADIUS, spacing=3.5)
            return True
        return False


class EnemyPlacer:
    """Spiders, which walk a stretch of ceiling and drop on a thread. Most lie in wait over the route."""

    ROUTE_EACH = (130.0, 28.0)  # cells of route for each spider over it, at difficulty 0 and 1
    PATROL = 2  # cells each way, at most
    DROP = 9.0  # cells, at most

    def place(self, placement: Placement) -> None:
        over_route = np.zeros_like(placement.walls)
        mark(over_route, placement.route - (4, 0), 3.0)
        ceilings = placement.surface(DOWN)
        crowded = np.zeros_like(placement.walls)
        on_route = max(round(len(placement.route) / placement.scaled(self.ROUTE_EACH)), 1)
        for region, wanted in ((over_route, on_route), (~over_route, on_route // 2)):
            for cell in placement.shuffled(ceilings & region)[: 25 * wanted]:
                if (
                    wanted
                    and not (crowded[cell] or placement.taken[cell])
                    and self._spider(placement, cell, ceilings)
                ):
                    mark(crowded, cell, 10.0)
                    wanted -= 1

    def _spider(self, placement: Placement, cell: Cell, ceilings: Mask) -> bool:
        spot = np.array([cell], np.float64)
        if placement.in_the_way(spot, SPIDER_RADIUS, spot) or placement.footing(cell, DOWN)[1] < 5:
            return False
        beat = [
            *self._walk(placement, cell, -1, ceilings)[::-1],
            cell,
            *self._walk(placement, cell, 1, ceilings),
        ]
        anchors, spans = zip(*(placement.footing(step, DOWN) for step in beat), strict=True)
        drop = min(min(spans) - 2 * SPIDER_RADIUS, self.DROP)
        if len(beat) < 3 or drop < 3:
            return False
        path: Floats = np.array(anchors)
        sweep = (path[:, None] + line((0, 0), DOWN, drop)).reshape(-1, 2)
        if not placement.admit_hazard(
            np.vstack([path + np.array([SPIDER_RADIUS, 0]), cell]), SPIDER_RADIUS, sweep
        ):
            return False
        placement.add(Kind.SPIDER, cell, DOWN, drop, SPIDER_RADIUS, path)
        mark(placement.taken, path, 1.5)
        return True

    def _walk(self, placement: Placement, cell: Cell, way: int, ceilings: Mask) -> list[Cell]:
        """The free ceiling cells to one side, for as long as the slope is gentle."""
        row, column = cell
        cells: list[Cell] = []
        while len(cells) < self.PATROL:
            column += way
            rows = [
                r for r in (row, row - 1, row + 1) if ceilings[r, column] and not placement.taken[r, column]
            ]
            if not rows:
                break
            row = rows[0]
            cells.append((row, column))
        return cells
