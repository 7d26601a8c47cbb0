"""The card's preview, with its choices beside it on three tabs."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from PIL import Image, ImageDraw

from balloon_app.shell.capture.clips import missing_encoder
from balloon_app.toy.features.cards import card as cards
from balloon_app.toy.features.cards.backdrops import backdrop_picture
from balloon_app.toy.features.cards.card import Card, ChangeCard, Message
from balloon_app.toy.panels.actions import PanelAction, SaveCard, ShowFolder
from balloon_app.toy.panels.colour_picker import colour_picker
from balloon_app.toy.panels.status import PanelStatus, StudioStatus
from balloon_app.toy.panels.tool_options import text_option_field
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

Actions = Iterator[PanelAction]

WIDTH = 304.0  # points, of the choices
_PAGE = 294.0  # of the tabs and the tallest page, which scroll if they must
_SAVING = 78.0  # of the buttons, which always show
_BORDER = 9.0
_LENGTHS = (4, 6, 10, 15)  # s
_FORMATS = {"MP4": "A video, with sound", "GIF": "A small loop", "WebP": "A finer loop", "PNG": "A picture"}
_CHECK = 14.0  # points, of the squares behind a clear card


def preview_room(area: Rect) -> Rect:
    return area._replace(w=area.w - WIDTH - theme.MARGIN).inset(_BORDER + 4)


def draw(ui: Canvas, status: PanelStatus, area: Rect) -> Actions:
    card = status.toy.options[Card]
    _preview(ui, status.studio, card, preview_room(area))
    height = min(_PAGE + 6 + _SAVING, area.h)
    box = Rect(area.right - WIDTH, area.center[1] - height / 2, WIDTH, height)
    with ui.panel("card choices", box._replace(h=height - _SAVING - 6), height=_PAGE) as page:
        column = widgets.Column(page.inset(13))
        names = {label: name for name, (label, _) in _TABS.items()}
        if label := widgets.tabs(ui, "card", column.row(28, 7), list(names), _TABS[status.tool][0]):
            yield Intent(names[label])
        yield from _TABS[status.tool][1](ui, status, column, card)
    with ui.panel("card saving", Rect(box.x, box.bottom - _SAVING, WIDTH, _SAVING)) as page:
        yield from _saving(
            ui, widgets.Column(page.inset(7)._replace(x=page.x + 13, w=page.w - 26)), status.studio, card
        )


def _section(ui: Canvas, column: widgets.Column, title: str) -> Rect:
    widgets.heading(ui, title, column.row(20, 2))
    return column.row(28, 5)


def _choice(ui: Canvas, row: Rect, card: Card, field: str, labels: Mapping[Any, str]) -> Actions:
    values = {label: value for value, label in labels.items()}
    if label := widgets.choice(ui, "card", row, [*values], labels.get(getattr(card, field), "")):
        yield ChangeCard({field: values[label]})


def _titled(*names: str) -> dict[object, str]:
    return {name: name.title() for name in names}


def _look(ui: Canvas, status: PanelStatus, column: widgets.Column, card: Card) -> Actions:
    yield from _choice(ui, _section(ui, column, "Shape and size"), card, "shape", _titled(*cards.SIZES))
    yield from _choice(ui, column.row(28, 5), card, "resolution", cards.RESOLUTIONS)
    row = _section(ui, column, "Backdrop")
    *_, last = widgets.split(row, 3, 5)
    yield from _choice(ui, row._replace(w=row.w - last.w - 5), card, "backdrop", _titled("room", "clear"))
    if widgets.button(
        ui, "Your photo…", last, card.backdrop == "photo", "card photo", "Or drop one on the window"
    ):
        yield ChangeCard({"backdrop": "photo"}) if card.photo and card.backdrop != "photo" else Intent("open")
    swatches = {**{name: name for name in cards.PAINTED_BACKDROPS}, **cards.BACKDROPS}
    for (name, backdrop), cell in zip(
        swatches.items(), widgets.split(column.row(34, 5), len(swatches)), strict=True
    ):
        press = ui.press(f"card {name}", cell)
        if card.backdrop == backdrop:
            ui.disc(cell.center, 17, theme.ACCENT)
        ui.image(f"card {name}", _swatch(backdrop), Rect.around(cell.center, 29, 29).inset(-press.glow))
        if press.hovered:
            widgets.tooltip(ui, cell, name.title())
        if press.clicked:
            yield ChangeCard({"backdrop": backdrop})
    if colour := colour_picker(ui, column.row(46), None if isinstance(card.backdrop, str) else card.backdrop):
        yield ChangeCard({"backdrop": colour})


@lru_cache(maxsize=16)
def _swatch(backdrop: tuple[float, float, float] | str) -> Image.Image:
    """Round. One that is painted shows its corner, where there is most to see."""
    swatch = backdrop_picture(backdrop, b"", (144, 144)).crop(
        (0, 0, 58, 58) if isinstance(backdrop, str) else (43, 43, 101, 101)
    )
    ImageDraw.Draw(mask := Image.new("L", (232, 232))).ellipse((0, 0, 231, 231), 255)
    swatch.putalpha(mask.reduce(4))
    return swatch


def _motion(ui: Canvas, status: PanelStatus, column: widgets.Column, card: Card) -> Actions:
    yield from _choice(ui, _section(ui, column, "Motion and length"), card, "motion", cards.MOTIONS)
    yield from _choice(ui, column.row(28, 5), card, "seconds", {length: f"{length} s" for length in _LENGTHS})
    yield from _choice(ui, _section(ui, column, "Confetti"), card, "confetti", cards.CONFETTI_CHOICES)
    none, *pieces = cards.MUSIC
    yield from _choice(ui, _section(ui, column, "Music"), card, "music", _titled(*pieces))
    left, right = widgets.split(column.row(28), 2, 5)
    yield from _choice(ui, left, card, "music", _titled(none))
    if widgets.button(
        ui, "Your music…", right, card.music == "own", "card own", "WAV, FLAC, Ogg Vorbis or MP3"
    ):
        yield ChangeCard({"music": "own"}) if card.tune and card.music != "own" else Intent("open")


def _message(ui: Canvas, status: PanelStatus, column: widgets.Column, card: Card) -> Actions:
    yield from text_option_field(ui, column.row(124, 8), status.toy.options[Message], "A few words beneath")
    heading = column.row(28, 6)
    widgets.heading(ui, "Ink", heading)
    if widgets.button(
        ui, "To suit the backdrop", heading._replace(x=heading.right - 160, w=160), not card.ink
    ):
        yield ChangeCard({"ink": None})
    if colour := colour_picker(ui, column.row(46), card.ink):
        yield ChangeCard({"ink": colour})


_TABS = {"card": ("Look", _look), "card_motion": ("Motion", _motion), "card_message": ("Message", _message)}


def _saving(ui: Canvas, column: widgets.Column, studio: StudioStatus, card: Card) -> Actions:
    heading = column.row(24, 3)
    has_news = studio.saving is not None or studio.card_saved  # which a tip would hide
    widgets.heading(ui, "Save as", heading)
    formats = {name: tip for name, tip in _FORMATS.items() if not missing_encoder(f".{name.lower()}")}
    cells = widgets.split(column.row(34), len(formats), 5)
    for (name, tip), cell in zip(formats.items(), cells, strict=True):
        press, suffix = ui.press(f"card {name}", cell), f".{name.lower()}"
        ui.rect(cell.inset(1.5 * press.held), theme.mixed(theme.TEAL, theme.INK, 0.3 * press.glow), 12)
        ui.text(name, cell.center, theme.WHITE, 18, 0.5, display=True)
        if press.hovered and not (press.held or has_news):
            widgets.tooltip(ui, cell, "{}: {}×{}".format(tip, *card.size(suffix)))
        if press.clicked:
            yield SaveCard(suffix)
    row = Rect(heading.center[0] + 2, heading.y, heading.w / 2 - 2, heading.h)
    if studio.saving is not None:
        ui.rect(row, theme.WELL, 10)
        ui.rect(row._replace(w=max(row.w * studio.saving, 20)), theme.SUN, 10)
        ui.text(f"Saving… {studio.saving:.0%}", row.center, size=16, align=0.5)
    elif studio.card_saved and widgets.button(ui, "Show the folder", row):
        yield ShowFolder()


def _preview(ui: Canvas, studio: StudioStatus, card: Card, room: Rect) -> None:
    width, height = studio.preview.size if studio.preview else card.size()
    zoom = min(room.w / width, room.h / height)
    box = Rect.around(room.center, width * zoom, height * zoom)
    ui.card(box.inset(-_BORDER), 10, theme.WHITE)
    for row in range(int(box.h / _CHECK) + 1) if card.backdrop == "clear" else ():
        for column in range(row % 2, int(box.w / _CHECK) + 1, 2):
            x, y = box.x + column * _CHECK, box.y + row * _CHECK
            ui.rect(Rect(x, y, min(_CHECK, box.right - x), min(_CHECK, box.bottom - y)), theme.WELL)
    if studio.preview:
        ui.image("card", studio.preview, box)
    ui.rect(Rect(box.x, box.bottom + 3, box.w * studio.previewed, 3), theme.ACCENT, 1.5)
