"""What has been typed, its font, each line's size and colour, and what can be done to all the letters."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from balloon_app.making.text import emoji
from balloon_app.scene.colours import METALS
from balloon_app.shell.panels.actions import TogglePopup
from balloon_app.toy.features.cards.rules.banner import LINE_SIZES, RAINBOW, Words
from balloon_app.toy.features.cards.rules.edits import ColourWords, FillWords, FreeWords, PopWords, SizeLine
from balloon_app.toy.features.cards.tools import WordsStatus
from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.colour_picker import colour_picker
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.tool_options import ToolOptions, above, text_option_field
from balloon_app.toy.rules.command import SetOption
from balloon_app.toy.text_entry import typed
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.text_field import draw_line

Actions = Iterator[PanelAction]

_SIDE = 224.0  # points, for the buttons; as are the next
_ROW, _GAP = 28.0, 5.0
_KEY = 38.0
_FONT_ROW, _FONT_LIST = 34.0, (380.0, 300.0)
_KEYS_ACROSS = 8
_EMOJI = [characters[0] for characters in emoji.DRAWINGS.values()]


@dataclass(frozen=True)
class Colouring:
    by_line: bool = False


def _draw(ui: Canvas, status: PanelStatus, box: Rect) -> Actions:
    shown, words = status.of_tool, status.toy.options[Words]
    assert isinstance(shown, WordsStatus)
    line = words.line if status.toy.options[Colouring].by_line else None
    colours = shown.banner.colours_of(line)
    column = widgets.Column(box._replace(w=box.w - _SIDE - 12))
    yield from text_option_field(ui, column.row(74, 7), words, "Type your words")
    if colour := colour_picker(ui, column.row(46), colours[0] if len(colours) == 1 else None):
        yield ColourWords((colour,), line)

    column = widgets.Column(Rect(box.right - _SIDE, box.y, _SIDE, box.h))
    for popup, cell in zip(("font", "emoji"), widgets.split(column.row(_ROW, _GAP), 2, _GAP), strict=True):
        if widgets.button(ui, f"{popup.title()}…", cell, status.popup == popup):
            yield TogglePopup(popup)
    row, (least, most), size = column.row(_ROW, _GAP), LINE_SIZES, shown.banner.size_of(words.line)
    share, press = widgets.slider(ui, f"Line {words.line + 1} size", row, (size - least) / (most - least), 74)
    if press.held and (wanted := round(least + share * (most - least), 1)) != size:
        yield SizeLine(words.line, wanted)
    scope, *cells = widgets.split(column.row(_ROW, _GAP), 3, _GAP)
    label = "All lines" if line is None else f"Line {line + 1}"
    if widgets.button(
        ui, label, scope, line is not None, "colour scope", "Colour all lines, or only the cursor's"
    ):
        yield SetOption(Colouring(line is None))
    for (name, mixture), cell in zip(
        {"Metals": tuple(METALS.values()), "Rainbow": RAINBOW}.items(), cells, strict=True
    ):
        if widgets.button(ui, name, cell, colours == mixture):
            yield ColourWords(mixture, line)
    row = column.row(_ROW)
    deeds = {
        "Call back" if shown.free else "Set free": FreeWords(not shown.free),
        "Blow up" if shown.slack else "Let down": FillWords(shown.slack),
        "Pop": PopWords(),
    }
    for (label, deed), cell in zip(deeds.items(), widgets.split(row, 3, _GAP), strict=True):
        if widgets.button(ui, label, cell) and words.text:
            yield deed
    if not words.text:
        ui.rect(row, theme.faded(theme.PAPER, 0.6))
    if picker := {"font": _fonts, "emoji": _emoji}.get(status.popup):
        yield from picker(ui, words, above(ui, box).inset(6))


def _beside(room: Rect, width: float, height: float) -> Rect:
    """In the corner, where it hides least of the words."""
    return Rect(room.right - width - 8, room.bottom - min(height, room.h), width, min(height, room.h))


def _emoji(ui: Canvas, words: Words, room: Rect) -> Actions:
    height = _KEY * -(-len(_EMOJI) // _KEYS_ACROSS) + 20
    with ui.panel(
        "emoji", _beside(room, _KEY * _KEYS_ACROSS + 20, height), height=height, raised=True
    ) as page:
        for index, character in enumerate(_EMOJI):
            row, column = divmod(index, _KEYS_ACROSS)
            cell = Rect(page.x + 10 + column * _KEY, page.y + 10 + row * _KEY, _KEY, _KEY)
            press = ui.press(f"type {character}", cell)
            ui.picture(character, cell.center, _KEY - 4, theme.WHITE, emoji.drawing)
            ui.rect(cell, theme.faded(theme.SUN, 0.3 * press.glow), 10)
            if press.clicked:
                yield from (SetOption(typed(words, character)[0]), TogglePopup())


@lru_cache(maxsize=1)
def _font_names(text: str) -> list[str]:
    from balloon_app.making.text.fonts import font_names

    return font_names(text)


def _fonts(ui: Canvas, words: Words, room: Rect) -> Actions:
    """Each shows the cursor's line as it would set it."""
    from balloon_app.making.text import fonts, plain_type

    sample = words.text.split("\n")[words.line].strip()[:24] or "Happy day"
    names, box = _font_names(sample), _beside(room, *_FONT_LIST)
    with ui.panel("fonts", box, height=_FONT_ROW * (len(names) + 1) + 20, raised=True) as page:
        column = widgets.Column(page.inset(10))
        for index, name in enumerate(names):
            if not box.y - _FONT_ROW < (row := column.row(_FONT_ROW)._replace(w=page.w - 26)).y < box.bottom:
                continue
            press, on = ui.press(f"font {name}", row), name == (words.font or names[0])
            ui.rect(row, theme.SUN if on else theme.faded(theme.WELL, press.glow), 10)
            ui.text(
                widgets.fitting_end(ui, name, 130, 15), (row.right - 8, row.center[1]), theme.MUTED, 15, 1
            )
            line, space = (
                plain_type.line_of(sample, fonts.typeface(name)),
                row._replace(x=row.x + 10, w=row.w - 160),
            )
            draw_line(ui, f"font {index % 16}", line, space.x, space, 13)
            if press.clicked:
                yield SetOption(replace(words, font=name))
        ui.text("Or drop a font's file on the window.", column.row(_FONT_ROW).center, theme.MUTED, 15, 0.5)


def _reads(status: PanelStatus) -> object:
    return status.of_tool, status.toy.options[Words], status.toy.options[Colouring]


OPTIONS = ToolOptions("words", 570, 4 * _ROW + 3 * _GAP, _draw, reads=_reads)
