"""Where draughts blow: against the route in its narrow stretches, and up through cracks."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from balloon_app.cave import Kind, Level
from balloon_app.cave.course.build import run_of
from balloon_app.cave.course.stonework import as_points
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.hazards.air import EDGE, Draught
from balloon_app.cave_game.rules.space import CELL, Floats, points_at

ROUTE_EACH = (220.0, 110.0)  # cells of route for each gusty stretch, at difficulty 0 and 1
LENGTH = (17, 25)  # cells; the longer ones cannot be crossed in one calm
SHORTEST = 13  # cells, where there is room for no more
RUN_OUT = 4  # cells past its mouth that a gust can carry the balloon
WIDEST = 4.5  # cells from the route to the rock, which must be in reach before the gust comes
HAVEN_GAP = 6.5  # cells from where the balloon appears
HAZARD_GAP = 4.0  # cells from anything that pops it
CRACK_RADIUS = 0.12  # m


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
    """The narrowest stretches of route that are free of hazards and havens, longest first."""
    width = level.distance.at(level.route)
    harmless = _gaps(level.route, _sharp_places(level)) > np.maximum(HAZARD_GAP, width + 1)
    havens = [level.start, level.finish, *(a.position for a in level.assets if a.kind == Kind.CHECKPOINT)]
    free = (width < WIDEST) & (_gaps(level.route, np.array(havens)) > HAVEN_GAP)
    for trial in level.trials:
        free &= _gaps(level.route, as_points(run_of(trial))) > HAVEN_GAP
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
