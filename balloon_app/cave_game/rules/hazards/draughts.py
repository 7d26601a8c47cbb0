"""Draughts: gusts against the route in its narrow stretches, and a steady wind up through cracks."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from balloon_app.base.vectors import Floats
from balloon_app.cave import Kind, Level
from balloon_app.cave.course.build import run_of
from balloon_app.cave.course.stonework import as_points
from balloon_app.cave_game.rules.campaign import Topic
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import DraughtView, HazardState
from balloon_app.cave_game.rules.hazards.hazard import StateMachine
from balloon_app.cave_game.rules.space import CELL, Points, clamp, points_at

GUST_SPEED = (1.25, 1.65)  # m/s at difficulty 0 and 1: more than the balloon can fly against
CALM_SECONDS = (2.2, 1.4)
STIR_SECONDS = 1.2
GUST_SECONDS = 2.2
STIR_STRENGTH = 0.12  # of a gust
CRACK_SPEED = 1.25  # m/s: it lifts a deflated balloon
EDGE = 0.2  # m over which a draught fades at its sides and ends

ROUTE_EACH = (220.0, 110.0)  # cells of route for each gusty stretch, at difficulty 0 and 1
LENGTH = (17, 25)  # cells; the longer ones cannot be crossed in one calm
SHORTEST = 13  # cells, where there is room for no more
RUN_OUT = 4  # cells past its mouth that a gust can carry the balloon
WIDEST = 4.5  # cells from the route to the rock, which must be in reach before the gust comes
SAFE_SPOT_GAP = 6.5  # cells from where the balloon appears
HAZARD_GAP = 4.0  # cells from anything that pops it
CRACK_RADIUS = 0.12  # m


class Draught(StateMachine):
    """Wind along a path, out to `radii` from it. It comes in gusts unless it is `steady`."""

    def __init__(self, cavern: Cavern, index: int, path: Points, radii: Floats, steady: bool = False) -> None:
        super().__init__(cavern)
        self._index, self.path, self._radii, self.steady = index, path, radii, steady
        self.middle = complex(path[len(path) // 2])
        self._bound = float(np.abs(path - self.middle).max() + radii.max())
        steps = np.gradient(path)
        self._ways = steps / np.abs(steps)
        self._drawn = np.column_stack([path.real, path.imag, np.zeros(len(path))]).astype(np.float32)
        if steady:
            self.begin(HazardState.STRIKING)
        else:
            self.begin(HazardState.IDLE, cavern.random.uniform(0.5, 4.0))

    @property
    def strength(self) -> float:
        if self.steady:
            return 0.5
        if self.state == HazardState.STRIKING:
            return max(clamp(min(self.elapsed, self.duration - self.elapsed) / 0.3), STIR_STRENGTH)
        return STIR_STRENGTH * self.progress if self.state == HazardState.WARNING else 0.0

    @property
    def speed(self) -> float:
        return CRACK_SPEED if self.steady else self.cavern.scaled(GUST_SPEED) * self.strength

    def tick(self) -> None:
        cavern = self.cavern
        finished = self.advance()
        if self.state == HazardState.IDLE and Topic.GUSTS in cavern.held_back:
            return
        if finished and self.state == HazardState.IDLE:
            self.begin(HazardState.WARNING, STIR_SECONDS)
            cavern.emit(CaveEventKind.GUST_WARNING, self._nearest(cavern.listener), source=self._index)
        elif finished and self.state == HazardState.WARNING:
            self.begin(HazardState.STRIKING, GUST_SECONDS)
        elif finished:
            self.begin(HazardState.IDLE, cavern.scaled(CALM_SECONDS))
        if self.strength and cavern.near(self.middle):
            cavern.emit(
                CaveEventKind.DRAUGHT, self._nearest(cavern.listener), self.strength, source=self._index
            )

    def flow(self, point: complex) -> complex:
        """The way that it blows here, at length 1 in the thick of it and 0 outside."""
        if abs(point - self.middle) > self._bound:
            return 0j
        nearest = int(np.abs(self.path - point).argmin())
        offset = complex((point - self.path[nearest]) / self._ways[nearest])
        beyond = abs(offset.real) if nearest in (0, len(self.path) - 1) else 0.0
        inside = clamp((self._radii[nearest] - abs(offset.imag)) / EDGE) * clamp(1 - beyond / EDGE)
        return complex(self._ways[nearest] * inside)

    def view(self) -> DraughtView:
        radius = float(self._radii.mean()) - EDGE
        return DraughtView(self._drawn, radius, self.strength, self.state, self.progress, self.steady)

    def _nearest(self, point: complex) -> complex:
        return complex(self.path[np.abs(self.path - point).argmin()])


def draughts_of(cavern: Cavern, gusty: bool) -> list[Draught]:
    level, draughts = cavern.level, []
    wanted = max(round(len(level.route) / cavern.scaled(ROUTE_EACH)), 1) * gusty
    for stretch in _stretches(level, round(cavern.scaled(LENGTH)), wanted):
        cells = level.route[stretch][::-1]
        radii = CELL * (level.distance.at(cells) + 0.5) + EDGE
        draughts.append(Draught(cavern, len(level.assets) + stretch.start, points_at(cells), radii))
    for index, asset in cavern.assets(Kind.SQUEEZE):
        first, last = points_at(asset.path)
        if last.imag > first.imag + CELL:  # A deflated balloon sinks, so a short cut upward needs a wind.
            path = np.linspace(first, last, 12)
            draughts.append(
                Draught(cavern, index, path, np.full(len(path), CRACK_RADIUS + EDGE), steady=True)
            )
    return draughts


def _stretches(level: Level, longest: int, wanted: int) -> list[slice]:
    """The narrowest stretches of route that are free of hazards and safe spots, longest first."""
    width = level.distance.at(level.route)
    harmless = _gaps(level.route, _sharp_places(level)) > np.maximum(HAZARD_GAP, width + 1)
    safe_spots = [level.start, level.finish, *(a.position for a in level.assets if a.kind == Kind.CHECKPOINT)]
    free = (width < WIDEST) & (_gaps(level.route, np.array(safe_spots)) > SAFE_SPOT_GAP)
    for trial in level.trials:
        free &= _gaps(level.route, as_points(run_of(trial))) > SAFE_SPOT_GAP
    if level.trials:  # The first is taught in still air.
        free[: np.linalg.norm(level.route - level.trials[0].position, axis=1).argmin()] = False
    found: list[slice] = []
    length = longest
    while len(found) < wanted and length >= SHORTEST and len(width) > length + RUN_OUT:
        fits = sliding_window_view(harmless, RUN_OUT + length).all(axis=1)
        fits &= sliding_window_view(free[RUN_OUT:], length).all(axis=1)
        if not fits.any():
            length -= 2
            continue
        widths = sliding_window_view(width[RUN_OUT:], length).sum(axis=1)
        first = RUN_OUT + int(np.where(fits, widths, np.inf).argmin())
        found.append(slice(first, first + length))
        free[max(first - longest, 0) : first + length + longest] = False
    return found


def _sharp_places(level: Level) -> Floats:
    """Points along every stalactite, and along every spider's drop."""
    lines = [
        np.linspace(top, np.add(top, (asset.reach, 0)), 5)
        for asset in level.assets
        if asset.kind in (Kind.STALACTITE, Kind.SPIDER)
        for top in asset.path or (asset.anchor,)
    ]
    return np.concatenate([np.zeros((0, 2)), *lines])


def _gaps(points: Floats, others: Floats) -> Floats:
    return np.linalg.norm(points[:, None] - others, axis=2).min(axis=1, initial=np.inf)
