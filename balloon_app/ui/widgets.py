"""Buttons, sliders and keycaps."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from balloon_app.ui import theme
from balloon_app.ui.canvas import Canvas, ControlState, Rect
from balloon_app.ui.inputs import Point

KEY_HEIGHT = 22.0  # points
VEIL = 0.68  # the opacity of the paper over a dimmed control


class Column:
    """Hands out rows of a box, top to bottom."""

    def __init__(self, box: Rect) -> None:
        self._box, self.y = box, box.y

    def row(self, height: float, gap: float = 0) -> Rect:
        row = Rect(self._box.x, self.y, self._box.w, height)
        self.y += height + gap
        return row


def split(box: Rect, count: int, gap: float = 0) -> list[Rect]:
    """Equal boxes, side by side."""
    width = (box.w - gap * (count - 1)) / count
    return [Rect(box.x + index * (width + gap), box.y, width, box.h) for index in range(count)]


def key_width(ui: Canvas, key: str) -> float:
    return max(KEY_HEIGHT, ui.measure(key, 15)[0] + 12) if key else 0


def keycap(ui: Canvas, key: str, at: Point, align: float = 0, on_dark: bool = False) -> float:
    """Draw a key, if there is one, and return its width."""
    width = key_width(ui, key)
    if key:
        box = Rect(at[0] - align * width, at[1] - KEY_HEIGHT / 2 - 1, width, KEY_HEIGHT)
        ui.rect(box._replace(y=box.y + 2), theme.MUTED if on_dark else theme.LINE, 6)
        ui.rect(box, theme.PAPER if on_dark else theme.WELL, 6)
        ui.text(key, box.center, size=15, align=0.5)
    return width


class Prose:
    """Text with keys in it, broken into lines no wider than `width`. Every other part is a key."""

    def __init__(self, ui: Canvas, parts: Sequence[str], size: float, width: float) -> None:
        self._ui, self._size = ui, size
        self._runs: list[tuple[str, bool, float, int]] = []  # text, whether it is a key, x and line
        self.width, x, line, gap = 0.0, 0.0, 0, 0.28 * size
        for index, part in enumerate(parts):
            is_key, words = index % 2 == 1, part.split()
            while words:
                count = len(words)
                while (
                    (needed := self._width_of(words[:count], is_key)) > width - x and count > 1 and not is_key
                ):
                    count -= 1
                if x and needed > width - x:
                    x, line = 0.0, line + 1
                    continue
                self._runs.append((" ".join(words[:count]), is_key, x, line))
                self.width, x, words = max(self.width, x + needed), x + needed + gap, words[count:]
        self.lines = line + 1
        self._leading = KEY_HEIGHT + 1 if any(parts[1::2]) else size + 2
        self.height = self.lines * self._leading

    def _width_of(self, words: list[str], is_key: bool) -> float:
        text = " ".join(words)
        return key_width(self._ui, text) if is_key else self._ui.measure(text, self._size)[0]

    def draw(self, corner: Point, colour: int = theme.INK) -> None:
        for text, is_key, x, line in self._runs:
            at = corner[0] + x, corner[1] + (line + 0.5) * self._leading
            keycap(self._ui, text, at) if is_key else self._ui.text(text, at, colour, self._size)


def tooltip(ui: Canvas, beside: Rect, text: str, key: str = "") -> None:
    """Above `beside`, or below it near the top of the window."""
    width = ui.measure(text, 16)[0] + 24 + (key_width(ui, key) + 3 if key else 0)
    x = min(max(beside.center[0] - width / 2, 6), ui.window.w - width - 6)
    box = Rect(x, beside.y - 46 if beside.y > 70 else beside.bottom + 12, width, 34)
    if ui.displaces((text, key), box):
        return
    with ui.on_top():
        ui.rect(box, theme.INK, 11)
        ui.text(text, (box.x + 12, box.center[1]), theme.PAPER, 16)
        keycap(ui, key, (box.right - 7, box.center[1]), 1, on_dark=True)


def dim(ui: Canvas, box: Rect, press: ControlState, refusal: str, radius: float = 10) -> None:
    """Veil a control that cannot act, and say why while the pointer is on it."""
    if refusal:
        ui.rect(box, theme.faded(theme.PAPER, VEIL), radius)
        if press.hovered:
            tooltip(ui, box, refusal)


def _face(
    ui: Canvas, box: Rect, press: ControlState, on: bool, radius: float, rest: int = theme.PAPER
) -> int:
    """Draw a button's background, and return the colour for what goes on it."""
    hovered = theme.WELL if rest == theme.PAPER else theme.LINE
    colour = theme.ACCENT if on else theme.mixed(rest, hovered, press.glow)
    if colour != theme.PAPER:
        ui.rect(box.inset(1.5 if press.held else 0), colour, radius)
    return theme.WHITE if on else theme.INK


def icon_button(
    ui: Canvas,
    name: str,
    box: Rect,
    icon: str,
    tip: str = "",
    key: str = "",
    on: bool = False,
    label: str = "",
    refusal: str = "",
) -> ControlState:
    """An icon on a card; an `icon` in quotes is drawn as text, and `label` goes beneath.

    Here and below, a `refusal` says why the control cannot act now, and dims it.
    """
    press = ui.press(name, box)
    colour = _face(ui, box, press, on and not refusal, 0.3 * box.w)
    at = (box.center[0], box.center[1] - 8) if label else box.center
    if icon.startswith('"'):
        ui.text(icon.strip('"'), at, colour, 23, 0.5, display=True)
    elif icon:
        ui.icon(icon, at, colour, min(0.6 * box.w, 26))
    if label:
        ui.text(label, (at[0], box.bottom - 12), colour if on else theme.MUTED, 15, 0.5)
    if refusal:
        dim(ui, box, press, refusal, 0.3 * box.w)
    elif tip and press.hovered and not press.held:
        tooltip(ui, box, tip, key)
    return press


