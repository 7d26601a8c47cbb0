"""Getting from an empty window to the toy, quickly."""

import gc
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
from balloon_app.toy import precompile
from balloon_app.toy.cave_door import CaveDoor
from balloon_app.toy.files import make_toy
from balloon_app.toy.precompile import Precompiler
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.frame import Frame

if TYPE_CHECKING:
    from balloon_app.mesh.skin import Skin
    from balloon_app.toy.draw.renderer import Renderer
    from balloon_app.toy.rules.toy import Toy


def load_toy(services: Services, cave: CaveDoor) -> Mode:
    """The loading screen that becomes the toy."""

    can_draw = threading.Event()
    paintings = 0
    notes: list[str] = []
    launch = services.launch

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

    @cache
    def start_workers() -> Precompiler:
        workers = precompile.count_cores() - 1
        return Precompiler((*precompile.first_tasks(workers), *precompile.LATER), workers)

    def work(report: Report) -> "Toy":
        from balloon_app.base.jit import on_compile

        report(0.1)
        with on_compile(start_workers):
            precompile.warm_up_drawing()
            can_draw.set()
            if not start_workers.cache_info().currsize:  # Decoding needs no GIL, and a core is free.
                services.jobs.run(services.speakers.load)
            report(0.2)
            precompile.warm_up_first_scene()
            report(0.7)
            import_module("balloon_app.toy.mode")  # now, while the window waits for GL
            services.speakers.load()
            if launch.scene or launch.saved or launch.model or launch.look:
                precompile.warm_up_toy()
        return make_toy(launch, report=lambda done: report(0.8 + 0.2 * done), tell=notes.append)

    def load_the_rest(skins: "list[Skin]") -> None:
        """All that a first mark, face or material would otherwise wait for in mid-play."""
        from balloon_app.base.jit import on_compile
        from balloon_app.scene.decor.baking import ready_to_decorate

        for task in (precompile.warm_up_toy, precompile.warm_up_kinds):
            if start_workers.cache_info().currsize:  # Compiling in this process would make play stutter.
                start_workers().wait(task)
            with on_compile(start_workers):  # A first start may have been cut short.
                task()
        ready_to_decorate(skins)
        gc.freeze()  # Loading left a million objects that last. A collection would stall a frame to see that.

    def finish(toy: "Toy") -> Mode:
        from balloon_app.toy.mode import ToyMode

        for note in notes:
            services.toasts.complain(note)
        mode = ToyMode(services, toy, renderer(), cave)
        mode.shelf.greet()
        skins = [one.skin for one in mode.frame.balloons.appearances[:1]]
        rest = threading.Thread(target=load_the_rest, args=(skins,), name="loading", daemon=True)
        mode.after_first_frame = rest.start
        return mode

    return Loading(work, finish, paint_the_room)
