"""Things that the window says: toasts, and the banner that holds a hint."""

import math
import sys
from contextlib import suppress
from dataclasses import dataclass

from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect

_MOST = 4  # toasts at once
_FADE = 0.25  # s


@dataclass
class Toast:
    text: str
    problem: bool
    left: float  # s
    icon: str
    quiet: bool  # It looks like a hint.
    age: float = 0.0


class Toasts:
    def __init__(self) -> None:
        self.showing: list[Toast] = []
        self.clearance = theme.MARGIN  # points to leave free beneath them
        self.slot: Rect | None = None  # For one frame, they hang from the top of this instead.
        self.bottom = 0.0  # points: how far down they then reach

    @property
    def steady_for(self) -> float:
        """Seconds until they need drawing again."""
        if any(min(toast.age, toast.left - _FADE) < _FADE for toast in self.showing):
            return 0.0
        return _FADE if self.showing else math.inf

    def tell(self, text: str, problem: bool = False, icon: str = "tick", quiet: bool = False) -> None:
        seconds = min(2.0 + len(text) / (12 if problem else 20), 15.0)
        # Problems stay to be read; news gives way to the next.
        others = [toast for toast in self.showing if toast.problem and toast.text != text]
        age = next((toast.age for toast in self.showing if toast.text == text), 0.0)  # It does not blink.
        toast = Toast(text, problem, seconds, "alert" if problem else icon, quiet, age)
        self.showing = [*others, toast][-_MOST:]

    def announce(self, text: str) -> None:
        """Tell the terminal too, where it can be copied."""
        with suppress(OSError):  # The terminal may have gone.
            print(text, flush=True)
        self.tell(text)

    def complain(self, problem: object) -> None:
        text = str(problem)
        with suppress(OSError):
            print(f"balloon: {text}", file=sys.stderr, flush=True)
        self.tell(text[0].upper() + text[1:] if text.startswith("cannot ") else text, problem=True)

    def draw(self, ui: Canvas, seconds: float) -> None:
        slot, self.slot = self.slot, None
        edge = slot.y if slot else ui.window.h - ui.ease("toasts", self.clearance)
        wrap = min(560.0, slot.w - 58 if slot else ui.window.w - 110)
        for toast in reversed(self.showing):
            step = min(seconds, _FADE)  # A stall does not use up reading time.
            toast.age, toast.left = toast.age + step, toast.left - step
            shown = min(1.0, toast.age / _FADE, max(toast.left, 0) / _FADE)
            size = 17 if not slot or ui.measure(toast.text)[0] <= wrap else 16
            width, height = ui.measure(toast.text, size, wrap=wrap)
            if slot:
                box = _within(ui, slot._replace(y=edge - 8 * (1 - shown)), width + 58, height + 12)
            else:
                top = edge - height - 22 + 8 * (1 - shown)
                box = Rect((ui.window.w - width - 58) / 2, top, width + 58, height + 22)
            middle = box.center[1]
            with ui.on_top():
                paper, ink = (theme.PAPER, theme.INK) if toast.quiet else (theme.INK, theme.PAPER)
                ui.card(box, 14, theme.faded(paper, shown))
                ui.icon(
                    toast.icon,
                    (box.x + 23, middle),
                    theme.faded(theme.TEAL if toast.quiet else theme.SUN, shown),
                    20,
                )
                ui.text(toast.text, (box.x + 42, middle), theme.faded(ink, shown), size, wrap=wrap)
            edge += (box.h + 8) * shown * (1 if slot else -1)
        self.bottom = edge - 8 if slot else 0.0
        self.showing = [toast for toast in self.showing if toast.left > 0]


def _within(ui: Canvas, slot: Rect, width: float, height: float) -> Rect:
    """In the middle of the window, but moved aside to stay in the slot."""
    left = max(min((ui.window.w - width) / 2, slot.right - width), slot.x)
    return Rect(left, slot.y + max(slot.h - max(height, 40), 0) / 2, width, max(height, 40))


def banner(
    ui: Canvas, slot: Rect, parts: tuple[str, ...], progress: float | None = None, tip: bool = False
) -> float:
    """A hint, in smaller type if it is long. Every other part is a key. Returns how far down it reaches.

    A `tip` is dark, like the tooltip that it stands for.
    """
    for size in (19, 17, 16):
        if (prose := widgets.Prose(ui, parts, size, slot.w - 36)).lines == 1:
            break
    shown = ui.ease(f"banner {parts}", 1, start=0)
    box = _within(ui, slot._replace(y=slot.y - 8 * (1 - shown)), prose.width + 36, prose.height + 8)
    with ui.panel("banner", box, 20, passive=True):
        if tip:
            ui.rect(box, theme.INK, 20)
        if progress is not None:
            bar = Rect(box.x + 18, box.bottom - 8, box.w - 36, 4)
            ui.rect(bar, theme.WELL, 2)
            ui.rect(bar._replace(w=4 + (bar.w - 4) * ui.ease("banner progress", progress)), theme.ACCENT, 2)
        ink = theme.faded(theme.PAPER if tip else theme.INK, shown)
        prose.draw((box.x + 18, box.center[1] - prose.height / 2), ink)
    return slot.y + box.h
