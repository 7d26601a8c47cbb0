"""From frame times to whole ticks."""

TICKS_PER_SECOND = 60
TICK = 1 / TICKS_PER_SECOND  # s
LONGEST_FRAME = 0.2  # s: the rest of a stall is dropped rather than caught up with
_ROUND_OFF = 1e-6  # ticks


class Ticker:
    def __init__(self, longest_frame: float = LONGEST_FRAME) -> None:
        self._longest_frame = longest_frame
        self._owed = 0.0  # ticks

    def advance(self, seconds: float) -> int:
        """Let this much time pass, and return how many ticks are due."""
        if seconds > 0:
            self._owed += min(seconds, self._longest_frame) * TICKS_PER_SECOND
        due = int(self._owed + _ROUND_OFF)
        self._owed -= due
        return due

    @property
    def blend(self) -> float:
        """How far to draw from the tick before the last (0) to the last (1)."""
        return max(self._owed, 0.0)
