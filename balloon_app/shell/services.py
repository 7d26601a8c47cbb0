"""The parts that every mode shares, put together."""

from collections.abc import Callable
from typing import Any, Protocol

import moderngl

from balloon_app.base.errors import UserError
from balloon_app.base.files import user_path
from balloon_app.render.context import is_software
from balloon_app.render.quality import Quality
from balloon_app.shell.capture.clips import missing_encoder
from balloon_app.shell.capture.window_capture import Capture
from balloon_app.shell.input.keyboard import Keyboard
from balloon_app.shell.input.keys import Keymap
from balloon_app.shell.jobs import Jobs
from balloon_app.shell.launch import Launch
from balloon_app.shell.outputs import OutputFolder
from balloon_app.shell.panels.actions import CopyText, Rebind, ResetKeys, SetSetting, ShellAction, TogglePopup
from balloon_app.shell.settings import Settings
from balloon_app.shell.speakers import Speakers
from balloon_app.ui.inputs import Intent, PadState
from balloon_app.ui.notices import Toasts


class Desktop(Protocol):
    """What the controls ask of the window."""

    def legends(self) -> dict[str, str]: ...
    def toggle_fullscreen(self) -> None: ...
    def copy(self, text: str) -> None: ...
    def pasted(self) -> str: ...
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

    def pasted(self) -> str:
        return self.clipboard

    def close(self) -> None:
        self.closed = True


class Services:
    def __init__(self, ctx: moderngl.Context, desktop: Desktop, settings: Settings, launch: Launch) -> None:
        self.ctx, self.desktop, self.settings, self.launch = ctx, desktop, settings, launch
        self.toasts = Toasts()
        self.jobs = Jobs(self.toasts.complain)
        self.keyboard = Keyboard(settings, desktop.legends)
        self.speakers = Speakers(settings, launch.mute or settings["sound.mute"])
        folder = launch.output or user_path(settings["files.output"])
        self.output = OutputFolder(folder.absolute(), self.jobs, self.toasts.announce)
        self.capture = Capture(self.output, self.speakers, self.toasts)

        self._choose_quality(launch.quality or settings["window.quality"])
        self.throttled = False  # whether this frame was put off to save power
        self.pad = PadState()
        self.pad_as_pointer = True  # False while a mode reads `pad` itself
        self.wants_text: Callable[[], bool] = lambda: False  # Keys that type then fire no actions.
        self.tried: set[str] = set()  # what the player has found, so that hints can move on
        self.medals = 0  # won in the cave's campaign; they unlock stickers
        self.popup = ""  # the menu or sheet that is open
        self.requests: list[Intent] = []  # from on-screen buttons, for the next frame
        self.controls_seconds = 0.0  # spent drawing the controls in the last frame
        for problem in settings.problems:
            self.toasts.complain(problem)

    @property
    def keymap(self) -> Keymap:
        return self.keyboard.keymap

    def request(self, action: str) -> None:
        self.requests.append(Intent(action))

    def toggle_popup(self, name: str) -> None:
        self.popup, self.keyboard.rebinding = "" if self.popup == name else name, ""

    def perform(self, action: ShellAction) -> None:
        match action:
            case Intent():
                self.requests.append(action)
            case TogglePopup(name):
                self.toggle_popup(name)
            case SetSetting(name, value, save):
                self._change(name, value, save)
            case Rebind(name):
                self.keyboard.rebinding = name
            case ResetKeys():
                self.settings.reset_keys()
                self.save_settings()
            case CopyText(text):
                self.desktop.copy(text)
                self.toasts.announce(f"Copied {text}")

    def _change(self, name: str, value: Any, save: bool) -> None:
        if name == "files.clip_format" and (problem := missing_encoder(f".{value}")):
            self.toasts.complain(problem)
            return
        self.settings[name] = value
        # Most settings are read where they are used. These are not.
        if name == "window.quality":
            self._choose_quality(value)
        elif name == "sound.mute":
            self.speakers.muted = value
        elif name.startswith("sound."):
            for sound in self.speakers.tracks():
                sound.set_volume(name.removeprefix("sound."), value)
        if save:
            self.save_settings()

    def _choose_quality(self, name: str) -> None:
        self.quality_choice = name
        if name == "auto":  # where the governor starts
            name = Quality.LOW if is_software(self.ctx) else Quality.HIGH
        self.quality = Quality(name)

    def save_settings(self) -> None:
        self.keyboard.lay_out()
        try:
            self.settings.save()
        except UserError as error:
            self.toasts.complain(f"{error}. The change holds until you quit.")

    def close(self) -> None:
        """Finish the files that are being written."""
        self.capture.stop_recording()
        self.speakers.tend(audible=False)
        self.jobs.close()
        self.speakers.close()
