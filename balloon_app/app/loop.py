"""Opens the window and runs its frames until it closes."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from balloon_app.app.gamepad import Gamepad, PadState, read_pad
from balloon_app.app.inputs import Move
from balloon_app.app.launch import Launch, Report
from balloon_app.app.loading import Loading
from balloon_app.app.outputs import make_toy
from balloon_app.app.services import Services
from balloon_app.app.settings import Settings
from balloon_app.app.shell import Mode, Shell
from balloon_app.app.window import Window
from balloon_app.errors import UserError

if TYPE_CHECKING:
    from balloon_app.audio.soundtrack import Soundtrack
    from balloon_app.play.toy import Toy

SHORTEST_FRAME = 1 / 250  # s; holds the pace where the driver ignores vertical sync


def load_toy(services: Services) -> Mode:
    """The loading screen that becomes the toy."""

    def work(report: Report) -> "tuple[Toy, Soundtrack]":
        from balloon_app.app.sound import make_soundtrack
        from balloon_app.play.toy import warm_up
        from balloon_app.render.renderer import warm_up as warm_up_drawing

        report(0.1)
        warm_up(lambda fraction: report(0.1 + 0.65 * fraction))
        toy = make_toy(services.launch)
        warm_up_drawing()
        report(0.85)
        return toy, make_soundtrack(services.settings, live=True)

    def finish(loaded: "tuple[Toy, Soundtrack]") -> Mode:
        from balloon_app.app.toy_mode import ToyMode

        toy, services.sound = loaded
        for problem in services.sound.problems:
            services.toasts.complain(problem)
        return ToyMode(services, toy)

    return Loading(work, finish)


def run(launch: Launch, first_mode: Callable[[Services], Mode] = load_toy) -> int:
    window = Window(Loading.title, launch.size)
    settings = Settings()
    with suppress(UserError):  # Only a courtesy: the file shows what can be set.
        settings.save()
    services = Services(window.ctx, window, settings, launch)
    shell = Shell(services, first_mode(services))
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, lambda *_: window.close())
    try:
        _run_frames(window, shell)
    finally:
        window.visible = False
        shell.close()
        window.destroy()
    if any(thread.name == "loading" for thread in threading.enumerate()):
        # Tearing Python down under a running compiler can crash.
        sys.stdout.flush()
        os._exit(0)
    return 0


def _run_frames(window: Window, shell: Shell) -> None:
    pad = Gamepad()
    before = time.perf_counter()
    while not window.is_closing:
        events = window.take_events(0.1 if window.minimised else 0)
        now = time.perf_counter()
        seconds, before = now - before, now
        size = window.pixels
        if window.minimised or 0 in size:
            for event in events:
                shell.handle(event)
            shell.rest()
            continue
        if any(isinstance(event, Move) for event in events):
            pad.pointer = None
        events += pad.events(read_pad() if window.focused else PadState(), min(seconds, 0.1), size)
        shell.pad_pointer = pad.pointer
        shell.frame(events, seconds, window.fbo, size, window.density)
        window.show_cursor(shell.cursor)
        window.present()
        if window.title != shell.mode.title:
            window.title = shell.mode.title
        time.sleep(max(0.0, now + SHORTEST_FRAME - time.perf_counter()))
