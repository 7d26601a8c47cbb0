"""Getting from an empty window to the toy, quickly."""

import threading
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
from balloon_app.toy.precompile import Precompiler
from balloon_app.toy.rules import room
from balloon_app.toy.rules.frame import Frame

if TYPE_CHECKING:
    from balloon_app.toy.draw.renderer import Renderer
    from balloon_app.toy.rules.toy import Toy


def load_toy(services: Services, cave: CaveDoor) -> Mode:
    """The loading screen that becomes the toy."""

    can_draw = threading.Event()
    baking = False
    notes: list[str] = []
    precompiler = Precompiler()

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
        from balloon_app.toy.draw.renderer import warm_up as warm_up_drawing

        can_draw.set()
        from balloon_app.base.jit import on_compile
        from balloon_app.toy.rules.toy import warm_up

        report(0.1)
        with on_compile(precompiler.start):
            warm_up(lambda done: report(0.1 + 0.7 * done))
            warm_up_drawing()
        import_module("balloon_app.toy.mode")  # now, while the window waits for GL
        return make_toy(services.launch, report=lambda done: report(0.8 + 0.2 * done), tell=notes.append)

    def load_sound() -> None:
        precompiler.wait_for_sound()
        services.speakers.load()

    def finish(toy: "Toy") -> Mode:
        from balloon_app.toy.mode import ToyMode

        for note in notes:
            services.toasts.complain(note)
        mode = ToyMode(services, toy, renderer(), cave)
        mode.after_first_frame = lambda: services.jobs.run(load_sound)
        return mode

    return Loading(work, finish, paint_the_room)
