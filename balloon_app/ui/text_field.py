"""A field of text in any script, with a cursor and a selection. The keyboard is its own while it shows."""

from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

from PIL import Image

from balloon_app.ui import theme
from balloon_app.ui.canvas import Canvas, Rect

if TYPE_CHECKING:
    from balloon_app.making.text.plain_type import Line

ROW = 23.0  # points, as are the next
_CAPITAL = 11.0
_PADDING = 11.0
_FONT = "SourceSansPro-Semibold"
_SELECTED = theme.faded(theme.SUN, 0.6)


def text_field(
    ui: Canvas, name: str, box: Rect, text: str, cursor: int, anchor: int | None, prompt: str
) -> tuple[int, int] | None:
    """Returns the cursor and the anchor that a click or a drag asks for. It scrolls to show the cursor."""
    press = ui.press(name, box)
    ui.rect(box, theme.ACCENT, 11)
    ui.rect(box.inset(2), theme.WHITE, 9)
    typed = text.split("\n")
    begins = list(accumulate((len(line) + 1 for line in typed), initial=0))
    rows = int((box.h - 4) // ROW)
    first = max(text.count("\n", 0, cursor) - rows + 1, 0)
    if first and text.count("\n", cursor):  # A line below the cursor shows too, so that it can be clicked.
        first += rows > 2
    row = Rect(box.x + _PADDING, box.center[1] - rows * ROW / 2, box.w - 2 * _PADDING, ROW)
    if not text:
        ui.text(prompt, (row.x + 7, row.center[1]), theme.MUTED, 18)
    start, end = sorted((cursor, cursor if anchor is None else anchor))
    places = []
    for index in range(first, min(first + rows, len(typed))):
        line, begin = _line(typed[index]), begins[index]
        carets = {begin + at: x * _CAPITAL for at, x in line.carets().items()}
        spare = row.w - line.width * _CAPITAL
        left = row.x + spare * line.right_to_left
        if begin <= cursor < begins[index + 1]:
            caret = carets[max(at for at in carets if at <= cursor)]
            left = min(max(left, row.x - caret), row.right - caret)
            ui.rect(Rect(left + caret - 1, row.y + 1, 2, ROW - 2), theme.ACCENT)
        for at, *edges in line.spans():
            low, high = (min(max(left + x * _CAPITAL, row.x), row.right) for x in sorted(edges))
            if start <= begin + at < end:
                ui.rect(Rect(low, row.y, high - low, ROW), _SELECTED)
        draw_line(ui, f"{name} {index - first}", line, left, row)
        places += [
            (abs(ui.pointer[1] - row.center[1]), abs(ui.pointer[0] - left - x), at)
            for at, x in carets.items()
        ]
        row = row._replace(y=row.bottom)
    if not press.held:
        return None
    pointed = min(places)[2]
    return pointed, pointed if press.began and not ui.shift else cursor if anchor is None else anchor


def _line(text: str) -> "Line":
    from balloon_app.making.text import fonts, plain_type  # Late: the first screen has no field.

    return plain_type.line_of(text, fonts.built_in(_FONT))


def draw_line(ui: Canvas, name: str, line: "Line", left: float, row: Rect, capital: float = _CAPITAL) -> None:
    """As much of it as falls within the row."""
    width, skipped = round((row.w + 8) * ui.scale), round((row.x - 4 - left) * ui.scale)
    image = _shown(line, capital * ui.scale, skipped, width)
    top = round(row.center[1] * ui.scale - 0.48 * image.height)
    corner = round((row.x - 4) * ui.scale) / ui.scale, top / ui.scale
    ui.image(name, image, Rect(*corner, width / ui.scale, image.height / ui.scale))


@lru_cache(maxsize=48)
def _shown(line: "Line", capital: float, skipped: int, width: int) -> Image.Image:
    image, margin = line.picture(capital, tuple(theme.INK.to_bytes(4, "little")))
    return image.crop((margin + skipped, 0, margin + skipped + width, image.height))
