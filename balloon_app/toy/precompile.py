"""Fills the kernel cache from a second process, beside the window's own.

In one process, numba compiles one function at a time and holds the GIL. Nothing depends on the second one: a
kernel that is not in the cache when it is wanted is compiled then.
"""

import gc
from concurrent.futures import wait

from balloon_app.base.worker import Job, Worker


class Precompiler:
    def __init__(self) -> None:
        self._jobs: list[Job[None]] = []

    def start(self) -> None:
        """Only the first call does anything."""
        if not self._jobs:
            worker = Worker("Compiling ahead failed")
            self._jobs = [worker.submit(_compile_up_to_sound), worker.submit_last(_compile_the_rest)]

    def wait_for_sound(self) -> None:
        """Compiling the mixer in this process would make play stutter."""
        wait(self._jobs[:1])


def warm_up_first_scene() -> None:
    """Compile or load just what it takes to show the opening scene, and to poke its balloon."""
    from balloon_app.base.vectors import Ray
    from balloon_app.scene.form import MIN_SUBDIVISIONS
    from balloon_app.toy.rules import room_plan
    from balloon_app.toy.rules.command import Command
    from balloon_app.toy.rules.toy import Toy

    toy, (x, y, z) = Toy(subdivisions=MIN_SUBDIVISIONS), room_plan.HOME
    for _ in range(2):
        toy.tick(Command(Ray((x, y, z + 1), (0, 0, -1)), "poke"))
        toy.frame()


def _compile_up_to_sound() -> None:
    gc.disable()  # Compiling makes a million objects and little garbage.
    from balloon_app.base.stage_compiler import backwards
    from balloon_app.physics.arena import warm_up_step
    from balloon_app.toy.draw.renderer import warm_up as warm_up_drawing
    from balloon_app.toy.rules.toy import warm_up

    warm_up_drawing()
    with backwards():  # The window's process comes to this kernel last, and takes it from the other end.
        warm_up_step()
    warm_up(lambda done: None)

    from balloon_app.audio.mixer import Mixer
    from balloon_app.scene.decor.baking import warm_up_ink

    Mixer()
    warm_up_ink()


def _compile_the_rest() -> None:
    from balloon_app.base.resources import ASSETS
    from balloon_app.cave import generate_level
    from balloon_app.mesh.skin import Skin
    from balloon_app.toy.rules.toy import warm_up_kinds

    warm_up_kinds()
    Skin.load(ASSETS / "meshes" / "star.ply", vertices=100)
    generate_level(0, (32, 32))