def button(
    ui: Canvas, label: str, box: Rect, on: bool = False, name: str = "", tip: str = "", refusal: str = ""
) -> bool:
    press = ui.press(name or label, box)
    ui.text(label, box.center, _face(ui, box, press, on, 10, theme.WELL), 16, 0.5)
    if refusal:
        dim(ui, box, press, refusal)
    elif tip and press.hovered and not press.held:
        tooltip(ui, box, tip)
    return press.clicked


def menu_row(
    ui: Canvas, label: str, box: Rect, icon: str, key: str = "", name: str = "", refusal: str = ""
) -> bool:
    press = ui.press(name or label, box)
    _face(ui, box, press, False, 10)
    middle = box.center[1]
    ui.icon(icon, (box.x + 19, middle), theme.MUTED, 19)
    ui.text(label, (box.x + 38, middle))
    ui.text(key, (box.right - 10, middle), theme.MUTED, 15, 1)
    dim(ui, box, press, refusal)
    return press.clicked


def choice(
    ui: Canvas, name: str, box: Rect, options: Sequence[str], chosen: str, refusal: str = ""
) -> str | None:
    """A row of buttons with one lit. Returns the option that was clicked."""
    picked = None
    for option, cell in zip(options, split(box, len(options), 5), strict=True):
        if button(ui, option, cell, option == chosen, f"{name} {option}", refusal=refusal):
            picked = option
    return picked


def tabs(ui: Canvas, name: str, box: Rect, labels: Sequence[str], chosen: str) -> str | None:
    """A row of headings, one of them underlined. Returns the one that was clicked."""
    picked = None
    for label, cell in zip(labels, split(box, len(labels)), strict=True):
        press, on = ui.press(f"{name} tab {label}", cell), label == chosen
        ui.text(label, cell.center, theme.INK if on or press.hovered else theme.MUTED, 18, 0.5, display=True)
        ui.rect(Rect(cell.x, cell.bottom - 1, cell.w, 3 if on else 1), theme.ACCENT if on else theme.LINE)
        picked = label if press.clicked else picked
    return picked


def slider(
    ui: Canvas, label: str, box: Rect, value: float, label_width: float = 96, refusal: str = ""
) -> tuple[float, ControlState]:
    """A labelled slider from 0 to 1, in steps of a hundredth."""
    middle = box.center[1]
    ui.text(label, (box.x, middle), size=16)
    track = Rect(box.x + label_width + 9, middle - 3, box.w - label_width - 18, 6)
    press = ui.press(label, Rect(track.x - 9, box.y, track.w + 18, box.h))
    if press.held and not refusal:
        value = round(min(max((ui.pointer[0] - track.x) / track.w, 0.0), 1.0), 2)
    ui.rect(track, theme.WELL, 3)
    ui.rect(track._replace(w=max(6, track.w * value)), theme.ACCENT, 3)
    knob = (track.x + track.w * value, middle)
    ui.disc(knob, 8 + 1.5 * press.glow, theme.ACCENT)
    ui.disc(knob, 4.5 + press.glow, theme.PAPER)
    dim(ui, box, press, refusal)
    return value, press


def heading(ui: Canvas, text: str, box: Rect) -> None:
    ui.text(text, (box.x, box.center[1]), theme.TEAL, 17, display=True)


def title_bar(ui: Canvas, title: str, box: Rect) -> bool:
    """Returns whether its close button was clicked."""
    ui.text(title, (box.x, box.center[1]), size=27, display=True)
    return icon_button(
        ui, f"close {title}", Rect(box.right - 30, box.center[1] - 17, 34, 34), "close"
    ).clicked


@contextmanager
def sheet(ui: Canvas, name: str, width: float, height: float) -> Iterator[Rect]:
    """A card in the middle of a dimmed window. Yields the space inside its margins."""
    shown = ui.ease(f"sheet {name}", 1, start=0)
    room = ui.window.inset(theme.MARGIN)
    box = Rect.around(
        (room.center[0], room.center[1] + 14 * (1 - shown)), min(width, room.w), min(height, room.h)
    )
    ui.rect(ui.window, theme.faded(theme.SHADOW, 0.35 * shown))
    with ui.panel(name, box, 24, height, raised=True) as page:
        yield page.inset(24)


def fitting_end(ui: Canvas, text: str, width: float, size: float) -> str:
    """As much of the end of `text` as fits."""
    shown = text
    while text and ui.measure(shown, size)[0] > width:
        text = text[1 + len(text) // 16 :]
        shown = "…" + text
    return shown


def fitting_start(ui: Canvas, text: str, width: float, size: float, display: bool = False) -> str:
    """As much of the start of `text` as fits."""
    shown = text
    while text and ui.measure(shown, size, display)[0] > width:
        text = text[: -1 - len(text) // 16]
        shown = text.rstrip() + "…"
    return shown


def path_row(ui: Canvas, row: Rect, path: Path) -> None:
    ui.text(fitting_end(ui, str(path), row.w, 15), (row.x, row.center[1]), theme.MUTED, 15)
