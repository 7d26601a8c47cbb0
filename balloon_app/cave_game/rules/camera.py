"""Where the view looks: ahead of the balloon, away from solid rock, and at the exit when that is near."""

import numpy as np
from scipy import ndimage

from balloon_app.base.tick import TICK
from balloon_app.cave import Level
from balloon_app.cave_game.rules.frame import VIEW_RADIUS
from balloon_app.cave_game.rules.space import CELL, cell_at, clamp

LOOK_AHEAD = 0.6  # s of flight that it aims ahead by
RATE, HURRIED_RATE = 4.5, 9.0  # rad/s
SURROUNDINGS = (6.0, 11.0)  # cells up and across, over which it weighs the open space
LEANING = 1.3  # of the way to the middle of the open space
MOST_LEAN = (0.42, 0.85)  # m up and across
EXIT_RANGE, EXIT_FADE = 17.0, 6.0  # cells of flight, within which the exit draws the view
WIDE_RADIUS, ZOOM_RATE = 1.35, 1.2  # m and 1/s: it draws back for a chase
AIMED_OFFSET = 0.7 + 0.4j  # m across and up: the furthest from the balloon that it aims
MOST_OFFSET = 0.8 + 0.52j  # and the furthest that it is ever left behind, which is clear of the prompts


def _within(offset: complex, most: complex) -> complex:
    return complex(clamp(offset.real, -most.real, most.real), clamp(offset.imag, -most.imag, most.imag))


class FollowingCamera:
    """On a critically damped spring."""

    def __init__(self, level: Level, start: complex) -> None:
        space = (~level.walls).astype(np.float64)

        def weighed(grid: np.ndarray) -> np.ndarray:
            return np.asarray(ndimage.gaussian_filter(grid, SURROUNDINGS, mode="constant"))

        total = np.maximum(weighed(space), 1e-9)
        down, across = (
            np.clip(LEANING * CELL * (weighed(space * index) / total - index), -most, most)
            for index, most in zip(np.indices(space.shape), MOST_LEAN, strict=True)
        )
        rows, columns = np.indices(space.shape)
        halfway = CELL * (level.finish[1] - columns - 1j * (level.finish[0] - rows)) / 2
        drawn = np.clip((EXIT_RANGE - ndimage.minimum_filter(level.to_finish, 5)) / EXIT_FADE, 0, 1)
        self._leans = (1 - drawn) * (across - 1j * down) + drawn * halfway
        self.focus = self._last = start + _within(self._leans.item(cell_at(start)), AIMED_OFFSET)
        self._velocity = 0j
        self.radius = VIEW_RADIUS  # m that it shows above and below the focus

    def zoom(self, wide: bool) -> None:
        self.radius += ZOOM_RATE * TICK * ((WIDE_RADIUS if wide else VIEW_RADIUS) - self.radius)

    def follow(self, place: complex, velocity: complex, hurry: bool = False) -> None:
        """In a `hurry` it is on its way to where the balloon will be, and may be far from that."""
        ahead = LOOK_AHEAD * velocity / max(abs(velocity) / 0.8, 1)
        self.turn_to(place + _within(self._leans.item(cell_at(place)) + ahead, AIMED_OFFSET), hurry)
        if not hurry:
            dragged = place + _within(self.focus - place, MOST_OFFSET) - self.focus
            self.focus += dragged
            self._velocity += dragged / TICK

    def turn_to(self, aim: complex, hurry: bool = False) -> None:
        rate, self._last = HURRIED_RATE if hurry else RATE, self.focus
        self._velocity += TICK * rate * (rate * (aim - self.focus) - 2 * self._velocity)
        self.focus += TICK * self._velocity

    def focus_at(self, blend: float) -> complex:
        return complex(self._last + (self.focus - self._last) * blend)
