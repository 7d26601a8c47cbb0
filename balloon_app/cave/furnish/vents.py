"""Where gas vents go. The route and the dead ends both ask for them."""

import numpy as np

from balloon_app.cave.cells import Cell, Floats
from balloon_app.cave.furnish.placement import LEFT, RIGHT, UP, Placement, cell_of
from balloon_app.cave.level import Kind
from balloon_app.cave.search import distances, walking_cost

VENT_RADIUS = 3.0  # cells from its position within which it refills the balloon
_GAS_RANGE = (40.0, 60.0)  # cells of flight to a vent from anywhere, at difficulty 0 and 1
_HOVER = 2  # cells from a vent to where the balloon can hang over it; 1 under a low roof
_PLUME = 8.0  # cells, at most, that it blows
# A vent goes on a side wall, or where a hazard strikes, only if that saves this many cells of flight.
_WALL_HANDICAP = 22.0
_DANGER_HANDICAP = 30.0


class Vents:
    """Make this after the hazards are in place."""

    def __init__(self, placement: Placement) -> None:
        self.placement = placement
        self.cost = walking_cost(placement.passable)
        self.to_gas: Floats = np.full(placement.walls.shape, np.inf)  # flight from each cell to a vent
        cells, facings, handicaps, heights = [], [], [], []
        for facing, handicap in ((UP, 0.0), (LEFT, _WALL_HANDICAP), (RIGHT, _WALL_HANDICAP)):
            back = (-facing[0], -facing[1])
            low = np.roll(placement.passable, back, (0, 1))
            high = np.roll(low, back, (0, 1))
            found = np.argwhere(placement.surface(facing) & (low | high))
            cells.append(found)
            facings.append(np.tile(facing, (len(found), 1)))
            handicaps.append(np.full(len(found), handicap))
            heights.append(1 + high[found[:, 0], found[:, 1]])
        self._cells, self._facings = np.concatenate(cells), np.concatenate(facings)
        self._hovers = self._cells + np.concatenate(heights)[:, None] * self._facings
        # `_cells` and `_hovers`, as indices into a flattened grid.
        self._flat, self._flat_hovers = (
            grid @ (placement.walls.shape[1], 1) for grid in (self._cells, self._hovers)
        )
        threatened = placement.danger.take(self._flat_hovers) | placement.danger.take(self._flat)
        # On a slope or in a corner.
        cramped = 3 * np.maximum(2.4 - placement.clearance.take(self._flat_hovers), 0)
        self._handicaps = np.concatenate(handicaps) + _DANGER_HANDICAP * threatened + cramped

    def add_near(self, cell: Cell, within: float) -> bool:
        """Put a vent at the best free place within this flight of a cell, if there is one."""
        placement = self.placement
        flight = distances(self.cost, cell, within).take(self._flat_hovers)
        score = np.where(placement.taken.take(self._flat), np.inf, flight + self._handicaps)
        best = score.argmin()
        if score[best] == np.inf:
            return False
        place, facing = cell_of(self._cells[best]), cell_of(self._facings[best])
        plume = min(placement.footing(place, facing)[1] - 1, _PLUME)
        for step in range(_HOVER + 1, int(plume) + 1):  # never blow the balloon into a hazard
            if placement.danger[place[0] + step * facing[0], place[1] + step * facing[1]]:
                plume = step - 1
                break
        placement.add(Kind.GAS_VENT, place, facing, plume, VENT_RADIUS, spacing=3.0)
        distances(self.cost, self._hovers[best], 2 * max(_GAS_RANGE), self.to_gas)
        return True

    def cover(self) -> float:
        """Add vents wherever gas is still too far. Returns a flight that reaches one from anywhere."""
        gas_range = self.placement.scaled(_GAS_RANGE)
        cells = np.argwhere(self.placement.passable)
        while True:
            flights = self.to_gas[self.placement.passable]
            worst = flights.argmax()
            if flights[worst] <= gas_range or not self.add_near(cell_of(cells[worst]), gas_range):
                return max(gas_range, float(flights[worst]))
