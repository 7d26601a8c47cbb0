"""The screen that shows while a worker thread gets the next mode ready."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

import moderngl
import numpy as np

from balloon_app.shell.launch import Report
from balloon_app.shell.mode import Activity, Mode, Size
from balloon_app.ui import theme
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Input

Loaded = TypeVar("Loaded")

FRAME_SECONDS = 1 / 12  # Drawing faster would only slow the worker down.
BRIEF = 1.5  # s: a warm start is over by then, so it gets only a few frames
PATIENCE = 4.0  # s before the wait is explained

_TURN = np.linspace(0, math.tau, 96, endpoint=False)  # clockwise from the neck, which is at the origin
_PEAR = np.stack([-np.sin(_TURN) * (0.8 - 0.17 * np.cos(_TURN)), np.cos(_TURN) - 1], axis=1)
_KNOT = np.array([(-2, -2), (2, -2), (7, 9), (-7, 9)])


class Loading(Generic[Loaded]):
    """Runs `work(report)` on a thread, then becomes the mode that `finish` makes of its result.

    `meanwhile` is called in each frame, for GL work; whatever it draws is painted over.
    """

    title = "Balloon (loading)"
    cursor = ""
    activity = Activity.LOADING

    def __init__(
        self,
        work: Callable[[Report], Loaded],
        finish: Callable[[Loaded], Mode],
        meanwhile: Callable[[moderngl.Framebuffer, Size], None] = lambda target, size: None,
    ) -> None:
        self._finish, self._meanwhile = finish, meanwhile
        self._shown = False
        self._progress = 0.0
        self._creep = 0.0  # Keeps the bar moving through a long step.
        self._started = time.monotonic()
        self._result: Future[Loaded] = Future()
        # A daemon, so that quitting need not wait for the compiler.
        self._thread = threading.Thread(target=self._work, args=(work,), name="loading", daemon=True)
        self._thread.start()

    def _work(self, work: Callable[[Report], Loaded]) -> None:
        try:
            self._result.set_result(work(self._report))
        except Exception as error:
            self._result.set_exception(error)

    def _report(self, fraction: float) -> None:
        self._progress = fraction

    def handle(self, event: Input) -> None:
        """Nothing here takes input."""

    def update(self, seconds: float, size: Size) -> Mode:
        if self._shown:
            early = time.monotonic() - self._started < BRIEF
            self._thread.join(BRIEF / 10 if early else FRAME_SECONDS)
        self._shown = True
        if self._result.done():
            return self._finish(self._result.result())
        self._creep = max(self._progress, self._creep + 0.04 * seconds * (1 - self._creep))
        return self

    def draw(self, target: moderngl.Framebuffer, size: Size) -> None:
        self._meanwhile(target, size)
        target.use()
        target.clear(*theme.unpacked(theme.WELL), viewport=(0, 0, *size))

    def draw_controls(self, ui: Canvas) -> None:
        x, y = ui.window.center
        done = ui.ease("loaded", self._creep)
        lean = 0.07 * math.sin(1.6 * ui.time)
        turn = np.array([(math.cos(lean), math.sin(lean)), (-math.sin(lean), math.cos(lean))])
        neck = np.array([x, y - 14 + 3 * math.sin(2.3 * ui.time)])
        body = _PEAR * (38 + 36 * done) @ turn
        drop = np.linspace(0, 1, 16)
        string = np.stack([5 * drop * np.sin(6 * drop - 3 * ui.time), 8 + 34 * drop], axis=1)
        ui.line(neck + string, theme.MUTED, 1.6)
        ui.polygon(neck + _KNOT @ turn, theme.ACCENT)
        ui.polygon(neck + body, theme.ACCENT)
        ui.line(neck + 0.76 * body[28:42] + 0.12 * body[48], theme.mixed(theme.ACCENT, theme.WHITE, 0.65), 5)
        ui.text("Balloon", (x, y + 62), size=50, align=0.5, display=True)
        bar = Rect.around((x, y + 108), 220, 8)
        ui.rect(bar, theme.LINE, 4)
        ui.rect(bar._replace(w=8 + (bar.w - 8) * done), theme.ACCENT, 4)
        slow = time.monotonic() - self._started > PATIENCE
        note = "Getting things ready. The next start will be quick." if slow else "Taking a deep breath…"
        ui.text(note, (x, y + 136), theme.MUTED, align=0.5)

    def release(self) -> None:
        """It holds nothing on the GPU."""
