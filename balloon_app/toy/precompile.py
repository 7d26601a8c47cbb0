"""Fills the kernel cache from a second process, beside the window's own.

In one process, numba compiles one function at a time and holds the GIL. Nothing depends on the second one: a
kernel that is not in the cache when it is wanted is compiled then.
"""

import gc
import os
import threading
from contextlib import suppress

from balloon_app.base.worker_process import become_worker, start_worker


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
            process.stdout.read(1)
            self._sound_compiled.set()
            process.wait()
        self._sound_compiled.set()


def _compile_in_order_of_need() -> None:
    requests, answers = become_worker()

    def end_with_the_window() -> None:
        os.read(requests.fileno(), 1)
        os._exit(0)

    threading.Thread(target=end_with_the_window, daemon=True).start()
    gc.disable()  # Compiling makes a million objects and little garbage.
    from balloon_app.toy.draw.renderer import warm_up

    warm_up()
    from balloon_app.base.stage_compiler import backwards
    from balloon_app.physics.world import compile_kernels

    with backwards():  # The window's process goes forwards, and they meet in the middle.
        compile_kernels(lambda done: None)
    from balloon_app.audio.mixer import Mixer

    Mixer()
    with suppress(OSError):
        os.write(answers.fileno(), b".")
    from balloon_app.base.resources import ASSETS
    from balloon_app.cave import generate_level
    from balloon_app.mesh.skin import Skin

    Skin.load(ASSETS / "meshes" / "star.ply", vertices=100)
    generate_level(0, (32, 32))


if __name__ == "__main__":
    _compile_in_order_of_need()
