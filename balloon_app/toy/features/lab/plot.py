"""A plot's frame, with round numbers along its axes."""

import math

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.mesh.geometry import Floats
from balloon_app.ui import theme
from balloon_app.ui.canvas import Canvas, Rect


def _ticks(low: float, high: float) -> Floats:
    """From three to seven."""
    decade = 10 ** math.floor(math.log10((high - low) / 6.5))
    step = next(decade * factor for factor in (1, 2, 5, 10) if (high - low) / (decade * factor) <= 6.5)
    return np.arange(math.ceil(low / step), math.floor(high / step) + 1) * float(step)


class Plot:
    def __init__(self, ui: Canvas, box: Rect, low: Floats, high: Floats, axes: tuple[str, str]) -> None:
        self._low, self._high = low, high
        area = self.area = Rect(box.x + 32, box.y + 20, box.w - 32, box.h - 54)
        ui.rect(area, theme.WELL, 8)
        ui.text(axes[0], (area.center[0], box.bottom - 8), theme.MUTED, 15, 0.5)
        ui.text(axes[1], (box.x, box.y + 8), theme.MUTED, 15)
        for value in _ticks(low[0], high[0]):
            x = self.place((value, low[1]))[0]
            ui.rect(Rect(x, area.y, 1, area.h), theme.PAPER)
            ui.text(f"{value:.5g}", (x, area.bottom + 9), theme.MUTED, 14, 0.5)
        for value in _ticks(low[1], high[1]):
            y = self.place((low[0], value))[1]
            ui.rect(Rect(area.x, y, area.w, 1), theme.PAPER)
            ui.text(f"{value:.5g}", (area.x - 4, y), theme.MUTED, 14, 1)

    def place(self, values: ArrayLike) -> Floats:
        """Where they lie in the window. Those beyond the axes stay at the edge."""
        area, shares = self.area, ((np.asarray(values) - self._low) / (self._high - self._low)).clip(0, 1)
        return np.asarray(shares * (area.w, -area.h) + (area.x, area.bottom))
