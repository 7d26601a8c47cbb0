"""Trades the rock's sharpness for frame rate, on machines that draw slowly."""

import statistics

STEPS = (1.0, 0.7, 0.5, 0.4, 0.33)  # of the window's side
FEWEST_ROWS = 340  # px
SLOW, BRISK = 1 / 30, 1 / 55  # s a frame. One step changes the cost by less than these differ.
_PERIOD = 0.6  # s between decisions


class ResolutionScaler:
    def __init__(self) -> None:
        self._step = 0
        self._frames: list[float] = []

    @property
    def sharpness(self) -> float:
        return STEPS[self._step]

    def note(self, seconds: float, size: tuple[int, int]) -> None:
        """Take a frame's length. A stall or two changes nothing."""
        self._frames.append(seconds)
        if sum(self._frames) >= _PERIOD and len(self._frames) >= 5:
            usual, self._frames = statistics.median(self._frames), []
            self._step += (usual > SLOW) - (usual < BRISK)
        coarsest = max(sum(step * min(size) >= FEWEST_ROWS for step in STEPS) - 1, 0)
        self._step = min(max(self._step, 0), coarsest)
