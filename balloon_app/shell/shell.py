"""One frame of the application: hands input to the controls or the mode, then has both draw.

It needs no window, so tests and benchmarks run it on any framebuffer.
"""

import time
from collections.abc import Iterable

import moderngl

from balloon_app.shell.input.keyboard import types
from balloon_app.shell.mode import Activity, Mode, Size
from balloon_app.shell.panels.actions import SetSetting
from balloon_app.shell.panels.settings_sheet import settings_sheet
from balloon_app.shell.quality_governor import DrawTimer, QualityGovernor
from balloon_app.shell.services import Services
from balloon_app.ui import theme
from balloon_app.ui.canvas import Canvas, fitting_scale
from balloon_app.ui.inputs import Button, Click, Focus, Input, Intent, Key, Move, Point, TextKey, Typed, Wheel
from balloon_app.ui.notices import banner


class Shell:
    def __init__(self, services: Services, mode: Mode) -> None:
        self.services, self.mode = services, mode
        self.ui = Canvas(services.ctx)
        self.pad_pointer: Point | None = None
        self._governor, self._timer = QualityGovernor(), DrawTimer(services.ctx)
        self._pointer: Point = (-1, -1)
        self._held_buttons: dict[Button, bool] = {}  # whether each went down on a control

    @property
    def cursor(self) -> str:
        return "" if self._on_controls() else self.mode.cursor

    @property
    def longest_wait(self) -> float:
        """Seconds that the next frame may be put off, for all that the shell itself shows or does."""
        services = self.services
        if services.capture.recording or services.requests or services.jobs.ready or self.ui.easing:
            return 0.0
        return services.toasts.steady_for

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
        services.jobs.collect()
        following = self.mode.update(seconds, size)
        if following is not self.mode:
            self.mode.release()
            self.mode = following
        self._tend_sound()
        self._draw_scene(seconds, target, size)
        services.capture.offer(target, size, seconds, services.settings["files.clip_format"])
        self.draw_controls(seconds, target, size, density)

    def _draw_scene(self, seconds: float, target: moderngl.Framebuffer, size: Size) -> None:
        services = self.services
        governed = services.quality_choice == "auto" and self.mode.activity == Activity.MOVING
        if not (governed and self._governor.wants_sample(seconds)):
            self.mode.draw(target, size)
            return
        if cost := self._timer.take_seconds(services.quality, size):
            services.quality = self._governor.judge(services.quality, size, cost)
        self._timer.draw(self.mode.draw, target, size, services.quality)

    def draw_controls(
        self, seconds: float, target: moderngl.Framebuffer, size: Size, density: float = 1
    ) -> None:
        started = time.perf_counter()
        scale = fitting_scale(size, density * self.services.settings["window.interface_size"])
        with self.ui.frame(target, size, scale, seconds):
            self.services.toasts.draw(self.ui, seconds)  # First, so that tooltips lie over them.
            if not self.ui.cramped:
                self.mode.draw_controls(self.ui)
                if self.services.popup == "settings":
                    self._draw_settings()
            if self.pad_pointer:
                with self.ui.on_top():
                    at = (self.pad_pointer[0] / scale, self.pad_pointer[1] / scale)
                    for radius, colour in ((9, theme.INK), (7, theme.PAPER), (3.5, theme.ACCENT)):
                        self.ui.disc(at, radius, colour)
        self.services.controls_seconds = time.perf_counter() - started

    def _draw_settings(self) -> None:
        services = self.services
        for action in list(settings_sheet(self.ui, services.settings, services.quality_choice)):
            services.perform(action)

    def draw_saving(
        self, progress: float, seconds: float, target: moderngl.Framebuffer, size: Size, density: float
    ) -> None:
        """In place of a frame, when all that is left to do is to finish a clip."""
        self._tend_sound(audible=False)
        target.use()
        target.clear(*theme.unpacked(theme.WELL), viewport=(0, 0, *size))
        with self.ui.frame(target, size, fitting_scale(size, density), seconds):
            banner(self.ui, self.ui.window, ("Saving the clip…",), progress)

    def rest(self) -> None:
        """In place of a frame, while nothing can be seen: time stands still and sound stops."""
        self.services.jobs.collect()
        self._tend_sound(audible=False)

    def handle(self, event: Input) -> None:
        match event:
            case Key():
                self._key(event)
            case Typed() | TextKey() if not self._typing():
                pass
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
                self.services.keyboard.lay_out()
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

    def _typing(self) -> bool:
        return not self.services.popup and self.services.wants_text()

    def _key(self, key: Key) -> None:
        keyboard = self.services.keyboard
        if key.down and keyboard.rebinding:
            keyboard.rebind(key)
            self.services.save_settings()
        elif key.down and self._typing() and (deed := keyboard.clipboard_deed(key)):
            self.mode.handle(Typed(self.services.desktop.pasted()) if deed == "paste" else TextKey(deed))
        elif key.down and self._typing() and types(key):
            pass
        elif intent := keyboard.intent(key):
            self._act(intent)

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
                muted = not services.speakers.muted
                services.toasts.tell("Sound off" if muted else "Sound on")
                services.perform(SetSetting("sound.mute", muted))
            case "screenshot":
                services.capture.take_screenshot()
            case "record":
                services.capture.toggle_recording()
            case _:
                self.mode.handle(act)

    def _tend_sound(self, audible: bool = True) -> None:
        for problem in self.services.speakers.tend(audible):
            self.services.toasts.complain(problem)

    def close(self) -> None:
        """Finish the files that are being written, and let go of everything."""
        self.mode.release()
        self.services.close()
        self._timer.release()
        self.ui.release()
