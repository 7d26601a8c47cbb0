"""The card's preview, with its choices beside it."""

from collections.abc import Iterator
from dataclasses import replace

from balloon_app.shell.capture.clips import missing_encoder
from balloon_app.toy.features.cards.card import BACKDROPS, MOTIONS, SIZES, Card
from balloon_app.toy.panels.actions import PanelAction, SaveCard, ShowFolder
from balloon_app.toy.panels.colour_picker import colour_picker
from balloon_app.toy.panels.status import PanelStatus, StudioStatus
from balloon_app.toy.rules.command import SetOption
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect

WIDTH = 304.0  # points, of the choices
_HEIGHT = 424.0
_BORDER = 9.0
_LENGTHS = (4, 6, 10, 15)  # s
_FORMATS = {"MP4": "A video, with sound", "GIF": "A small loop", "WebP": "A finer loop", "PNG": "A picture"}
_CHECK = 14.0  # points, of the squares behind a clear card


def preview_room(area: Rect) -> Rect:
    return area._replace(w=area.w - WIDTH - theme.MARGIN).inset(_BORDER + 4)


def draw(ui: Canvas, status: PanelStatus, area: Rect) -> Iterator[PanelAction]:
    card = status.toy.options[Card]
    _preview(ui, status.studio, card, preview_room(area))
    height = min(_HEIGHT, area.h)
    box = Rect(area.right - WIDTH, area.center[1] - height / 2, WIDTH, height)
    with ui.panel("card choices", box, height=_HEIGHT) as page:
        column = widgets.Column(page.inset(14))
        if (chosen := _choices(ui, column, card)) != card:
            yield SetOption(chosen)
        yield from _saving(ui, column, status.studio)


def _section(ui: Canvas, column: widgets.Column, title: str) -> Rect:
    widgets.heading(ui, title, column.row(20, 3))
    return column.row(31, 9)


def _choices(ui: Canvas, column: widgets.Column, card: Card) -> Card:
    shapes = [name.title() for name in SIZES]
    if shape := widgets.choice(ui, "card", _section(ui, column, "Shape"), shapes, card.shape.title()):
        card = replace(card, shape=shape.lower())
    motions = {label: name for name, label in MOTIONS.items()}
    if label := widgets.choice(ui, "card", _section(ui, column, "Motion"), [*motions], MOTIONS[card.motion]):
        card = replace(card, motion=motions[label])
    lengths = {f"{seconds} s": seconds for seconds in _LENGTHS}
    if label := widgets.choice(ui, "card", _section(ui, column, "Length"), [*lengths], f"{card.seconds:g} s"):
        card = replace(card, seconds=lengths[label])

    row = _section(ui, column, "Backdrop")
    if name := widgets.choice(ui, "card", row._replace(w=115), ("Room", "Clear"), str(card.backdrop).title()):
        card = replace(card, backdrop=name.lower())
    cells = widgets.split(Rect(row.x + 121, row.y, row.w - 121, row.h), len(BACKDROPS))
    for (name, colour), cell in zip(BACKDROPS.items(), cells, strict=True):
        press = ui.press(f"card {name}", cell)
        if card.backdrop == colour:
            ui.disc(cell.center, 16, theme.ACCENT)
        ui.disc(cell.center, 13 + press.glow, theme.packed(colour))
        card = replace(card, backdrop=colour) if press.clicked else card
    shown = (1.0, 1.0, 1.0) if isinstance(card.backdrop, str) else card.backdrop
    return replace(card, backdrop=colour_picker(ui, column.row(46, 10), shown) or card.backdrop)


def _saving(ui: Canvas, column: widgets.Column, studio: StudioStatus) -> Iterator[PanelAction]:
    heading = column.row(28, 5)
    has_news = studio.saving is not None or studio.card_saved  # which a tip would hide
    widgets.heading(ui, "Save as", heading)
    formats = {name: tip for name, tip in _FORMATS.items() if not missing_encoder(f".{name.lower()}")}
    cells = widgets.split(column.row(42, 9), len(formats), 5)
    for (name, tip), cell in zip(formats.items(), cells, strict=True):
        press = ui.press(f"card {name}", cell)
        ui.rect(cell.inset(1.5 * press.held), theme.mixed(theme.TEAL, theme.INK, 0.3 * press.glow), 12)
        ui.text(name, cell.center, theme.WHITE, 18, 0.5, display=True)
        if press.hovered and not (press.held or has_news):
            widgets.tooltip(ui, cell, tip)
        if press.clicked:
            yield SaveCard(f".{name.lower()}")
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
