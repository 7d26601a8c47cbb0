"""One frame of the application: hands input to the controls or the mode, then has both draw.

It needs no window, so tests and benchmarks run it on any framebuffer.
"""

import time
from collections.abc import Iterable

import moderngl
from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.shell.capture.recorder import LONGEST, Recording
from balloon_app.shell.input.keys import Chord
from balloon_app.shell.mode import Mode, Size
from balloon_app.shell.services import Services
from balloon_app.ui import theme
from balloon_app.ui.canvas import Canvas, fitting_scale
from balloon_app.ui.inputs import Button, Click, Focus, Input, Intent, Key, Move, Point, Wheel


class Shell:
    def __init__(self, services: Services, mode: Mode) -> None:
        self.services, self.mode = services, mode
        self.ui = Canvas(services.ctx)
        self.pad_pointer: Point | None = None
        self._pointer: Point = (-1, -1)
        self._held_keys: dict[str, str] = {}  # the action that each began, by position
        self._held_buttons: dict[Button, bool] = {}  # whether each went down on a control
        self._sound: object = None  # the soundtrack whose problems have been told
        self._screenshots = 0
        self._toggle_recording = False

    @property
    def cursor(self) -> str:
        return "" if self._on_controls() else self.mode.cursor

    def frame(
        self,
        events: Iterable[Input],
        seconds: float,
        target: moderngl.Framebuffer,
        size: Size,
        density: float = 1,
    ) -> None:
        """Take `events`, move on by `seconds`, and draw on `target`, which has `density` pixels a point."""
        services = self.services
        requests, services.requests = services.requests, []
        for event in (*requests, *events):
            self.handle(event)
        services.collect()
        following = self.mode.update(seconds, size)
        if following is not self.mode:
            self.mode.release()
            self.mode = following
        self._tend_sound()
        self.mode.draw(target, size)
        self._keep_pictures(target, size, seconds)
        self.draw_controls(seconds, target, size, density)

    def draw_controls(
        self, seconds: float, target: moderngl.Framebuffer, size: Size, density: float = 1
    ) -> None:
        started = time.perf_counter()
        scale = fitting_scale(size, density * self.services.settings["window.interface_size"])
        with self.ui.frame(target, size, scale, seconds):
            self.services.toasts.draw(self.ui, seconds)  # First, so that tooltips lie over them.
            if not self.ui.cramped:
                self.mode.draw_controls(self.ui)
            if self.pad_pointer:
                with self.ui.on_top():
                    at = (self.pad_pointer[0] / scale, self.pad_pointer[1] / scale)
                    for radius, colour in ((9, theme.INK), (7, theme.PAPER), (3.5, theme.ACCENT)):
                        self.ui.disc(at, radius, colour)
        self.services.controls_seconds = time.perf_counter() - started

    def rest(self) -> None:
        """In place of a frame, while nothing can be seen: time stands still and sound stops."""
        self.services.collect()
        self._tend_sound(audible=False)

    def handle(self, event: Input) -> None:
        match event:
            case Key():
                self._key(event)
            case Intent():
                self._act(event)
            case Click():
                self._click(event)
            case Move():
                self._pointer = event.at
                in_scene = self._held_buttons and not self._on_controls()
                self.ui.handle(Move((-1, -1)) if in_scene else event)
                self.mode.handle(event)
            case Wheel() if self._on_controls():
                self.ui.handle(event)
            case Focus():  # The layout may have changed meanwhile.
                self.services.find_keys()
                self.mode.handle(event)
            case _:
                self.mode.handle(event)

    def _on_controls(self) -> bool:
        """A drag stays with whatever it began on."""
        return any(self._held_buttons.values()) if self._held_buttons else self.ui.covers(self._pointer)

    def _click(self, event: Click) -> None:
        self._pointer = event.at
        if event.down:
            self._held_buttons[event.button] = on_controls = self._on_controls()
            if self.services.popup and not on_controls:
                self.services.toggle_popup("")
        else:
            on_controls = self._held_buttons.pop(event.button, False)
        (self.ui if on_controls else self.mode).handle(event)

    def _key(self, key: Key) -> None:
        services = self.services
        if not key.down:
            action = self._held_keys.pop(key.position, None)
            if action and action not in self._held_keys.values():
                self._act(Intent(action, down=False))
        elif services.rebinding:
            if key.position != "Escape":
                chord = Chord(key.position, key.ctrl, key.alt, key.shift, by_position=True)
                services.settings.bind(services.rebinding, chord)
                services.save_settings()
            services.rebinding = ""
        else:
            services.find_keys()
            if action := services.keymap.action(key):
                self._held_keys[key.position] = action
                self._act(Intent(action, shift=key.shift))

    def _act(self, act: Intent) -> None:
        services = self.services
        match act.name if act.down else "":
            case "quit":
                services.desktop.close()
            case "fullscreen":
                services.desktop.toggle_fullscreen()
            case "help":
                services.toggle_popup("help")
            case "menu":
                services.toggle_popup("" if services.popup else "menu")
            case "mute":
                services.muted = services.settings["sound.mute"] = not services.muted
                services.toasts.tell("Sound off" if services.muted else "Sound on")
                services.save_settings()
            case "screenshot":
                self._screenshots += 1
            case "record":
                self._toggle_recording = not self._toggle_recording
            case _:
                self.mode.handle(act)

    def _tend_sound(self, audible: bool = True) -> None:
        sound, muted = self.services.sound, self.services.muted or not audible
        if sound is not self._sound and sound:
            self._sound = sound
            for problem in sound.problems:
                self.services.toasts.complain(problem)
        if sound and sound.muted != muted:
            sound.muted = muted
        if sound and not muted and (notice := sound.notice()):
            self.services.toasts.complain(notice)

    def _keep_pictures(self, target: moderngl.Framebuffer, size: Size, seconds: float) -> None:
        services = self.services
        for _ in range(self._screenshots):
            picture = Image.frombytes("RGB", size, target.read((0, 0, *size), 4), "raw", "RGBX", 0, -1)
            services.write("balloon", ".png", picture.save)
        toggle, self._toggle_recording, self._screenshots = self._toggle_recording, False, 0
        if recording := services.recording:
            recording.add(target, size, min(seconds, 0.5))
            if toggle or recording.seconds >= LONGEST or recording.saved.done():
                self._stop_recording()
        elif toggle:
            try:
                suffix = "." + services.settings["files.clip_format"]
                services.recording = Recording(services.output, suffix, size, services.sound)
                services.recording.add(target, size, 0)
            except UserError as error:
                services.toasts.complain(error)

    def _stop_recording(self) -> None:
        services = self.services
        if recording := services.recording:
            services.recording = None
            recording.stop()
            services.toasts.announce("Saving the clip…")
            services.when_done(recording.saved, services.say_saved)

    def close(self) -> None:
        """Finish the files that are being written, and let go of everything."""
        self._stop_recording()
        self.services.close()
        self.mode.release()
        self.ui.release()
