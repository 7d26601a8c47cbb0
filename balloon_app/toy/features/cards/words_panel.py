"""What has been typed, its colour, and what can be done to all the letters at once."""

from collections.abc import Iterator

from balloon_app.base.text import HEARTS, STARS
from balloon_app.scene.colours import METALS
from balloon_app.toy.features.cards.rules.banner import RAINBOW, Words
from balloon_app.toy.features.cards.rules.edits import ColourWords, FillWords, FreeWords, PopWords
from balloon_app.toy.features.cards.tools import WordsStatus
from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.colour_picker import colour_picker
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.tool_options import ToolOptions
from balloon_app.toy.rules.command import SetOption
from balloon_app.toy.text_entry import retyped
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect

_SIDE = 224.0  # points, for the buttons
_KEY = 36.0
_SYMBOLS = {
    "star": (STARS, "*"),
    "heart": (HEARTS, "<3"),
}  # with how the field, whose font lacks them, shows them


def _draw(ui: Canvas, status: PanelStatus, box: Rect) -> Iterator[PanelAction]:
    words, text = status.of_tool, status.toy.options[Words].text
    assert isinstance(words, WordsStatus)
    column = widgets.Column(box._replace(w=box.w - _SIDE - 12))
    row, shown = column.row(40, 8), text
    for index, (icon, (characters, spelling)) in enumerate(_SYMBOLS.items(), 1):
        cell = row._replace(x=row.right - index * _KEY, w=_KEY)
        if widgets.icon_button(ui, f"type {icon}", cell, icon, f"Add a {icon}").clicked:
            yield SetOption(Words(retyped(text, characters[0])[0]))
        shown = shown.translate(dict.fromkeys(map(ord, characters), spelling))
    widgets.text_field(ui, shown, row._replace(w=row.w - len(_SYMBOLS) * _KEY - 4), "Type your words")
    if colour := colour_picker(ui, column.row(46), words.colours[0]):
        yield ColourWords((colour,))

    column = widgets.Column(Rect(box.right - _SIDE, box.y, _SIDE, box.h))
    mixtures = {"Metals": tuple(METALS.values()), "Rainbow": RAINBOW}
    for (name, colours), cell in zip(mixtures.items(), widgets.split(column.row(40, 8), 2, 5), strict=True):
        if widgets.button(ui, name, cell, words.colours == colours):
            yield ColourWords(colours)
        for index, dot in enumerate(colours):
            at = (cell.center[0] + 9 * (index - (len(colours) - 1) / 2), cell.bottom - 6)
            ui.disc(at, 3.8, theme.faded(theme.INK, 0.35))  # Silver is as pale as the button.
            ui.disc(at, 3, theme.packed(dot))
    row = column.row(46)
    deeds = {
        "Call back" if words.free else "Set free": FreeWords(not words.free),
        "Blow up" if words.slack else "Let down": FillWords(words.slack),
        "Pop": PopWords(),
    }
    for (label, deed), cell in zip(deeds.items(), widgets.split(row, 3, 5), strict=True):
        if widgets.button(ui, label, cell) and text:
            yield deed
    if not text:
        ui.rect(row, theme.faded(theme.PAPER, 0.6))


OPTIONS = ToolOptions("words", 570, 94, _draw)
