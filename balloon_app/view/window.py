"""A world in a window: the frame loop and its few controls."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

import moderngl

from balloon_app.base.tick import TICK
from balloon_app.physics.world import World
from balloon_app.render.context import is_software
from balloon_app.render.quality import Quality
from balloon_app.shell.launch import NoDisplay
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect, fitting_scale
from balloon_app.ui.inputs import Click, Move
from balloon_app.ui.notices import banner
from balloon_app.view import stretch
from balloon_app.view.camera import Camera, Size
from balloon_app.view.offline import EachTick, check_each_tick, checked_size
from balloon_app.view.renderer import Renderer
from balloon_app.view.snapshot import Colours, Reader
from balloon_app.view.solids import grid_spacing
from balloon_app.view.viewer import Viewer

if TYPE_CHECKING:
    from balloon_app.shell.window import Window

TITLE = "Balloon world"
IDLE_WAIT = 0.1  # s between looks at Ctrl+C while nothing moves
SETTLING_FRAMES = 3  # that the controls take to show a click
HINT = "Drag to look round, scroll to zoom. Click a balloon to poke it, or drag it."


def show(
    world: World,
    each_tick: EachTick = None,
    *,
    size: Size | None = None,
    colours: Colours = None,
    camera: Camera | None = None,
    paused: bool = False,
) -> None:
    """Run the world in a window, in real time, until that is closed.

    `each_tick(world)` is called before every tick. `colours` and `camera` are as for `picture`.
    """
    from balloon_app.shell.window import Window  # Late, so that `picture` needs no window system.

    reader, size = Reader(world, colours, camera), None if size is None else checked_size(size)
    check_each_tick(each_tick)
    with ExitStack() as cleanup:
        try:
            window = Window(TITLE, size)
        except NoDisplay:
            raise NoDisplay("no display was found; `picture` and `record` work without one") from None
        cleanup.callback(window.destroy)
        renderer = Renderer(window.ctx, Quality.LOW if is_software(window.ctx) else Quality.HIGH)
        cleanup.callback(renderer.release)
        ui = Canvas(window.ctx)
        cleanup.callback(ui.release)
        viewer = Viewer(reader, each_tick, window.pixels, bool(paused))
        cleanup.callback(viewer.let_go)
        cleanup.callback(window.make_current)
        _run_frames(window, viewer, renderer, ui)


def _run_frames(window: Window, viewer: Viewer, renderer: Renderer, ui: Canvas) -> None:
    _draw(window, viewer, renderer, ui, 0.0)  # The first tick may have to wait for the compiler.
    before, owed = time.perf_counter(), SETTLING_FRAMES
    while not (window.is_closing or viewer.closed):
        idle = window.minimised or (viewer.paused and not owed)
        events = window.take_events(IDLE_WAIT if idle else before + TICK / 2 - time.perf_counter())
        now = time.perf_counter()
        seconds, before = TICK if idle else now - before, now
        for event in events:
            if isinstance(event, Move | Click):
                ui.handle(event)
            if not (isinstance(event, Click) and event.down and ui.covers(event.at)):
                viewer.handle(event)
        if window.minimised:
            continue
        if events or window.take_exposure() or viewer.size != window.pixels:
            viewer.size, owed = window.pixels, SETTLING_FRAMES
        if viewer.update(seconds) or ui.easing or renderer.solids.easing:
            owed = max(owed, 1 + viewer.paused)
        if owed:
            owed -= 1
            _draw(window, viewer, renderer, ui, seconds)


def _draw(window: Window, viewer: Viewer, renderer: Renderer, ui: Canvas, seconds: float) -> None:
    window.make_current()  # `each_tick` may have drawn a picture.
    draw_frame(window.fbo, window.density, viewer, renderer, ui, seconds)
    window.present()


def draw_frame(
    target: moderngl.Framebuffer,
    density: float,
    viewer: Viewer,
    renderer: Renderer,
    ui: Canvas,
    seconds: float,
) -> None:
    """The world and its controls, on a `target` that has `density` pixels a point."""
    target.use()
    renderer.resize(viewer.size)
    scene = renderer.draw(viewer.shot, viewer.pose, viewer.top_stretch, live=True)
    renderer.ctx.copy_framebuffer(target, scene)
    with ui.frame(target, viewer.size, fitting_scale(viewer.size, density), seconds):
        for action in list(_controls(ui, viewer)):
            viewer.act(action)


def _controls(ui: Canvas, viewer: Viewer) -> Iterator[str]:
    room = ui.window.inset(theme.MARGIN)
    if viewer.shot.stretches is not None:
        box = Rect(room.right - stretch.LEGEND[0], room.y, *stretch.LEGEND)
        ui.image("legend", stretch.legend(viewer.top_stretch, ui.scale), box)
    elif not viewer.handled:
        banner(ui, room._replace(h=40), (HINT,))
    bar = Rect.around((room.center[0], room.bottom - 24), 530, 48)
    with ui.panel("bar", bar):
        buttons = (
            ("pause", "Play" if viewer.paused else "Pause", "Space", viewer.paused),
            ("step", "Step", ".", False),
            ("stretch", "Stretch", "S", viewer.reader.by_stretch),
            ("frame", "Frame all", "F", False),
        )
        cells = widgets.split(bar.inset(8)._replace(w=340), len(buttons), 5)
        for (action, label, key, on), cell in zip(buttons, cells, strict=True):
            if widgets.button(ui, label, cell, on, action, f"Key: {key}"):
                yield action
        middle = bar.center[1]
        ui.text(f"{viewer.shot.time:.2f} s", (bar.x + 425, middle), size=17, align=1)
        if viewer.shot.planes:
            ui.text(
                f"grid {_spelled(grid_spacing(viewer.pose))}", (bar.right - 16, middle), theme.MUTED, 15, 1
            )


def _spelled(metres: float) -> str:
    for unit, length in (("km", 1000), ("m", 1), ("cm", 0.01)):
        if metres > 0.99 * length:
            return f"{metres / length:g} {unit}"
    return f"{1000 * metres:g} mm"
