"""Opening a picture, and the shape that it goes on."""

from collections.abc import Iterator

from balloon_app.toy.features.cards.card import Blank
from balloon_app.toy.panels.actions import ChooseBlank, PanelAction
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.tool_options import ToolOptions
from balloon_app.ui import widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

_BLANKS = {
    "outline": ("dog", "Cut round a drawing. A photo goes on a round balloon"),
    "round": ("ball", "Print it on a round balloon"),
    "heart": ("heart", "Print it on a heart"),
}


def _draw(ui: Canvas, status: PanelStatus, box: Rect) -> Iterator[PanelAction]:
    label = "Inflating…" if status.studio.cutting else "Choose a picture…"
    if widgets.button(ui, label, box._replace(w=160), True, "choose picture"):
        yield Intent("open")
    cells = widgets.split(Rect(box.x + 172, box.y, box.w - 172, box.h), len(_BLANKS), 4)
    for (blank, (icon, tip)), cell in zip(_BLANKS.items(), cells, strict=True):
        on = status.toy.options[Blank].shape == blank
        press = widgets.icon_button(ui, f"blank {blank}", cell, icon, tip, on=on, label=blank.title())
        if press.clicked and not on:
            yield ChooseBlank(blank)


OPTIONS = ToolOptions("picture", 364, 52, _draw)
