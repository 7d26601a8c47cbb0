"""Steps the quality down and up by what drawing costs, while it is set to auto."""

import statistics

from balloon_app.render.quality import Quality
from balloon_app.shell.mode import Size

LEVELS = list(Quality)
SLOW = 0.014  # s to draw the scene: with the rest of a frame's work, that misses 60 a second
BRISK = 0.003  # s: the next level up, at some four times the cost, would still fit
SAMPLE_EVERY = 0.15  # s. Timing a frame means waiting for GL, so most are not timed.
SAMPLES = 5  # for one decision; their median ignores a stall or two
RETRY_AFTER = 60.0  # s of drawing before a level that was too slow is tried again; doubles each time


class QualityGovernor:
    def __init__(self) -> None:
        self._clock = self._due = 0.0  # s
        self._subject: object = None
        self._costs: list[float] = []
        self._barred_until = dict.fromkeys(LEVELS, 0.0)
        self._bars = dict.fromkeys(LEVELS, RETRY_AFTER)

    def wants_sample(self, seconds: float) -> bool:
        """Call it for every frame."""
        self._clock += min(seconds, 1.0)
        return self._clock >= self._due

    def judge(self, quality: Quality, size: Size, cost: float) -> Quality:
        """Take the seconds that a frame took to draw, and return the quality for the next."""
        self._due = self._clock + SAMPLE_EVERY
        if (quality, size) != self._subject:
            self._subject, self._costs = (quality, size), []
        self._costs.append(cost)
        if len(self._costs) < SAMPLES:
            return quality
        usual, self._costs = statistics.median(self._costs), []
        level = LEVELS.index(quality)
        if usual > SLOW and level > 0:
            self._barred_until[quality] = self._clock + self._bars[quality]
            self._bars[quality] *= 2
            return LEVELS[level - 1]
        if usual < BRISK and level + 1 < len(LEVELS) and self._clock >= self._barred_until[LEVELS[level + 1]]:
            return LEVELS[level + 1]
        return quality
