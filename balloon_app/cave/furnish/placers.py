"""Stage 6, passes 3 to 5: what helps the player, and what makes the cave worth looking at."""

import numpy as np
from scipy import ndimage

from balloon_app.cave.cells import BALLOON_RADIUS, Cell, Floats, Integers, block_counts
from balloon_app.cave.furnish.placement import DOWN, UP, Placement, cell_of, line, mark
from balloon_app.cave.furnish.vents import Vents
from balloon_app.cave.level import Kind
from balloon_app.cave.search import distances, find_path


class RoutePlacer:
    """Checkpoints and vents along the route, the exit at its end, and a marker in each squeeze."""

    VENT_SPACING = (18.0, 30.0)  # cells, at most, from the route to a vent, at difficulty 0 and 1
    EXIT_RADIUS = 2.5  # cells

    def __init__(self, vents: Vents) -> None:
        self.vents = vents

    def place(self, placement: Placement) -> None:
        for cell in placement.checkpoints:
            facing = placement.nearest_facing(cell)
            # The zone reaches past the nearest walls, so that flying by is enough.
            placement.add(
                Kind.CHECKPOINT, cell, facing, radius=float(placement.clearance[cell]) + 2.5, spacing=2.5
            )
        placement.add(Kind.EXIT, placement.finish, DOWN, radius=self.EXIT_RADIUS, spacing=3.0)
        for mouths in placement.squeezes:
            self._mark_squeeze(placement, mouths)

        # No draught where the balloon appears.
        for cell in (placement.start, *placement.checkpoints, placement.finish):
            mark(placement.taken, line(cell, DOWN, min(placement.rock_from(cell, DOWN)[1], 9.0)), 2.4)
        for cell in (placement.start, *placement.checkpoints):
            self.vents.add_near(cell, 14.0)
        spacing = placement.scaled(self.VENT_SPACING)
        for cell in map(cell_of, placement.route[:-8:4].tolist()):
            if self.vents.to_gas[cell] > spacing and placement.passable[cell]:
                self.vents.add_near(cell, spacing)

    def _mark_squeeze(self, placement: Placement, mouths: Floats) -> None:
        length = float(np.ptp(mouths, axis=0).sum())
        middle = line(tuple(mouths[0]), cell_of((mouths[1] - mouths[0]) / length), length)
        room = placement.distance.at(middle)
        inside = middle[room < BALLOON_RADIUS]
        if len(inside):
            cell = cell_of(inside[len(inside) // 2])
            placement.add(Kind.SQUEEZE, cell, placement.nearest_facing(cell), radius=room.min(), path=mouths)
            mark(placement.taken, middle, 2.0)


class DeadEndPlacer:
    """A zone and a vent at the far end of each blind passage."""

    LEAST_DEPTH = 16.0  # cells of flight from the route
    ZONE_RADIUS = 5.0  # cells
    SEPARATION = 18.0  # cells of flight between two zones

    def __init__(self, vents: Vents) -> None:
        self.vents = vents

    def place(self, placement: Placement) -> None:
        cost = self.vents.cost
        route = np.rint(placement.route).astype(np.int64)
        depth = distances(cost, route[placement.passable[tuple(route.T)]])
        to_zone = np.full(depth.shape, np.inf)
        for tip in self._tips(np.where(placement.passable, depth, 0)):
            if to_zone[tip] < np.inf:
                continue
            way_back = find_path(cost, tip, self._junction(depth, tip))
            distances(
                cost, way_back[: max(len(way_back) - int(self.SEPARATION), 1)], self.SEPARATION, to_zone
            )
            if self._is_blind(cost, depth, way_back):
                cell = max(map(cell_of, way_back[:4]), key=lambda near: placement.clearance[near])
                for within in (7.0, 14.0, 28.0):
                    if self.vents.to_gas[cell] <= within or self.vents.add_near(cell, within):
                        break
                path = way_back[(way_back == cell).all(axis=1).argmax() :].astype(np.float64)
                placement.add(
                    Kind.DEAD_END, cell, placement.nearest_facing(cell), 0, self.ZONE_RADIUS, path, spacing=0
                )

    def _tips(self, depth: Floats) -> list[Cell]:
        """The cells that are deeper than all their neighbours, deepest first."""
        tips = np.argwhere((depth == ndimage.maximum_filter(depth, 3)) & (depth >= self.LEAST_DEPTH))
        return [cell_of(tip) for tip in tips[np.argsort(-depth[tuple(tips.T)], kind="stable")]]

    def _junction(self, depth: Floats, cell: Cell) -> Cell:
        """Where going downhill from a cell meets the route."""
        row, column = cell
        while depth.item(row, column) > 0:
            steps = ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1))
            row, column = min(steps, key=depth.item)
        return row, column

    def _is_blind(self, cost: Floats, depth: Floats, way_back: Integers) -> bool:
        """Is there a place where barring the way back leaves A* no other? If not, the tip is on a loop."""
        for part in (0.35, 0.7):
            row, column = way_back[int(part * len(way_back))]
            near = np.s_[max(row - 9, 0) : row + 10, max(column - 9, 0) : column + 10]
            unbarred = cost[near].copy()
            cost[near][np.abs(depth[near] - depth[row, column]) < 1] = np.inf
            other_way = find_path(cost, cell_of(way_back[0]), cell_of(way_back[-1]))
            cost[near] = unbarred
            if not len(other_way):
                return True
        return False


class AmbiencePlacer:
    """Fairy lights and drips on ceilings, crystals and mushrooms on floors: all harmless."""

    # Kind, facing, share of such surface cells, range of sizes in cells.
    DECORATIONS = (
        (Kind.FAIRY_LIGHT, DOWN, 0.07, (1.0, 2.6)),
        (Kind.DRIP, DOWN, 0.035, (0.0, 0.0)),
        (Kind.CRYSTAL, UP, 0.045, (1.0, 1.9)),
        (Kind.MUSHROOM, UP, 0.06, (0.8, 1.5)),
    )

    def place(self, placement: Placement) -> None:
        in_view = block_counts(placement.clearance > BALLOON_RADIUS) > 0
        for kind, facing, share, sizes in self.DECORATIONS:
            for cell in placement.shuffled(placement.surface(facing) & in_view & ~placement.taken, share):
                span = placement.footing(cell, facing)[1]
                if not placement.taken[cell] and span > 4:
                    reach = span if kind is Kind.DRIP else placement.random.uniform(*sizes)
                    placement.add(kind, cell, facing, reach, spacing=2.2)
