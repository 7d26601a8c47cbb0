"""Steps the quality down and up by what drawing costs, while it is set to auto."""

import statistics
from collections.abc import Callable

import moderngl

from balloon_app.render.quality import Quality
from balloon_app.shell.mode import Size

LEVELS = list(Quality)
SLOW = 0.014  # s to draw the scene: with the rest of a frame's work, that misses 60 a second
BRISK = 0.003  # s: the next level up, at some four times the cost, would still fit
SAMPLE_EVERY = 0.15  # s. A timed frame costs one more copy of the picture, so most are not timed.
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
        if self._clock < self._due:
            return False
        self._due = self._clock + SAMPLE_EVERY
        return True

    def judge(self, quality: Quality, size: Size, cost: float) -> Quality:
        """Take the seconds that a frame took to draw, and return the quality for the next."""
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


class DrawTimer:
    """Times the scene's drawing by GL's own clock.

    A frame's first touch of the window may wait for the screen's refresh, which says nothing of the cost. So
    a timed scene is drawn off screen, and copied to the window once the clock has stopped.
    """

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx, self._query = ctx, ctx.query(time=True)
        self._offscreen: moderngl.Framebuffer | None = None
        self._subject: tuple[Quality, Size] | None = None  # of the drawing whose time has not been taken

    def draw(
        self,
        draw: Callable[[moderngl.Framebuffer, Size], None],
        target: moderngl.Framebuffer,
        size: Size,
        quality: Quality,
    ) -> None:
        if self._offscreen is None or self._offscreen.size != size:
            self.release()
            self._offscreen = self._ctx.framebuffer(self._ctx.renderbuffer(size))
        with self._query:
            draw(self._offscreen, size)
        self._ctx.copy_framebuffer(target, self._offscreen)
        target.use()
        self._subject = quality, size

    def take_seconds(self, quality: Quality, size: Size) -> float | None:
        """Of the last timed drawing, if it was like this. Some frames later, it need not wait for GL."""
        subject, self._subject = self._subject, None
        nanoseconds = self._query.elapsed if subject == (quality, size) else 0
        return nanoseconds / 1e9 or None  # A driver with no clock says 0.

    def release(self) -> None:
        if self._offscreen:
            self._offscreen.color_attachments[0].release()
            self._offscreen.release()
            self._offscreen = None
