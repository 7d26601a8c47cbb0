"""The scenes, as pictures to choose from."""

import math
from collections.abc import Iterator
from functools import cache

from PIL import Image, ImageDraw

from balloon_app.base.resources import ASSETS
from balloon_app.shell.panels.actions import TogglePopup
from balloon_app.toy.panels.actions import PanelAction, StartScene
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.rules.scene import ToyScene
from balloon_app.toy.scenes import SCENES
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect

PICTURES = ASSETS / "scenes"
PICTURE_SIZE = (320, 192)  # px
_CARD_WIDTH, _NARROWEST = 137.0, 102.0  # points, with a blurb and without; as are the next
_CAPTION, _SHORT_CAPTION = 46.0, 28.0
_HEADING = 28.0
_GAP = 4.0
_SHELVES = {
    title: [scene for scene in SCENES.values() if scene.opens_lab == lab]
    for title, lab in (("Play", False), ("The lab", True))
}
WIDTH = max(map(len, _SHELVES.values())) * (_CARD_WIDTH + _GAP)


@cache
def _picture(name: str) -> Image.Image | None:
    """With round corners."""
    if not (path := PICTURES / f"{name}.webp").exists():
        return None
    picture = Image.open(path).convert("RGBA")
    mask = Image.new("L", (2 * picture.width, 2 * picture.height))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, *mask.size), 44, 255)
    picture.putalpha(mask.reduce(2))
    return picture


def _grid(width: float, columns: int) -> tuple[float, float]:
    """A card's height, and the gallery's."""
    caption = _CAPTION if (width + _GAP) / columns >= _CARD_WIDTH + _GAP else _SHORT_CAPTION
    card = (width / columns - 12) * PICTURE_SIZE[1] / PICTURE_SIZE[0] + caption + 4
    return card, sum(
        _HEADING + math.ceil(len(shelf) / columns) * (card + _GAP) for shelf in _SHELVES.values()
    )


def fit(width: float, room: float) -> tuple[int, float]:
    """The columns and the height. Cards shrink, to a limit, before any is left out of `room` points."""
    fewest, most = (max(int((width + _GAP) // (card + _GAP)), 1) for card in (_CARD_WIDTH, _NARROWEST))
    columns = next((count for count in range(fewest, most) if _grid(width, count)[1] <= room), most)
    return columns, _grid(width, columns)[1]


def draw(ui: Canvas, status: PanelStatus, box: Rect, columns: int) -> Iterator[PanelAction]:
    card, column = _grid(box.w, columns)[0], widgets.Column(box)
    for title, shelf in _SHELVES.items():
        widgets.heading(ui, title, column.row(_HEADING).inset(6))
        for first in range(0, len(shelf), columns):
            cells = widgets.split(column.row(card, _GAP), columns, _GAP)
            for scene, cell in zip(shelf[first:], cells, strict=False):
                if _card(ui, status, scene, cell):
                    yield from (TogglePopup(), StartScene(scene.name))


def _card(ui: Canvas, status: PanelStatus, scene: ToyScene, box: Rect) -> bool:
    press, current = ui.press(f"scene {scene.name}", box), scene.name == status.toy.scene
    ui.rect(box, theme.SUN if current else theme.mixed(theme.PAPER, theme.LINE, press.glow), 14)
    roomy = box.w >= _CARD_WIDTH - 0.01
    frame = Rect(box.x + 4, box.y + 4, box.w - 8, box.h - (_CAPTION if roomy else _SHORT_CAPTION) - 4)
    if picture := _picture(scene.name):
        ui.image(f"scene {scene.name}", picture, frame.inset(-1.5 * press.glow))
    else:
        ui.rect(frame, theme.WELL, 11)
        ui.icon(scene.icon, frame.center, theme.MUTED, 40)
    ui.text(scene.title, (frame.x + 4 * roomy, frame.bottom + 14), size=17 if roomy else 14, display=True)
    if roomy:
        ui.text(scene.blurb, (frame.x + 4, frame.bottom + 32), theme.INK if current else theme.MUTED, 14)
    widgets.keycap(ui, status.keymap.label(f"scene_{scene.name}"), (frame.right - 5, frame.y + 17), 1)
    return press.clicked
