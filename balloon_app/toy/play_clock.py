"""From real time to ticks of play, with pause, slow motion and single steps."""

from balloon_app.base.tick import LONGEST_FRAME, Ticker

SLOW_MOTION = 0.2


class PlayClock:
    def __init__(self) -> None:
        self.slow = False
        self.restart()

    def restart(self) -> None:
        self.paused = False
        self._ticker = Ticker()
        self._steps = 0

    def step(self) -> None:
        self.paused, self._steps = True, self._steps + 1

    def show_change(self) -> None:
        """Have one tick happen even during a pause."""
        self._steps = 1

    def advance(self, seconds: float) -> int:
        """Let this much real time pass, and return how many ticks are due."""
        steps, self._steps = self._steps, 0
        if self.paused:
            return steps
        return self._ticker.advance(min(seconds, LONGEST_FRAME) * (SLOW_MOTION if self.slow else 1))

    @property
    def blend(self) -> float:
        return 1.0 if self.paused else self._ticker.blend
