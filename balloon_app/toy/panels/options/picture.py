"""Opening a picture, and the shape that a photo goes on."""

from collections.abc import Iterator

from balloon_app.toy.panels.actions import ChooseBlank, PanelAction
from balloon_app.toy.panels.options.tool_options import ToolOptions
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.rules.card import BLANK
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent


def _draw(ui: Canvas, status: PanelStatus, box: Rect) -> Iterator[PanelAction]:
    label = "Inflating…" if status.studio.cutting else "Choose a picture…"
    if widgets.button(ui, label, box._replace(w=160), True, "choose picture"):
        yield Intent("open")
    note = "A drawing keeps its outline. A photo goes on:"
    ui.text(note, (box.x + 174, box.center[1]), theme.MUTED, 16, wrap=box.w - 300)
    cells = widgets.split(Rect(box.right - 116, box.y, 116, box.h), 2, 4)
    for (blank, icon), cell in zip({"round": "ball", "heart": "heart"}.items(), cells, strict=True):
        on = status.toy.options.get(BLANK, "round") == blank
        if (
            widgets.icon_button(ui, f"blank {blank}", cell, icon, on=on, label=blank.title()).clicked
            and not on
        ):
            yield ChooseBlank(blank)


OPTIONS = ToolOptions("picture", 484, 52, _draw)
