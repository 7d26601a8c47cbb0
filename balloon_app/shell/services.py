"""What every mode shares: settings, keys, messages, sound, files and background work."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import moderngl

from balloon_app.base.errors import UserError
from balloon_app.render.context import is_software
from balloon_app.render.quality import Quality
from balloon_app.shell.capture.recorder import Recording
from balloon_app.shell.input.keys import Keymap
from balloon_app.shell.launch import Launch
from balloon_app.shell.outputs import write_new
from balloon_app.shell.settings import Settings
from balloon_app.ui.inputs import Intent, PadState
from balloon_app.ui.notices import Toasts

if TYPE_CHECKING:
    from balloon_app.audio.director import Heard
    from balloon_app.audio.soundtrack import Listener, Soundtrack

Result = TypeVar("Result")


class Desktop(Protocol):
    """What the controls ask of the window."""

    def legends(self) -> dict[str, str]: ...
    def toggle_fullscreen(self) -> None: ...
    def copy(self, text: str) -> None: ...
    def close(self) -> None: ...


class NoDesktop:
    """Stands where the window would be, when drawing off screen."""

    closed = fullscreen = False
    clipboard = ""

    def legends(self) -> dict[str, str]:
        return {}

    def toggle_fullscreen(self) -> None:
        self.fullscreen = not self.fullscreen

    def copy(self, text: str) -> None:
        self.clipboard = text

    def close(self) -> None:
        self.closed = True


def chosen_quality(ctx: moderngl.Context, name: str) -> Quality:
    if name != "auto":
        return Quality(name)
    return Quality.LOW if is_software(ctx) else Quality.HIGH


class Services:
    def __init__(self, ctx: moderngl.Context, desktop: Desktop, settings: Settings, launch: Launch) -> None:
        self.ctx, self.desktop, self.settings, self.launch = ctx, desktop, settings, launch
        self.output = (launch.output or Path(settings["files.output"]).expanduser()).absolute()
        self.quality = chosen_quality(ctx, launch.quality or settings["window.quality"])
        self.muted: bool = launch.mute or settings["sound.mute"]
        self.sound: Soundtrack | None = None  # until it has loaded
        self.sound_lock = threading.Lock()  # held while it loads
        self.pad = PadState()
        self.pad_as_pointer = True  # False while a mode reads `pad` itself
        self.recording: Recording | None = None
        self.toasts = Toasts()
        self.tried: set[str] = set()  # what the player has found, so that hints can move on
        self.popup = ""  # the menu or sheet that is open
        self.rebinding = ""  # the action that the next key press will be bound to
        self.requests: list[Intent] = []  # from on-screen buttons, for the next frame
        self.controls_seconds = 0.0  # spent drawing the controls in the last frame
        self.find_keys()
        self._worker = ThreadPoolExecutor(1, "files")
        self._jobs: list[tuple[Future[Any], Callable[[Any], object]]] = []
        for problem in settings.problems:
            self.toasts.complain(problem)

    def find_keys(self) -> None:
        """Lay the bindings out on the keyboard as it is now."""
        self.keymap = Keymap(self.settings.keys, self.desktop.legends())

    def request(self, action: str) -> None:
        self.requests.append(Intent(action))

    def toggle_popup(self, name: str) -> None:
        self.popup, self.rebinding = "" if self.popup == name else name, ""

    def save_settings(self) -> None:
        self.find_keys()
        try:
            self.settings.save()
        except UserError as error:
            self.toasts.complain(f"{error}. The change holds until you quit.")

    def hear(self, events: "Iterable[Heard]", listener: "Listener") -> None:
        """Sound one tick's events."""
        for sound in self.soundtracks():
            sound.hear(events, listener)

    def soundtracks(self) -> "list[Soundtrack]":
        """The one that plays, and the one that a clip is recording."""
        return [sound for sound in (self.sound, self.recording and self.recording.sound) if sound]

    def in_background(
        self, work: Callable[[], Result], then: Callable[[Result], object] = lambda _: None
    ) -> None:
        """Do `work` on the worker thread and `then` on this one. A UserError becomes a toast."""
        self.when_done(self._worker.submit(work), then)

    def when_done(self, job: Future[Result], then: Callable[[Result], object]) -> None:
        self._jobs.append((job, then))

    def write(self, stem: str, suffix: str, write: Callable[[Path], object]) -> None:
        """Make a new file in the output folder, and say where."""
        self.in_background(lambda: write_new(self.output, stem, suffix, write), self.say_saved)

    def say_saved(self, path: Path) -> None:
        self.toasts.announce(f"Saved {path}")

    def collect(self, patiently: bool = False) -> None:
        """Take the results of finished background work; `patiently`, of all of it."""
        finished = wait([job for job, _ in self._jobs], None if patiently else 0).done
        for job, then in [entry for entry in self._jobs if entry[0] in finished]:
            self._jobs.remove((job, then))
            try:
                then(job.result())
            except UserError as error:
                self.toasts.complain(error)

    def close(self) -> None:
        if self.sound:
            self.sound.muted = True
        self.collect(patiently=True)
        if self.sound:
            self.sound.close()
        self._worker.shutdown()
