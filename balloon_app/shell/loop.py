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
from balloon_app.base.tick import TICK
from balloon_app.shell.input.gamepad import Gamepad, PadReader, is_touched
from balloon_app.shell.input.keys import Actions
from balloon_app.shell.launch import Launch
from balloon_app.shell.loading import Loading
from balloon_app.shell.mode import SHORTEST_FRAME, Activity, Mode, Size, frame_interval
from balloon_app.shell.services import Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell
from balloon_app.shell.window import Window
from balloon_app.ui.inputs import Click, Input, Intent, Move, PadState

POLL = 0.05  # s between looks at the gamepad and at background work, which send no events
GC_THRESHOLD = 50_000  # objects. Loading makes a million of them, and little garbage.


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
    gc.set_threshold(GC_THRESHOLD)
    with _importing_numba():
        window = Window(Loading.title, launch.size)
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, lambda *_: window.close())
    settings = Settings(actions=actions)
    with suppress(UserError):  # Only a courtesy: the file shows what can be set.
        settings.save()
    services = Services(window.ctx, window, settings, launch)
    shell = Shell(services, first_mode(services))
    try:
        _run_frames(window, shell)
        _finish_clips(window, shell)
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
    reader, pad, services = PadReader(), Gamepad(), shell.services
    before = time.perf_counter()  # when the last frame began
    since_input = 0.0  # s; a slow frame counts for little, as the controls take a few frames to settle

    def interval() -> float:
        return frame_interval(shell.mode.activity, window.focused, since_input, shell.longest_wait)

    while not window.is_closing:
        time.sleep(max(0.0, before + SHORTEST_FRAME - time.perf_counter()))
        services.throttled |= interval() > SHORTEST_FRAME
        wait = POLL if window.minimised else min(before + interval() - time.perf_counter(), POLL)
        events = window.take_events(wait)
        now, size = time.perf_counter(), window.pixels
        if window.minimised:
            for event in events:
                shell.handle(event)
            shell.rest()
            before = now
            continue
        was_touched, services.pad = is_touched(services.pad), reader.read() if window.focused else PadState()
        if window.take_exposure() or events or was_touched or is_touched(services.pad):
            since_input = 0.0
        elif now - before < interval():
            continue
        seconds, before = now - before, now
        woken = services.throttled and interval() == SHORTEST_FRAME
        if woken and shell.mode.activity in (Activity.STILL, Activity.PAUSED):
            seconds = min(seconds, TICK)  # What woke it is new, and must not be played into the wait.
        events += _pad_events(pad, shell, events, seconds, size)
        shell.frame(events, seconds, window.fbo, size, window.density)
        window.show_cursor(shell.cursor)
        window.present()
        if window.title != shell.mode.title:
            window.title = shell.mode.title
        since_input, services.throttled = since_input + min(seconds, 0.1), False


def _pad_events(pad: Gamepad, shell: Shell, others: list[Input], seconds: float, size: Size) -> list[Input]:
    if any(isinstance(event, Move) for event in others):
        pad.pointer = None
    # Followed even when a mode reads the pad itself, so that a held button is not pressed anew later.
    events = pad.events(shell.services.pad, min(seconds, 0.1), size)
    if not shell.services.pad_as_pointer:
        events = [event for event in events if isinstance(event, Intent | Click) and not event.down]
        pad.pointer = None
    shell.pad_pointer = pad.pointer
    return events


def _finish_clips(window: Window, shell: Shell) -> None:
    """The window stays up for as long as that takes, so that it does not seem to have hung."""
    capture = shell.services.capture
    capture.stop_recording()
    while (progress := capture.saving()) is not None:
        window.title = f"Balloon (saving the clip, {progress:.0%})"
        if not window.minimised:
            shell.draw_saving(progress, 2 * POLL, window.fbo, window.pixels, window.density)
            window.present()
        window.take_events()
        time.sleep(2 * POLL)
