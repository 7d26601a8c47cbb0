"""From scrolling to wheel notches."""

import math

STREAM_GAP = 0.1  # s: events closer than this are one gesture
POINTS_PER_NOTCH = 60.0  # of a trackpad's scrolling
POINTS_PER_UNIT = 10.0  # as glfw reports a trackpad on macOS
MOST_PER_EVENT = 0.25  # notches, so that the glide after a flick stays gentle


class WheelMeter:
    """`smooth` is for macOS, which reports a distance, up to 120 times a second, and not notches."""

    def __init__(self, smooth: bool) -> None:
        self._smooth = smooth
        self._last = -math.inf

    def notches(self, offset: float, time: float) -> float:
        if not self._smooth:
            return offset
        alone, self._last = time - self._last > STREAM_GAP, time
        if alone:  # one click of a wheel, or the start of a gesture
            return math.copysign(min(abs(offset), 1.0), offset)
        return math.copysign(min(abs(offset) * POINTS_PER_UNIT / POINTS_PER_NOTCH, MOST_PER_EVENT), offset)
