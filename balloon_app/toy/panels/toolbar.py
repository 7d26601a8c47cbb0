"""The row along the bottom: the tools, what is done to a balloon, and the pickers."""

from collections.abc import Iterable, Iterator

from balloon_app.scene.needs import Need
from balloon_app.shell.input.keys import Keymap
from balloon_app.shell.panels.actions import TogglePopup
from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.tools import TOOLS, tools_behind
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent

_BUTTON = 52.0  # points, as are the rest
_PAD = 6.0
_DIVIDER = 11.0
_WAND = (
    "M3.5 20.5 L12 12 M16 2.6 L17.5 6.5 L21.4 8 L17.5 9.5 L16 13.4 L14.5 9.5 L10.6 8 L14.5 6.5 Z F "
    "O6.5 6 0.5 F O18.5 17.5 0.5 F"
)

# The toolbar's groups: each button's action, icon, label and tip.
_BUTTONS = (
    tuple((tool.name, tool.icon, tool.label, tool.tip) for tool in tools_behind("")),
    (
        ("add_balloon", "add_balloon", "New", "Add a balloon"),
        ("let_go", "let_go", "Let go", "Open its neck"),
        ("helium", '"He"', "Helium", "Fill it with helium or air"),
        ("toggle_face", TOOLS["face"].icon, "Face", "Give it a face, or take that off"),
    ),
)
_PICKERS = (
    ("shapes", "heart", "Shape", "Choose a shape, or open a 3D model"),
    ("looks", "", "Material", "What it is made of, its finish and its colour"),
)


_NEEDS = {"add_balloon": Need.SPACE, "let_go": Need.KNOT, "helium": Need.GAS, "toggle_face": Need.BALLOON}
_COUNT = sum(map(len, _BUTTONS)) + len(_PICKERS) + 1
_GAPS = (len(_BUTTONS) + 1) * _DIVIDER + 2 * _PAD
WIDTH = _COUNT * _BUTTON + _GAPS  # where there is room; otherwise the buttons are narrower
HEIGHT = _BUTTON + 2 + 2 * _PAD


def draw(ui: Canvas, status: PanelStatus, box: Rect, colour: int) -> Iterable[PanelAction]:
    balloon = status.toy.balloon
    lit = (
        status.tool,
        "helium" if balloon and balloon.helium else "",
        "toggle_face" if balloon and balloon.decoration.face else "",
    )
    refusals = {action: status.toy.refusals.get(need, "") for action, need in _NEEDS.items()}
    return ui.keep(_draw, box, colour, lit, status.keymap, bool(status.popup), refusals)


def _draw(
    ui: Canvas,
    box: Rect,
    colour: int,
    lit: tuple[str, ...],
    keymap: Keymap,
    popup_open: bool,
    refusals: dict[str, str],
) -> Iterator[PanelAction]:
    with ui.panel("toolbar", box, 21):
        cell = Rect(box.x + _PAD, box.y + _PAD, (box.w - _GAPS) / _COUNT, box.h - 2 * _PAD)
        for group in _BUTTONS:
            for action, icon, label, tip in group:
                key, refusal = keymap.label(action), refusals.get(action, "")
                if widgets.icon_button(
                    ui, action, cell, icon, tip, key, action in lit, label, refusal
                ).clicked:
                    yield Intent(action)
                cell = cell._replace(x=cell.right)
            ui.rect(Rect(cell.x + _DIVIDER / 2 - 1, cell.y + 10, 2, cell.h - 20), theme.WELL)
            cell = cell._replace(x=cell.x + _DIVIDER)
        for popup, icon, label, tip in _PICKERS:
            if widgets.icon_button(ui, popup, cell, icon, "" if popup_open else tip, label=label).clicked:
                yield TogglePopup(popup)
            cell = cell._replace(x=cell.right)
        swatch = (cell.x - cell.w / 2, cell.center[1] - 8)
        ui.disc(swatch, 13.5, colour)
        ui.icon("look", swatch, theme.WHITE, 17)
        yield from _make_button(ui, keymap, cell._replace(x=cell.x + _DIVIDER / 2, w=cell.w + _DIVIDER / 2))


def _make_button(ui: Canvas, keymap: Keymap, box: Rect) -> Iterator[PanelAction]:
    press = ui.press("make", box)
    ui.rect(box.inset(1.5 if press.held else 0), theme.mixed(theme.SUN, theme.WHITE, 0.3 * press.glow), 16)
    ui.icon(_WAND, (box.center[0], box.center[1] - 8), size=26)
    ui.text("Make", (box.center[0], box.bottom - 12), size=15, align=0.5)
    if press.hovered and not press.held:
        widgets.tooltip(ui, box, "Your own words, drawings and photos", keymap.label("make"))
    if press.clicked:
        yield Intent("make")
