"""Opens the window and runs its frames until it closes."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from balloon_app.base.errors import UserError
from balloon_app.shell.input.gamepad import Gamepad, read_pad
from balloon_app.shell.input.keys import Actions
from balloon_app.shell.launch import Launch
from balloon_app.shell.loading import Loading
from balloon_app.shell.mode import Mode
from balloon_app.shell.services import Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell
from balloon_app.shell.window import Window
from balloon_app.ui.inputs import Click, Intent, Move, PadState

SHORTEST_FRAME = 1 / 250  # s; holds the pace where the driver ignores vertical sync


@contextmanager
def _importing_numba() -> Iterator[None]:
    """Import numba while the block waits for the window system."""
    thread = threading.Thread(target=import_module, args=("numba",))
    thread.start()
    try:
        yield
    finally:
        thread.join()  # Two threads inside its circular imports could see half a module.


def run(launch: Launch, actions: Actions, first_mode: Callable[[Services], Mode]) -> int:
    gc.set_threshold(50_000)  # Loading makes a million objects and little garbage.
    with _importing_numba():
        window = Window(Loading.title, launch.size)
    settings = Settings(actions=actions)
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
    pad, services = Gamepad(), shell.services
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
        services.pad = read_pad() if window.focused else PadState()
        # Followed even when a mode reads the pad itself, so that a held button is not pressed anew later.
        pad_events = pad.events(services.pad, min(seconds, 0.1), size)
        if services.pad_as_pointer:
            events += pad_events
        else:
            events += [event for event in pad_events if isinstance(event, Intent | Click) and not event.down]
            pad.pointer = None
        shell.pad_pointer = pad.pointer
        shell.frame(events, seconds, window.fbo, size, window.density)
        window.show_cursor(shell.cursor)
        window.present()
        if window.title != shell.mode.title:
            window.title = shell.mode.title
        time.sleep(max(0.0, now + SHORTEST_FRAME - time.perf_counter()))
