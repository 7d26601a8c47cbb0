"""Getting from an empty window to the toy, quickly."""

import threading
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

import moderngl

from balloon_app.scene.frame import BALLOON_RADIUS
from balloon_app.shell.launch import Report
from balloon_app.shell.loading import Loading
from balloon_app.shell.mode import Mode, Size
from balloon_app.shell.services import Services
from balloon_app.toy.cave_door import CaveDoor
from balloon_app.toy.files import make_toy
from balloon_app.toy.precompile import Precompiler, warm_up_first_scene
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.frame import Frame

if TYPE_CHECKING:
    from balloon_app.toy.draw.renderer import Renderer
    from balloon_app.toy.rules.toy import Toy


def load_toy(services: Services, cave: CaveDoor) -> Mode:
    """The loading screen that becomes the toy."""

    can_draw = threading.Event()
    paintings = 0
    notes: list[str] = []
    launch, precompiler = services.launch, Precompiler()

    @cache
    def renderer() -> "Renderer":
        from balloon_app.toy.draw.renderer import Renderer

        return Renderer(services.ctx, services.quality)

    def paint_the_room(target: moderngl.Framebuffer, size: Size) -> None:
        """GL bakes the room's textures while the worker is still loading kernels."""
        nonlocal paintings
        paintings += can_draw.is_set()
        if paintings == 1:
            renderer().prepare(size)
        elif paintings == 2:
            from balloon_app.render.camera import Camera

            renderer().draw(Frame(0, room_plan.HOME, BALLOON_RADIUS), Camera(), target, size)

    def compiling() -> None:
        from balloon_app.toy.rules.debris import TEAR_IS_COMPILING

        TEAR_IS_COMPILING.set()
        precompiler.start()  # First, as GL holds the GIL for a second or more when its shaders are new.
        can_draw.set()

    def work(report: Report) -> "Toy":
        from balloon_app.base.jit import compile_progress, on_compile
        from balloon_app.physics.world import COMPILED_FUNCTIONS
        from balloon_app.toy.draw.renderer import warm_up as warm_up_drawing
        from balloon_app.toy.rules.toy import warm_up

        report(0.1)
        with on_compile(compiling):
            with compile_progress(COMPILED_FUNCTIONS, lambda done: report(0.1 + 0.7 * done)):
                warm_up_first_scene()
            can_draw.set()
            if launch.scene or launch.saved or launch.model or launch.look:
                warm_up(lambda done: None)
            warm_up_drawing()
        import_module("balloon_app.toy.mode")  # now, while the window waits for GL
        return make_toy(launch, report=lambda done: report(0.8 + 0.2 * done), tell=notes.append)

    def load_the_rest() -> None:
        from balloon_app.scene.decor.baking import warm_up_ink
        from balloon_app.toy.rules.debris import TEAR_IS_COMPILING
        from balloon_app.toy.rules.toy import warm_up

        precompiler.wait_for_sound()
        TEAR_IS_COMPILING.clear()
        services.speakers.load()
        warm_up(lambda done: None)
        warm_up_ink()

    def finish(toy: "Toy") -> Mode:
        from balloon_app.toy.mode import ToyMode

        for note in notes:
            services.toasts.complain(note)
        mode = ToyMode(services, toy, renderer(), cave)
        mode.studio.offer_drafts()
        mode.after_first_frame = lambda: services.jobs.run(load_the_rest)
        return mode

    return Loading(work, finish, paint_the_room)
