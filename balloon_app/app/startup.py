"""Getting from an empty window to the toy, quickly."""

import sys
import time
from importlib import import_module
from typing import TYPE_CHECKING

from balloon_app.app.launch import Report
from balloon_app.app.loading import Loading
from balloon_app.app.outputs import make_toy
from balloon_app.app.services import Services
from balloon_app.app.shell import Mode

if TYPE_CHECKING:
    from balloon_app.play.toy import Toy

COLD = 4.0  # s: loading that takes longer than this is compiling


def _import_numba() -> None:
    """numba loads scipy.linalg, for a fifth of a second, only to see whether np.convolve may use BLAS."""
    import_module("numba")
    if "scipy.linalg" not in sys.modules:
        sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules["scipy.linalg"]


def prepare_sound(services: Services) -> None:
    """Load the sound, unless it is loaded. For a worker thread."""
    from balloon_app.app.sound import make_soundtrack

    with services.sound_lock:
        if services.sound is None:
            sound = make_soundtrack(services.settings, live=True)
            sound.muted = services.muted
            services.sound = sound


def load_toy(services: Services) -> Mode:
    """The loading screen that becomes the toy."""

    def work(report: Report) -> "Toy":
        started = time.monotonic()
        _import_numba()
        from balloon_app.play.toy import warm_up
        from balloon_app.render.renderer import warm_up as warm_up_drawing

        report(0.1)
        warm_up(lambda done: report(0.1 + 0.5 * done))
        warm_up_drawing()
        toy = make_toy(services.launch, report=lambda done: report(0.65 + 0.25 * done))
        if time.monotonic() - started > COLD:  # Compiling the mixer during play would make it stutter.
            report(0.9)
            prepare_sound(services)
        return toy

    def finish(toy: "Toy") -> Mode:
        from balloon_app.app.toy_mode import ToyMode

        mode = ToyMode(services, toy)
        mode.after_first_frame = lambda: services.in_background(lambda: prepare_sound(services))
        return mode

    return Loading(work, finish)
