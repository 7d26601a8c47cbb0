"""Short cuts two cells wide, which only a deflated balloon gets through."""

import numpy as np

from balloon_app.cave.carve.digging import paint
from balloon_app.cave.cells import BORDER, Cell, Floats, Integers, Mask, body_fits
from balloon_app.cave.search import distances, walking_cost

_LENGTH = (3, 16)  # cells of rock that a squeeze may cross
_LEAST_SAVING = 14.0  # cells of travel between its two mouths
_MOST_SAVING = 0.4  # share of the whole route; more would skip the level
_FUNNEL_RADIUS = 2.4  # cells
_SPACING = 22.0  # cells between squeezes
_CELLS_EACH = 3000  # of the level, for each squeeze


def dig_squeezes(walls: Mask, start: Cell, finish: Cell) -> list[Floats]:
    """Dig the cracks that save most travel. Returns each one's two mouths, the one nearer the start first."""
    cost = walking_cost(body_fits(walls))
    from_start, to_finish = distances(cost, start), distances(cost, finish)
    level = _candidates(walls, from_start, to_finish)
    upright = _candidates(walls.T, from_start.T, to_finish.T)
    mouths = np.concatenate([level[0], upright[0][:, :, ::-1]])
    local, through = (np.concatenate(pair) for pair in zip(level[1:], upright[1:], strict=True))
    saving = from_start[finish] - through
    # Short cuts on the route come first, then those into and out of side passages.
    score = np.where(saving >= _LEAST_SAVING, 1000 + saving, local) - 2 * np.ptp(mouths, axis=1).sum(axis=1)
    usable = (local >= _LEAST_SAVING) & (saving <= _MOST_SAVING * from_start[finish])
    middles = mouths.mean(axis=1)
    dug: list[Floats] = []
    while usable.any() and len(dug) < max(walls.size // _CELLS_EACH, 1):
        best = np.where(usable, score, -np.inf).argmax()
        _dig(walls, mouths[best])
        dug.append(mouths[best])
        usable &= np.linalg.norm(middles - middles[best], axis=1) > _SPACING
    return dug


def _dig(walls: Mask, mouths: Floats) -> None:
    """An hourglass: a short throat, with a funnel each side that guides the balloon in."""
    (top, left), (bottom, right) = (
        np.floor(mouths.min(axis=0)).astype(int),
        np.ceil(mouths.max(axis=0)).astype(int),
    )
    upright = mouths[0, 1] == mouths[1, 1]
    band = (
        walls[top : bottom + 1, left - 1 : right + 2]
        if upright
        else walls[top - 1 : bottom + 2, left : right + 1].T
    )
    solid = np.flatnonzero(band.all(axis=1))
    band[:, 1:3] = False
    if len(solid):
        away = np.arange(len(band)) - solid[len(solid) // 2]
        points = mouths.min(axis=0) + np.outer(np.arange(len(band)), (1.0, 0.0) if upright else (0.0, 1.0))
        # Off centre, so that the funnels are lopsided.
        points += np.outer(0.3 * np.sign(away), (0.0, 1.0) if upright else (1.0, 0.0))
        paint(walls, points, np.minimum(0.2 + 0.4 * np.abs(away), _FUNNEL_RADIUS), False, BORDER)


def _candidates(walls: Mask, from_start: Floats, to_finish: Floats) -> tuple[Floats, Floats, Floats]:
    """Each crack along two rows: its mouths, the travel saved between them, and the whole way through it."""
    columns = walls.shape[1]
    near, far = (np.minimum(field[1:-2], field[2:-1]).ravel() for field in (from_start, to_finish))
    free = (~walls[1:-2] & ~walls[2:-1]).ravel()
    # Rock to dig, with a roof and a floor.
    solid: Integers = np.cumsum(walls[:-3] & walls[1:-2] & walls[2:-1] & walls[3:])
    places = np.flatnonzero(free & (near < np.inf))
    left, right = places[:-1], places[1:]
    thickness = solid[right] - solid[left]
    keep = (
        (left // columns == right // columns) & (thickness >= _LENGTH[0]) & (right - left <= _LENGTH[1] + 3)
    )
    left, right = left[keep], right[keep]
    first, second = np.where(near[left] < near[right], (left, right), (right, left))
    mouths = np.stack(
        [np.column_stack([end // columns + 1.5, end % columns]) for end in (first, second)], axis=1
    )
    return mouths, near[second] - near[first] - (right - left), near[first] + (right - left) + far[second]
