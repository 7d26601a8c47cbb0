"""The card of the tools that decorate: a row of tabs, and the options of the one in hand."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from balloon_app.scene.decor.art import refusal, sticker_image
from balloon_app.scene.decor.stickers import STICKERS
from balloon_app.toy.features.decorating.marker import Marker
from balloon_app.toy.features.decorating.rules import Kit, PrintedPhoto, PrintedWords, ToggleFace, Wipe
from balloon_app.toy.features.decorating.stamps import Restamp, Stamper
from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.colour_picker import HEIGHT, colour_picker
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.tool_options import ToolOptions, text_option_field
from balloon_app.toy.rules.command import SetColour, SetOption
from balloon_app.toy.tools import TOOLS
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

Actions = Iterator[PanelAction]
_TAB = 32.0  # points, as are the rest
_GAP = 8.0
_PICKER = 290.0
_LOCK = "M6 11 L18 11 L18 20 L6 20 Z F M8.5 11 L8.5 8 C8.5 3 15.5 3 15.5 8 L15.5 11"


def _card(
    page: Callable[[Canvas, PanelStatus, Kit, Rect], Actions], ui: Canvas, status: PanelStatus, box: Rect
) -> Actions:
    kit, cell = status.toy.options[Kit], Rect(box.x, box.y, 0, _TAB)
    for name in _PAGES:
        tool, on = TOOLS[name], name == status.tool
        label = tool.label if tool.under else name.title()
        cell = cell._replace(x=cell.right, w=ui.measure(label, 16)[0] + 17)
        if widgets.button(
            ui,
            label,
            cell._replace(w=cell.w - 4),
            on,
            f"tab {name}",
            "" if on or not tool.under else tool.tip,
        ):
            yield Intent(name)
    press = TOOLS[status.tool].press
    if issubclass(press, Marker | Stamper):
        track = Rect(cell.right + _GAP, box.y, box.right - cell.right - _GAP, _TAB)
        size, _ = widgets.slider(ui, "Size", track, getattr(kit, press.size_field), 30)
        if size != getattr(kit, press.size_field):
            yield SetOption(replace(kit, **{press.size_field: size}))  # type: ignore[arg-type]
            if issubclass(press, Stamper):
                yield Restamp(press)
    yield from page(ui, status, kit, Rect(box.x, box.bottom - HEIGHT, box.w, HEIGHT))


def _button_row(box: Rect) -> Rect:
    return Rect.around(box.center, box.w, 34)


def _marker(ui: Canvas, status: PanelStatus, kit: Kit, box: Rect) -> Actions:
    if ink := colour_picker(ui, box._replace(w=box.w - 180), None if kit.erasing else kit.ink):
        yield SetOption(replace(kit, ink=ink, erasing=False))
    rub, wipe = widgets.split(_button_row(box._replace(x=box.right - 168, w=168)), 2, 5)
    if widgets.button(ui, "Eraser", rub, kit.erasing):
        yield SetOption(replace(kit, erasing=not kit.erasing))
    if widgets.button(ui, "Wipe all", wipe, tip="Take off all ink, stickers and prints"):
        yield Wipe("marks")


def _stickers(ui: Canvas, status: PanelStatus, kit: Kit, box: Rect) -> Actions:
    for (name, medals), cell in zip(STICKERS.items(), widgets.split(box, len(STICKERS)), strict=True):
        press, locked = ui.press(f"sticker {name}", cell), medals > status.medals
        if name == kit.sticker or press.glow:
            ui.rect(cell, theme.SUN if name == kit.sticker else theme.faded(theme.WELL, press.glow), 10)
        ui.picture(name, cell.center, cell.w, theme.faded(theme.WHITE, 0.3 if locked else 1), sticker_image)
        if locked:
            ui.icon(_LOCK, (cell.right - 10, cell.bottom - 10), theme.MUTED, 14)
            if press.hovered:
                widgets.tooltip(ui, cell, f"Win {medals} medal{'s' * (medals > 1)} in the cave")
        elif press.clicked:
            yield SetOption(replace(kit, sticker=name))


def _lettering(ui: Canvas, status: PanelStatus, kit: Kit, box: Rect) -> Actions:
    text = status.toy.options[PrintedWords].text
    field = box._replace(w=box.w - _PICKER - _GAP).inset(2)
    yield from text_option_field(ui, field, status.toy.options[PrintedWords], "Type some words")
    if text.strip() and (problem := refusal(text)):
        widgets.tooltip(ui, field, problem[0].upper() + problem[1:])
    if ink := colour_picker(ui, box._replace(x=box.right - _PICKER, w=_PICKER), kit.ink):
        yield SetOption(replace(kit, ink=ink))


def _photo(ui: Canvas, status: PanelStatus, kit: Kit, box: Rect) -> Actions:
    if widgets.button(ui, "Choose a photo…", _button_row(box._replace(w=150))):
        yield Intent("open")
    left = box.x + 150 + 2 * _GAP
    if photo := status.toy.options[PrintedPhoto].image:
        width = min(box.h * photo.width / photo.height, 2 * box.h)
        ui.image("photo", photo, box._replace(x=left, w=width))
        left += width + _GAP
    words = "Click a balloon to print it." if photo else "Or drop one on the window."
    ui.text(words, (left, box.center[1]), theme.MUTED, 16)


def _face(ui: Canvas, status: PanelStatus, kit: Kit, box: Rect) -> Actions:
    faced = status.toy.balloon and status.toy.balloon.decoration.face
    if widgets.button(
        ui, "Take it off" if faced else "Give it a face", _button_row(box._replace(w=150)), name="wear"
    ):
        yield ToggleFace()
    ui.text(
        "Click or drag on a balloon to place it.", (box.x + 150 + 2 * _GAP, box.center[1]), theme.MUTED, 16
    )


def _dye(ui: Canvas, status: PanelStatus, kit: Kit, box: Rect) -> Actions:
    balloon = status.toy.balloon
    if colour := colour_picker(ui, box, balloon.colour if balloon and not balloon.painted else None):
        yield SetColour(colour)


_PAGES = {
    "marker": _marker,
    "sticker": _stickers,
    "lettering": _lettering,
    "photo": _photo,
    "face": _face,
    "dye": _dye,
}
OPTIONS = tuple(
    ToolOptions(name, 530, _TAB + _GAP + HEIGHT, partial(_card, page)) for name, page in _PAGES.items()
)
