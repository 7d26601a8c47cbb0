"""Fills the kernel cache from a second process, beside the window's own.

In one process, numba compiles one function at a time and holds the GIL. Nothing depends on the second one: a
kernel that is not in the cache when it is wanted is compiled then.
"""

import gc
import os
import threading
from collections.abc import Callable
from contextlib import suppress

from balloon_app.base.worker_process import become_worker, start_worker

WORKING, SOUND_COMPILED = b".", b"s"


class Precompiler:
    def __init__(self) -> None:
        self._started = False
        self._sound_compiled = threading.Event()

    def start(self) -> None:
        """Only the first call does anything."""
        if not self._started:
            self._started = True
            threading.Thread(target=self._watch, name="precompiling", daemon=True).start()

    def wait_for_sound(self) -> None:
        """Compiling the mixer in this process would make play stutter."""
        if self._started:
            self._sound_compiled.wait()

    def _watch(self) -> None:
        with suppress(OSError), start_worker(__name__) as process:
            assert process.stdout
            while news := process.stdout.read(1):
                if news == SOUND_COMPILED:
                    self._sound_compiled.set()
        self._sound_compiled.set()


def _compile_in_order_of_need(tell: Callable[[bytes], None]) -> None:
    from balloon_app.base.stage_compiler import backwards
    from balloon_app.physics.world import compile_kernels
    from balloon_app.toy.draw.renderer import warm_up

    warm_up()
    with backwards():  # The window's process goes forwards, and they meet in the middle.
        compile_kernels(lambda done: None)

    from balloon_app.audio.mixer import Mixer
    from balloon_app.base.resources import ASSETS
    from balloon_app.cave import generate_level
    from balloon_app.mesh.skin import Skin

    Mixer()
    tell(SOUND_COMPILED)
    Skin.load(ASSETS / "meshes" / "star.ply", vertices=100)
    generate_level(0, (32, 32))


def _serve() -> None:
    _, answers = become_worker()
    gc.disable()  # Compiling makes a million objects and little garbage.
    from balloon_app.base.jit import on_compile

    def tell(news: bytes) -> None:
        try:
            os.write(answers.fileno(), news)
        except OSError:  # The window has gone.
            os._exit(0)

    with on_compile(lambda: tell(WORKING)):
        _compile_in_order_of_need(tell)


if __name__ == "__main__":
    _serve()
