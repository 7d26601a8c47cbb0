"""The desktop window: moderngl-window on glfw, reporting what happens as a queue of events."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from balloon_app.shell.input.wheel import WheelMeter

# Under Wayland, X11 (where there is one) gives the window a frame, an icon and its place after fullscreen.
if os.environ.get("DISPLAY"):
    os.environ.setdefault("PYGLFW_LIBRARY_VARIANT", "x11")

import glfw
import moderngl
from moderngl_window.context.glfw import Window as GlfwWindow

from balloon_app.base.errors import UserError
from balloon_app.render.glfw_start import start_glfw
from balloon_app.shell.input.keys import EDITING_KEYS, KEY_NAMES
from balloon_app.shell.launch import NoDisplay
from balloon_app.ui import icons
from balloon_app.ui.inputs import Button, Click, Drop, Focus, Input, Key, Move, Point, TextKey, Typed, Wheel

_CODES = {name: getattr(glfw, f"KEY_{constant}") for name, constant in KEY_NAMES.items()}
_NAMES = {code: name for name, code in _CODES.items()}
_CONTROL = glfw.MOD_SUPER | glfw.MOD_CONTROL if sys.platform == "darwin" else glfw.MOD_CONTROL
_MODIFIER_KEYS = {
    **dict.fromkeys((glfw.KEY_LEFT_CONTROL, glfw.KEY_RIGHT_CONTROL), glfw.MOD_CONTROL),
    **dict.fromkeys((glfw.KEY_LEFT_SUPER, glfw.KEY_RIGHT_SUPER), glfw.MOD_SUPER),
}
_TYPING_KEYS = (glfw.KEY_ENTER, glfw.KEY_KP_ENTER)
_BY_WORD = glfw.MOD_ALT if sys.platform == "darwin" else glfw.MOD_CONTROL
_CURSOR_SIZE = 32  # px, at normal density

Area = tuple[int, int, int, int]  # left, top, width, height


def _current_context() -> moderngl.Context:
    # Asking glfw for the functions works with GLX, EGL, WGL and NSGL alike.
    loader = SimpleNamespace(load_opengl_function=lambda name: glfw.get_proc_address(name) or 0)
    moderngl.init_context(loader)
    return moderngl.get_context()


class Window(GlfwWindow):
    def __init__(self, title: str, size: tuple[int, int] | None) -> None:
        """Open a window of this many pixels, or of one that suits the screen."""
        self._events: list[Input] = []
        self._pointer: Point = (-1.0, -1.0)
        self._modifiers_held = 0
        self._cursors: dict[str, Any] = {"": None}
        self._cursor_name = ""
        self._wheel = WheelMeter(smooth=sys.platform == "darwin")
        self._windowed: Area | None = None  # its place before fullscreen
        self._exposed = False

        glfw.ERROR_REPORTING = "ignore"  # Such errors as matter show in return values.
        if not start_glfw():
            raise NoDisplay("no display was found; `balloon render -o demo.gif` works without one")
        glfw.window_hint_string(glfw.X11_CLASS_NAME, "Balloon")
        try:
            super().__init__(
                title=title,
                size=size or _comfortable_size(),
                visible=False,
                context_creation_func=_current_context,
            )
        except ValueError:
            raise UserError(
                "cannot open a window with OpenGL 3.3; update the graphics driver (on Linux, install Mesa)"
            ) from None
        if size and self.pixels != size:  # The system took them for points.
            width, height = (round(side / self._pixels_per_unit()) for side in size)
            glfw.set_window_size(self._window, width, height)
        glfw.set_window_refresh_callback(self._window, self._refresh)
        glfw.set_drop_callback(self._window, self._dropped)  # type: ignore[arg-type]
        glfw.set_window_icon(self._window, 1, icons.window_icon())  # type: ignore[arg-type]
        self.visible = True

    def take_events(self, wait: float = 0.0) -> list[Input]:
        """All that happened since the last call, waiting up to `wait` seconds for something to."""
        try:
            if wait > 0:
                glfw.wait_events_timeout(wait)
            else:
                glfw.poll_events()
        except UnicodeDecodeError as error:  # glfw takes the name of a dropped file for UTF-8.
            self._events.append(Drop(Path(os.fsdecode(error.object))))
        events, self._events = self._events, []
        return events

    def take_exposure(self) -> bool:
        """Whether the system has asked for the picture again since the last call."""
        exposed, self._exposed = self._exposed, False
        return exposed

    def make_current(self) -> None:
        glfw.make_context_current(self._window)

    def present(self) -> None:
        glfw.swap_buffers(self._window)

    @property
    def pixels(self) -> tuple[int, int]:
        width, height = glfw.get_framebuffer_size(self._window)
        return width, height

    @property
    def density(self) -> float:
        """Pixels per point: 2 on a typical HiDPI screen."""
        return float(glfw.get_window_content_scale(self._window)[0]) or 1.0

    @property
    def minimised(self) -> bool:
        return bool(glfw.get_window_attrib(self._window, glfw.ICONIFIED)) or 0 in self.pixels

    @property
    def focused(self) -> bool:
        return bool(glfw.get_window_attrib(self._window, glfw.FOCUSED))

    def legends(self) -> dict[str, str]:
        """What the letter and punctuation keys bear in the current layout, by position."""
        borne = {
            name: glfw.get_key_name(code, 0)
            for name, code in _CODES.items()
            if len(name) == 1 and not name.isdigit()
        }
        return {name: legend.upper()[:1] for name, legend in borne.items() if legend}

    def toggle_fullscreen(self) -> None:
        """It fills the monitor that holds most of it."""
        if area := self._windowed:
            self._windowed = None
            glfw.set_window_monitor(self._window, None, *area, glfw.DONT_CARE)  # type: ignore[arg-type]
        elif monitors := glfw.get_monitors():
            self._windowed = area = (*glfw.get_window_pos(self._window), *glfw.get_window_size(self._window))
            monitor = max(monitors, key=lambda monitor: _overlap(area, _area_of(monitor)))
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(self._window, monitor, 0, 0, *mode.size, mode.refresh_rate)
        glfw.swap_interval(1)  # Some drivers forget it.

    def copy(self, text: str) -> None:
        glfw.set_clipboard_string(self._window, text)

    def pasted(self) -> str:
        return (glfw.get_clipboard_string(self._window) or b"").decode(errors="replace")  # type: ignore[union-attr]

    def show_cursor(self, icon: str) -> None:
        """Point with this icon, or with the system's arrow for ""."""
        if icon not in self._cursors:
            size = round(_CURSOR_SIZE * self.density / self._pixels_per_unit())
            image, (x, y) = icons.cursor(icon, size)
            self._cursors[icon] = glfw.create_cursor(image, x, y)  # type: ignore[arg-type]
        if icon != self._cursor_name:
            self._cursor_name = icon
            glfw.set_cursor(self._window, self._cursors[icon])

    def _pixels_per_unit(self) -> float:
        """Asked each time: scaling, or a move to another monitor, changes it without a word."""
        pixels, units = self.pixels[0], glfw.get_window_size(self._window)[0]
        return float(pixels / units) if pixels and units else 1.0

    def set_default_viewport(self) -> None:
        """Each frame sets its own; the inherited one divides by zero in a window with no height."""

    def glfw_key_event_callback(self, window: Any, key: int, scancode: int, action: int, mods: int) -> None:
        if key in _MODIFIER_KEYS:  # The wheel's callback is told of no modifiers.
            bit = _MODIFIER_KEYS[key]
            self._modifiers_held = self._modifiers_held & ~bit | (0 if action == glfw.RELEASE else bit)
        if key in _NAMES and action != glfw.REPEAT:
            shift, ctrl, alt = (bool(mods & bit) for bit in (glfw.MOD_SHIFT, _CONTROL, glfw.MOD_ALT))
            self._events.append(Key(_NAMES[key], action == glfw.PRESS, shift, ctrl, alt))
        if key in _TYPING_KEYS and action != glfw.RELEASE and not mods & glfw.MOD_ALT:
            self._events.append(Typed("\n"))
        if _NAMES.get(key) in EDITING_KEYS and action != glfw.RELEASE:
            self._events.append(
                TextKey(_NAMES[key].lower(), bool(mods & glfw.MOD_SHIFT), bool(mods & _BY_WORD))
            )

    def glfw_char_callback(self, window: Any, codepoint: int) -> None:
        self._events.append(Typed(chr(codepoint)))

    def glfw_mouse_event_callback(self, window: Any, xpos: float, ypos: float) -> None:
        scale = self._pixels_per_unit()
        self._pointer = (xpos * scale, ypos * scale)
        self._events.append(Move(self._pointer))

    def glfw_cursor_enter(self, window: Any, enter: int) -> None:
        if not enter and not any(glfw.get_mouse_button(window, button) for button in Button):
            self._events.append(Move((-1.0, -1.0)))

    def glfw_mouse_button_callback(self, window: Any, button: int, action: int, mods: int) -> None:
        if self._pointer == (-1.0, -1.0):  # The window opened under a mouse that has not moved since.
            self.glfw_mouse_event_callback(window, *glfw.get_cursor_pos(window))
        if button <= Button.MIDDLE:
            shift = bool(mods & glfw.MOD_SHIFT)
            self._events.append(Click(self._pointer, Button(button), action == glfw.PRESS, shift))

    def glfw_mouse_scroll_callback(self, window: Any, x_offset: float, y_offset: float) -> None:
        self._events.append(
            Wheel(self._wheel.notches(y_offset, glfw.get_time()), bool(self._modifiers_held & _CONTROL))
        )

    def glfw_window_focus(self, window: Any, focused: int) -> None:
        self._events.append(Focus(bool(focused)))

    def _refresh(self, window: Any) -> None:
        self._exposed = True

    def _dropped(self, window: Any, paths: list[str]) -> None:
        self._events += [Drop(Path(path)) for path in paths[:1]]


def _area_of(monitor: Any) -> Area:
    (left, top), (width, height) = glfw.get_monitor_pos(monitor), glfw.get_video_mode(monitor).size
    return left, top, width, height


def _overlap(first: Area, second: Area) -> int:
    width, height = (
        min(first[axis] + first[axis + 2], second[axis] + second[axis + 2]) - max(first[axis], second[axis])
        for axis in (0, 1)
    )
    return max(width, 0) * max(height, 0)


def _comfortable_size() -> tuple[int, int]:
    """1280×720 points, or what fits the screen."""
    monitor = glfw.get_primary_monitor()
    if not monitor:
        return 1280, 720
    _, _, width, height = glfw.get_monitor_workarea(monitor)
    scale = 1.0 if sys.platform == "darwin" else glfw.get_monitor_content_scale(monitor)[0] or 1.0
    return min(1280, round(width / scale)) or 1280, min(720, round(0.9 * height / scale)) or 720
