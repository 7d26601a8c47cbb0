"""Chooses the view of the work, early enough that neither it nor its marks pass under a control."""

from collections.abc import Collection

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.features.twisting.rules.workbench import Workbench
from balloon_app.toy.rules.framing import LAG
from balloon_app.toy.rules.room import Room

CLOSEST_VIEW = 0.36  # m
VIEW_MARGINS = np.array([1.14, 1.4])  # times half its width and height
MARKS_ROOM = 0.06  # m round the work that its marks take. An arrow stands as much again above that.
JUMP = 0.08  # m in one tick: a side of the work that moves further has gained or lost a balloon
# m: where figures are put aside, the best first
SPOTS = np.array(
    [(x, 0, z) for x, z in ((-0.55, -0.6), (0.55, -0.6), (0, -0.95), (-1.15, -0.9), (1.15, -0.9), (0, -0.5))]
)
FREE = 0.3  # m from a spot to the nearest bubble


class Outlook:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._box: Floats | None = None  # the low and high corners of what is shown
        self._box_before: Floats | None = None  # a tick ago
        self._behind_for = 0.0  # s, while the view catches up with a jump

    @property
    def has_arrived(self) -> bool:
        return self._behind_for <= 0

    def tick(self) -> None:
        self._box_before, self._behind_for = self._box, self._behind_for - TICK

    def review(self, bench: Workbench, in_the_background: Collection[int]) -> None:
        """Of the bubbles that are in the background, only the feet need show."""
        room = self._room
        lows, highs = room.balloons.boxes()
        feet: list[tuple[float, ...]] = []
        if in_the_background and bench.bubbles:
            rows = ~np.isin(room.balloons.column("identity"), list(in_the_background))
            feet = [(0, 0, SPOTS[:, 2].max() + FREE / 2, 0)]
            lows, highs = lows[rows], highs[rows]
        self._box = low, high = box = np.array([lows.min(axis=0), highs.max(axis=0)])
        window = np.array([max(room.aspect, 1), max(1 / room.aspect, 1)])
        radius = max(CLOSEST_VIEW, *((high - low)[:2] / 2 * VIEW_MARGINS / window))
        room.view = as_vector((low + high) / 2), radius

        moves = np.zeros((2, 3)) if self._box_before is None else box - self._box_before
        if abs(moves[:, 1]).max() > JUMP:
            self._behind_for, moves[:] = LAG, 0
        bottom = 0.0 if bench.going_down else max(low[1] + min(moves[0, 1], 0) * LAG / TICK, 0)
        top = high[1] + max(moves[1, 1], 0) * LAG / TICK + MARKS_ROOM
        front = (low[0], bottom, high[2], MARKS_ROOM / 2), (high[0], top, high[2], MARKS_ROOM)
        room.subjects = np.array([*front, (high[0], top, low[2], MARKS_ROOM), *feet])
