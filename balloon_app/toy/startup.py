"""Getting from an empty window to the toy, quickly."""

import sys
import threading
import time
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

import moderngl

from balloon_app.balloon.views import BALLOON_RADIUS
from balloon_app.shell.launch import Report
from balloon_app.shell.loading import Loading
from balloon_app.shell.mode import Mode, Size
from balloon_app.shell.services import Services
from balloon_app.toy.cave_door import CaveDoor
from balloon_app.toy.files import make_toy
from balloon_app.toy.rules import room
from balloon_app.toy.rules.frame import Frame

if TYPE_CHECKING:
    from balloon_app.toy.draw.renderer import Renderer
    from balloon_app.toy.rules.toy import Toy

COLD = 4.0  # s: loading that takes longer than this is compiling


def _skip_blas_probe() -> None:
    """numba loads scipy.linalg, for a fifth of a second, only to see whether np.convolve may use BLAS."""
    if "scipy.linalg" not in sys.modules:
        sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules["scipy.linalg"]


def load_toy(services: Services, cave: CaveDoor) -> Mode:
    """The loading screen that becomes the toy."""

    can_draw = threading.Event()
    baking = False

    @cache
    def renderer() -> "Renderer":
        from balloon_app.toy.draw.renderer import Renderer

        return Renderer(services.ctx, services.quality)

    def paint_the_room(target: moderngl.Framebuffer, size: Size) -> None:
        """GL bakes the room's textures while the worker is still loading kernels."""
        nonlocal baking
        if can_draw.is_set() and not baking:
            baking = True
            renderer().prepare(size)
        elif can_draw.is_set():
            from balloon_app.render.camera import Camera

            can_draw.clear()
            renderer().draw(Frame(0, room.HOME, BALLOON_RADIUS), Camera(), target, size)

    def work(report: Report) -> "Toy":
        started = time.monotonic()
        from balloon_app.toy.draw.renderer import warm_up as warm_up_drawing

        can_draw.set()
        _skip_blas_probe()
        from balloon_app.toy.rules.toy import warm_up

        report(0.1)
        warm_up(lambda done: report(0.1 + 0.5 * done))
        warm_up_drawing()
        toy = make_toy(services.launch, report=lambda done: report(0.65 + 0.25 * done))
        if time.monotonic() - started > COLD:  # Compiling the mixer during play would make it stutter.
            report(0.9)
            services.speakers.load()
        return toy

    def finish(toy: "Toy") -> Mode:
        from balloon_app.toy.mode import ToyMode

        mode = ToyMode(services, toy, renderer(), cave)
        mode.after_first_frame = lambda: services.jobs.run(services.speakers.load)
        return mode

    return Loading(work, finish, paint_the_room)
