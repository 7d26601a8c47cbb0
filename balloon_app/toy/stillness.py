"""Whether anything in the toy can be seen to move."""

import numpy as np

from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules.frame import Frame

TOLERANCE = 3e-4  # m: under a pixel in the closest view
SETTLING = 0.6  # s within that before the scene counts as still
_EVERY = 8  # of a skin's vertices are watched


class Stillness:
    def __init__(self) -> None:
        self._marks = np.zeros(0)  # where everything was when something last moved
        self._seconds = 0.0

    @property
    def still(self) -> bool:
        return self._seconds > SETTLING

    def watch(self, frame: Frame, eye: Floats, seconds: float, paused: bool) -> None:
        balloons = frame.balloons
        if (frame.pointer or balloons.animated) and not paused:
            self._marks, self._seconds = np.zeros(0), 0.0
            return
        parts: list[np.ndarray] = [
            eye,
            balloons.centers,
            balloons.vertices[::_EVERY],
            balloons.expressions,
            *(scrap.positions[::_EVERY] for scrap in frame.scraps),
            frame.strings.points,
            *frame.particles,
            *frame.scenery.marks,
        ]
        marks = np.concatenate([part.ravel() for part in parts])
        if marks.shape != self._marks.shape or np.abs(marks - self._marks).max() > TOLERANCE:
            self._marks, self._seconds = marks, 0.0
        else:
            self._seconds += seconds
