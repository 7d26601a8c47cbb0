"""The scenes and the player's own work, as pictures to choose from."""

import math
from collections.abc import Iterator
from datetime import datetime

from PIL import Image

from balloon_app.shell.panels.actions import TogglePopup
from balloon_app.toy.panels.actions import PanelAction, ShelfAction, StartScene
from balloon_app.toy.panels.pictures import ASPECT, picture, rounded
from balloon_app.toy.panels.status import PanelStatus, ShelfItem
from balloon_app.toy.rules.scene import ToyScene
from balloon_app.toy.scenes import SCENES
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect

_ROOMY, _NARROWEST = 137.0, 84.0  # points of a card's width, with a blurb and without
_CAPTION, _SHORT_CAPTION, _WORK_CAPTION = 46.0, 26.0, 42.0
_NARROWEST_WORK = 120.0
_HEADING = 28.0
_GAP = 4.0
_BIN = "M4 6.5 L20 6.5 M9 6.5 L9.5 3.5 L14.5 3.5 L15 6.5 M6 6.5 L7 20.5 L17 20.5 L18 6.5"
_PAGERS = {-1: ("newer work", "M14.5 6 L8.5 12 L14.5 18"), 1: ("older work", "M9.5 6 L15.5 12 L9.5 18")}
_SHELVES = {
    title: [scene for scene in SCENES.values() if scene.opens_lab == lab]
    for title, lab in (("Play", False), ("The lab", True))
}
WIDTH = max(map(len, _SHELVES.values())) * (_ROOMY + _GAP)


def when(written: datetime, now: datetime) -> str:
    days = (now.date() - written.date()).days
    if days < 7:
        return f"{'Today' if days < 1 else f'{written:%a}'} {written:%H:%M}"
    return f"{written.day} {written:%b}" + f" {written.year}" * (written.year != now.year)


