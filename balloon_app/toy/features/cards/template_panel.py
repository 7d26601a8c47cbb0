"""The templates, as pictures to choose from."""

from collections.abc import Iterator

from balloon_app.toy.features.cards.rules.edits import StartFrom
from balloon_app.toy.features.cards.templates import TEMPLATES
from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.pictures import picture
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.tool_options import ToolOptions
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

_CAPTION = 24.0  # points


def _draw(ui: Canvas, status: PanelStatus, box: Rect) -> Iterator[PanelAction]:
    for (name, template), cell in zip(TEMPLATES.items(), widgets.split(box, len(TEMPLATES), 6), strict=True):
        press, side = ui.press(f"template {name}", cell), min(cell.w, cell.h - _CAPTION)
        box = Rect.around((cell.center[0], cell.center[1] - _CAPTION / 2), side, side)
        if image := picture("cards", name):
            ui.image(f"template {name}", image, box.inset(-2 * press.glow))
        ui.text(template.label, (cell.center[0], box.bottom + 14), theme.INK, 15, 0.5)
        if press.clicked:
            yield from (StartFrom(template), Intent("words"))


OPTIONS = ToolOptions("templates", 750, 120 + _CAPTION, _draw)
