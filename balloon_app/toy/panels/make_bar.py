"""The toolbar behind the Make door."""

from collections.abc import Iterable, Iterator

from balloon_app.shell.input.keys import Keymap
from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.tools import TOOLS, tools_behind
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

_BUTTON = 56.0  # points, as are the rest
_PAD = 6.0
_DIVIDER = 11.0
_UNDO = "M8.5 4.5 L4 9 L8.5 13.5 M4 9 L14 9 C22 9 22 19.5 14 19.5 L9.5 19.5"
_REDO = "M15.5 4.5 L20 9 L15.5 13.5 M20 9 L10 9 C2 9 2 19.5 10 19.5 L14.5 19.5"

# Each button's action, icon, label and tip.
_GROUPS = (
    (("make", "M19 12 L5 12 M10.5 6.5 L5 12 L10.5 17.5", "Play", "Back to playing"),),
    tuple((tool.name, tool.icon, tool.label, tool.tip) for tool in tools_behind("make")),
    (("undo", _UNDO, "Undo", "Undo"), ("redo", _REDO, "Redo", "Redo")),
)
_NEEDY = [tool for tool in tools_behind("make") if tool.need]
_COUNT = sum(map(len, _GROUPS))
_GAPS = (len(_GROUPS) - 1) * _DIVIDER + 2 * _PAD
WIDTH = _COUNT * _BUTTON + _GAPS  # where there is room; otherwise the buttons are narrower


def draw(ui: Canvas, status: PanelStatus, box: Rect) -> Iterable[PanelAction]:
    toy = status.toy
    spent = {
        tool.name: toy.refusals.get(tool.need, "")
        for tool in _NEEDY
        if tool.need and tool.name != status.tool
    }
    spent |= {
        "undo": "" if toy.can_undo else "There is nothing to undo",
        "redo": "" if toy.can_redo else "There is nothing to redo",
    }
    return ui.keep(_draw, box, status.tool, spent, status.keymap)


def _draw(ui: Canvas, box: Rect, tool: str, spent: dict[str, str], keymap: Keymap) -> Iterator[PanelAction]:
    with ui.panel("make bar", box, 21):
        cell = Rect(box.x + _PAD, box.y + _PAD, (box.w - _GAPS) / _COUNT, box.h - 2 * _PAD)
        for index, group in enumerate(_GROUPS):
            if index:
                ui.rect(Rect(cell.x + _DIVIDER / 2 - 1, cell.y + 10, 2, cell.h - 20), theme.WELL)
                cell = cell._replace(x=cell.x + _DIVIDER)
            for action, icon, label, tip in group:
                key, on = keymap.label(action), action in (tool, TOOLS[tool].under)
                if widgets.icon_button(
                    ui, action, cell, icon, "" if on else tip, key, on, label, spent.get(action, "")
                ).clicked:
                    yield Intent(action)
                cell = cell._replace(x=cell.right)