def _columns(width: float, narrowest: float, most: int) -> int:
    return min(max(int((width + _GAP) // (narrowest + _GAP)), 1), most)


def _card_height(width: float, columns: int, caption: float | None = None) -> float:
    card = (width + _GAP) / columns - _GAP
    return (card - 8) / ASPECT + 4 + (caption or (_CAPTION if card >= _ROOMY - 0.01 else _SHORT_CAPTION))


def _scene_grid(width: float, shelf: list[ToyScene]) -> tuple[int, float]:
    """The columns, and a card's height. A shelf is one row if it can be."""
    columns = _columns(width, _NARROWEST, max(len(shelf), _columns(width, _ROOMY, 99)))
    return columns, _card_height(width, columns)


def _work_grid(width: float) -> tuple[int, float]:
    columns = _columns(width, _NARROWEST_WORK, max(map(len, _SHELVES.values())))
    return columns, _card_height(width, columns, _WORK_CAPTION)


class Gallery:
    def __init__(self) -> None:
        self._page = 0  # of the player's work
        self._thumbnails: dict[int, tuple[Image.Image, Image.Image]] = {}  # by place: as read, and as shown

    @staticmethod
    def height(width: float, status: PanelStatus) -> float:
        height = _HEADING + _work_grid(width)[1] + _GAP if status.shelf else 0.0
        for shelf in _SHELVES.values():
            columns, card = _scene_grid(width, shelf)
            height += _HEADING + math.ceil(len(shelf) / columns) * (card + _GAP)
        return height

    def draw(self, ui: Canvas, status: PanelStatus, box: Rect) -> Iterator[PanelAction]:
        column = widgets.Column(box)
        for title, shelf in _SHELVES.items():
            columns, card = _scene_grid(box.w, shelf)
            widgets.heading(ui, title, column.row(_HEADING).inset(6))
            for first in range(0, len(shelf), columns):
                cells = widgets.split(column.row(card, _GAP), columns, _GAP)
                for scene, cell in zip(shelf[first:], cells, strict=False):
                    if _scene_card(ui, status, scene, cell):
                        yield from (TogglePopup(), StartScene(scene.name))
        if status.shelf:
            yield from self._work(ui, status.shelf, column, box.w)

    def _work(
        self, ui: Canvas, items: tuple[ShelfItem, ...], column: widgets.Column, width: float
    ) -> Iterator[PanelAction]:
        (columns, card), heading = _work_grid(width), column.row(_HEADING)
        widgets.heading(ui, "Your work", heading.inset(6))
        pages = math.ceil(len(items) / columns)
        for way, (name, icon) in _PAGERS.items() if pages > 1 else ():
            button = Rect(heading.right - 45 + 15 * way, heading.y + 1, 28, 26)
            self._page += way * widgets.icon_button(ui, name, button, icon).clicked
        self._page = min(max(self._page, 0), pages - 1)
        if pages > 1:
            ui.text(
                f"{self._page + 1} of {pages}", (heading.right - 68, heading.center[1]), theme.MUTED, 15, 1
            )
        cells = widgets.split(column.row(card), columns, _GAP)
        for place, (item, cell) in enumerate(zip(items[self._page * columns :], cells, strict=False)):
            yield from self._work_card(ui, place, item, cell)

    def _work_card(self, ui: Canvas, place: int, item: ShelfItem, box: Rect) -> Iterator[PanelAction]:
        name, frame = f"work {place}", Rect(box.x + 4, box.y + 4, box.w - 8, box.h - _WORK_CAPTION - 4)
        if item.discarded:
            ui.rect(box, theme.WELL, 14)
            ui.text("Discarded", (box.center[0], box.center[1] - 20), theme.MUTED, 15, 0.5)
            undo = Rect.around((box.center[0], box.center[1] + 10), 76, 30)
            if widgets.button(ui, "Undo", undo, on=True, name=f"put back {name}"):
                yield ShelfAction("put back", item)
            return
        # The bin comes first, so that it takes the clicks that fall on it.
        corner = Rect(frame.right - 26, frame.y + 2, 24, 24)
        discard = ui.press(f"discard {name}", corner) if item.draft and not item.open else None
        press = ui.press(name, box)
        ui.rect(box, theme.SUN if item.open else theme.mixed(theme.PAPER, theme.LINE, press.glow), 14)
        _framed(ui, name, self._thumbnail(place, item), frame, "balloon")
        if item.draft:
            ui.text("Draft", (frame.right, frame.bottom + 30), theme.INK if item.open else theme.TEAL, 14, 1)
        title = widgets.fitting_start(ui, _title(item), frame.w, 14, display=True)
        ui.text(title, (frame.x, frame.bottom + 13), size=14, display=True)
        written = when(datetime.fromtimestamp(item.written), datetime.now())
        ui.text(written, (frame.x, frame.bottom + 30), theme.INK if item.open else theme.MUTED, 14)
        if discard:
            ui.disc(corner.center, 11, theme.mixed(theme.PAPER, theme.ACCENT, discard.glow))
            ui.icon(_BIN, corner.center, theme.mixed(theme.INK, theme.WHITE, discard.glow), 15)
            if discard.hovered:
                widgets.tooltip(ui, corner, "Discard this draft")
            if discard.clicked:
                yield ShelfAction("discard", item)
        if press.hovered and not item.draft:
            widgets.tooltip(ui, box, item.path.name)
        if press.clicked:
            yield from (TogglePopup(), ShelfAction("open", item))

    def _thumbnail(self, place: int, item: ShelfItem) -> Image.Image | None:
        if item.thumbnail is None:
            return picture("scenes", item.scene) if item.scene in SCENES else None
        if place not in self._thumbnails or self._thumbnails[place][0] is not item.thumbnail:
            self._thumbnails[place] = item.thumbnail, rounded(item.thumbnail)
        return self._thumbnails[place][1]


def _title(item: ShelfItem) -> str:
    """The controls' typeface has only Latin letters."""
    if item.title and max(item.title) <= "\xff":
        return item.title
    return SCENES[item.scene].title if item.scene in SCENES else item.path.stem


def _framed(ui: Canvas, name: str, image: Image.Image | None, frame: Rect, icon: str) -> None:
    if image:
        ui.image(name, image, frame)
    else:
        ui.rect(frame, theme.WELL, 11)
        ui.icon(icon, frame.center, theme.MUTED, 40)


def _scene_card(ui: Canvas, status: PanelStatus, scene: ToyScene, box: Rect) -> bool:
    name, current = f"scene {scene.name}", scene.name == status.toy.scene
    press = ui.press(name, box)
    ui.rect(box, theme.SUN if current else theme.mixed(theme.PAPER, theme.LINE, press.glow), 14)
    roomy = box.w >= _ROOMY - 0.01
    frame = Rect(box.x + 4, box.y + 4, box.w - 8, (box.w - 8) / ASPECT)
    _framed(ui, name, picture("scenes", scene.name), frame.inset(-1.5 * press.glow), scene.icon)
    title = scene.title if roomy else scene.title.removeprefix("The ").capitalize()
    size = next(
        (size for size in (17 if roomy else 14, 13) if ui.measure(title, size, True)[0] <= frame.w), 12
    )
    ui.text(title, (frame.x + 4 * roomy, frame.bottom + 13), size=size, display=True)
    if roomy:
        ui.text(scene.blurb, (frame.x + 4, frame.bottom + 32), theme.INK if current else theme.MUTED, 14)
    elif press.hovered:
        widgets.tooltip(ui, box, scene.blurb)
    widgets.keycap(ui, status.keymap.label(f"scene_{scene.name}"), (frame.right - 5, frame.y + 17), 1)
    return press.clicked
