"""Fills the kernel cache on all cores.

In one process, numba compiles one function at a time and holds the GIL. So each task below, which just uses
the kernels that it is named for, goes to one of several workers. They hand over their work through the cache,
where a process waits for a kernel that another has begun. Nothing depends on them: a kernel that is not in
the cache when it is wanted is compiled then.

scripts/run.py runs this module while most libraries are still downloading. The `FIRST` tasks may therefore
import only those that pyproject.toml names in `tool.balloon.first`.
"""

import compileall
import gc
import os
import sys
import sysconfig
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import closing, suppress

from balloon_app.base.errors import UserError
from balloon_app.base.worker import Worker

Task = Callable[[], None]


def warm_up_step() -> None:
    from balloon_app.physics import solver

    solver.warm_up_step()


def help_with_step() -> None:
    """The largest kernel by far. This takes its stages from the other end, and the two meet in the middle."""
    from balloon_app.base.stage_compiler import backwards

    with backwards():
        warm_up_step()


def warm_up_drawing() -> None:
    from balloon_app.draw.warm_up import warm_up_painter

    warm_up_painter(everything=False)


def warm_up_sound() -> None:
    from balloon_app.audio.mixer import Mixer

    Mixer()


def warm_up_first_scene() -> None:
    """Just what it takes to show the opening scene, to poke its balloon, and to tear it into scraps."""
    from balloon_app.base.vectors import Ray
    from balloon_app.scene.form import MIN_SUBDIVISIONS
    from balloon_app.toy.rules import room_plan
    from balloon_app.toy.rules.command import Command, SimpleAction
    from balloon_app.toy.rules.toy import Toy

    toy, (x, y, z) = Toy(subdivisions=MIN_SUBDIVISIONS), room_plan.HOME
    poke = Command(Ray((x, y, z + 1), (0, 0, -1)), "poke")
    for command in (poke, poke, Command(actions=(SimpleAction.POP,)), Command()):
        toy.tick(command)
        toy.frame()


def warm_up_toy() -> None:
    """Spikes, strings, holds, crowds and ink."""
    from balloon_app.draw.warm_up import warm_up_painter
    from balloon_app.scene.decor.baking import warm_up_ink
    from balloon_app.toy.rules.toy import warm_up

    warm_up(lambda done: None)
    warm_up_painter()
    warm_up_ink()


def warm_up_kinds() -> None:
    from balloon_app.toy.rules import toy

    toy.warm_up_kinds()


def warm_up_props() -> None:
    """Furniture, bodies and balloons that are tied to one another."""
    from balloon_app.mesh.skin import Skin
    from balloon_app.physics.obstacle import Box, Sphere
    from balloon_app.physics.world import World

    world = World()
    world.add_body(Box((1, 1, 0), (0.1, 0.1, 0.1)), 0.1)
    world.add_body(Sphere((2, 1, 0), 0.1), 0.1)
    first, *others = (world.add(Skin.icosphere(1), position=(0, y, 0)) for y in (1, 2, 3))
    for other in others:
        first.tie(0, (other, 0), 2.0)
    world.step()


def warm_up_decorations() -> None:
    """Pressed and knotted latex, ribbons on a weight, and a chain."""
    from balloon_app.toy.features.garlands.edits import AddPiece, ChangePiece
    from balloon_app.toy.rules.command import Command
    from balloon_app.toy.rules.toy import Toy

    toy = Toy(subdivisions=3)
    for edit in (
        AddPiece("bouquet"),
        AddPiece("pearls"),
        AddPiece("column"),
        ChangePiece({"topper": "round"}),
    ):
        toy.tick(Command(actions=(edit,)))
    for _ in range(40):
        toy.tick(Command())


def warm_up_models() -> None:
    from balloon_app.base.resources import ASSETS
    from balloon_app.mesh.skin import Skin

    Skin.load(ASSETS / "meshes" / "star.ply", vertices=100)


def warm_up_caves() -> None:
    from balloon_app.cave import generate_level

    generate_level(0, (32, 32))


def byte_compile_libraries() -> None:
    """run.py has pip leave this out."""
    compileall.compile_dir(sysconfig.get_path("purelib"), quiet=2)


# What the first frame waits for, the longest first, and then what play may come to.
FIRST: tuple[Task, ...] = (warm_up_step, warm_up_sound, warm_up_drawing, warm_up_first_scene)
LATER: tuple[Task, ...] = (
    warm_up_toy,
    warm_up_kinds,
    warm_up_props,
    warm_up_decorations,
    warm_up_models,
    warm_up_caves,
)


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def first_tasks(workers: int) -> tuple[Task, ...]:
    """Helping with the step repeats some of its work, which pays only on a core that would be idle."""
    return (*FIRST, help_with_step) if workers > len(FIRST) else FIRST


class Precompiler:
    """Deals tasks out, in order, to as many as `workers` processes of low priority."""

    def __init__(self, tasks: Iterable[Task], workers: int) -> None:
        self._waiting = deque(tasks)
        self._finished = {task: threading.Event() for task in self._waiting}
        self.failures: list[UserError] = []
        for _ in range(min(max(workers, 1), len(self._waiting))):
            threading.Thread(target=self._feed_a_worker, name="precompile", daemon=True).start()

    def wait(self, *tasks: Task) -> None:
        """Until these, or else all, have finished or failed."""
        for task in tasks or self._finished:
            self._finished[task].wait()

    def _feed_a_worker(self) -> None:
        with closing(Worker("Compiling ahead failed")) as worker, suppress(IndexError):
            while True:
                task = self._waiting.popleft()  # An IndexError ends it.
                try:
                    worker.submit(perform, task).result()
                except UserError as error:
                    self.failures.append(error)
                finally:
                    self._finished[task].set()


def perform(task: Task) -> None:
    gc.disable()  # Compiling makes a million objects and little garbage.
    try:
        task()
    except Exception as error:  # Whoever needs the kernel will meet the same fault, and can report it.
        raise UserError(f"{task}: {error!r}") from None


def compile_while_installing() -> None:
    """The installer sends a line when every library is there, and closes the pipe to stop this."""
    first = Precompiler(first_tasks(count_cores()), count_cores())

    def go_on() -> None:
        first.wait()
        Precompiler((*LATER, byte_compile_libraries), count_cores() - 1)

    if sys.stdin.readline():
        threading.Thread(target=go_on, daemon=True).start()
        sys.stdin.read()
    os._exit(0)  # The workers follow.
