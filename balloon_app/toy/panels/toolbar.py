"""The row along the bottom: the tools, what is done to a balloon, and the pickers."""

from collections.abc import Iterator

from balloon_app.shell.panels.actions import TogglePopup
from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.rules.tools import TOOLS
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

_BUTTON = 52.0  # points, as are the rest
_PAD = 6.0
_DIVIDER = 11.0

# The toolbar's groups: each button's action, icon, label and tip.
_BUTTONS = (
    tuple((tool.name, tool.icon, tool.label, tool.tip) for tool in TOOLS.values()),
    (
        ("add_balloon", "add_balloon", "New", "Add a balloon"),
        ("let_go", "let_go", "Let go", "Open its neck"),
        ("helium", '"He"', "Helium", "Fill it with helium or air"),
    ),
)
_PICKERS = (
    ("shapes", "heart", "Shape", "Choose a shape, or open a 3D model"),
    ("looks", "", "Look", "Choose its look and colour"),
)


_COUNT = sum(map(len, _BUTTONS)) + len(_PICKERS)
_GAPS = len(_BUTTONS) * _DIVIDER + 2 * _PAD
WIDTH = _COUNT * _BUTTON + _GAPS  # where there is room; otherwise the buttons are narrower
HEIGHT = _BUTTON + 2 + 2 * _PAD


def draw(ui: Canvas, status: PanelStatus, box: Rect, colour: int) -> Iterator[PanelAction]:
    balloon = status.toy.balloon
    lit = (status.tool, "helium" if balloon and balloon.helium else "")
    with ui.panel("toolbar", box, 21):
        cell = Rect(box.x + _PAD, box.y + _PAD, (box.w - _GAPS) / _COUNT, box.h - 2 * _PAD)
        for group in _BUTTONS:
            for action, icon, label, tip in group:
                key = status.keymap.label(action)
                if widgets.icon_button(ui, action, cell, icon, tip, key, action in lit, label).clicked:
                    yield Intent(action)
                cell = cell._replace(x=cell.right)
            ui.rect(Rect(cell.x + _DIVIDER / 2 - 1, cell.y + 10, 2, cell.h - 20), theme.WELL)
            cell = cell._replace(x=cell.x + _DIVIDER)
        for popup, icon, label, tip in _PICKERS:
            if widgets.icon_button(ui, popup, cell, icon, "" if status.popup else tip, label=label).clicked:
                yield TogglePopup(popup)
            cell = cell._replace(x=cell.right)
        swatch = (cell.x - cell.w / 2, cell.center[1] - 8)
        ui.disc(swatch, 13.5, colour)
        ui.icon("look", swatch, theme.WHITE, 17)
