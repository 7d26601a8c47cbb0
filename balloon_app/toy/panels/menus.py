"""The two corners along the top of the window, and the main menu."""

import math
from collections.abc import Generator, Iterator

from balloon_app.scene.needs import Need
from balloon_app.shell.input.keys import Keymap
from balloon_app.shell.panels.actions import TogglePopup
from balloon_app.toy.files import SKIN_SUFFIXES
from balloon_app.toy.keys import ACTIONS
from balloon_app.toy.panels import gallery, toolbar
from balloon_app.toy.panels.actions import EnterCave, Export, PanelAction
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.inputs import Intent
from balloon_app.ui.theme import MARGIN

BAR_HEIGHT = 46.0  # points
_BUTTON = BAR_HEIGHT - 8
_ROW = 32.0
_LIST_WIDTH = 222.0
_GRID = " ".join(f"M{x} {y} L{x + 6} {y} L{x + 6} {y + 6} L{x} {y + 6} Z" for x in (4, 14) for y in (4, 14))
_MENU = (("reset", "save", "open", "export", "print"), ("settings", "fullscreen", "quit"))


def top_bar(ui: Canvas, status: PanelStatus) -> Generator[PanelAction, None, Rect]:
    """Returns the room that is left in the middle."""
    seconds = None if status.recorded is None else int(status.recorded)
    left_actions, left = ui.keep(_doors, status.keymap, bool(status.popup))
    right_actions, right = ui.keep(_corner_buttons, status.keymap, seconds, status.muted, status.lab_open)
    yield from left_actions + right_actions
    return Rect(left + 10, MARGIN, right - left - 20, BAR_HEIGHT)


def _doors(ui: Canvas, keymap: Keymap, popup_open: bool) -> tuple[list[PanelAction], float]:
    """Also returns their right edge."""
    title = "Scenes"
    scene = Rect(MARGIN, MARGIN, ui.measure(title, 22, display=True)[0] + 64, BAR_HEIGHT)
    cave = Rect(scene.right + 8, MARGIN, 104, BAR_HEIGHT)
    return [*_scene_button(ui, scene, title, keymap, popup_open), *_cave_button(ui, cave)], cave.right


def _scene_button(
    ui: Canvas, box: Rect, title: str, keymap: Keymap, popup_open: bool
) -> Iterator[PanelAction]:
    with ui.panel("scene", box, 17):
        press = ui.press("menu", box)
        ui.rect(box.inset(4), theme.faded(theme.WELL, press.glow), 13)
        ui.icon(_GRID, (box.x + 25, box.center[1]), size=22)
        ui.text(title, (box.x + 46, box.center[1]), size=22, display=True)
        if press.hovered and not popup_open:
            widgets.tooltip(ui, box, "Places to play, experiments, files and settings", keymap.label("menu"))
        if press.clicked:
            yield TogglePopup("menu")


def _cave_button(ui: Canvas, box: Rect) -> Iterator[PanelAction]:
    with ui.panel("cave button", box, None):
        press = ui.press("cave", box)
        ui.card(box, 17, theme.mixed(theme.INK, theme.ACCENT, press.glow))
        ui.icon("cave", (box.x + 25, box.center[1] - 1), theme.SUN, 22)
        ui.text("Cave", (box.x + 44, box.center[1]), theme.PAPER, 22, display=True)
        if press.hovered:
            widgets.tooltip(ui, box, "A game: fly this balloon out of a cave")
        if press.clicked:
            yield EnterCave()


def _corner_buttons(
    ui: Canvas, keymap: Keymap, recorded: int | None, muted: bool, lab_open: bool
) -> tuple[list[PanelAction], float]:
    """`recorded` is the seconds of a clip that is being made. Also returns their left edge."""
    actions: list[PanelAction] = []
    recording = recorded is not None
    buttons = [
        ("record", "stop" if recording else "record", "Stop and save" if recording else "", recording),
        ("screenshot", "screenshot", "", False),
        ("mute", "mute" if muted else "sound", "Sound on" if muted else "", False),
        ("lab", "lab", "", lab_open),
        ("help", "help", "", False),
    ]
    clock_width = 62 if recording else 0
    width = len(buttons) * _BUTTON + 8 + clock_width
    box = Rect(ui.window.w - MARGIN - width, MARGIN, width, BAR_HEIGHT)
    with ui.panel("corner", box, 17):
        if recorded is not None:
            minutes, seconds = divmod(recorded, 60)
            ui.disc(
                (box.x + 17, box.center[1]), 4, theme.faded(theme.ACCENT, 0.65 + 0.35 * math.cos(5 * ui.time))
            )
            ui.text(f"{minutes}:{seconds:02}", (box.x + 27, box.center[1]), size=19)
        for index, (action, icon, tip, on) in enumerate(buttons):
            cell = Rect(box.x + 4 + clock_width + index * _BUTTON, box.y + 4, _BUTTON, _BUTTON)
            key = keymap.label(action)
            if widgets.icon_button(ui, action, cell, icon, tip or ACTIONS[action][0], key, on).clicked:
                actions.append(Intent(action))
    return actions, box.x


def _export_row(ui: Canvas, row: Rect, refusal: str) -> Iterator[PanelAction]:
    ui.icon("export", (row.x + 19, row.center[1]), theme.MUTED, 19)
    ui.text("Export", (row.x + 38, row.center[1]))
    formats = [suffix[1:].upper() for suffix in SKIN_SUFFIXES]
    if name := widgets.choice(
        ui, "export", Rect(row.right - 132, row.y + 3, 126, row.h - 6), formats, "", refusal
    ):
        yield TogglePopup()
        yield Export("." + name.lower())


def main_menu(
    ui: Canvas, status: PanelStatus, pictures: gallery.Gallery, top: float
) -> Iterator[PanelAction]:
    """The gallery, with the files and settings beside it."""
    width = min(gallery.WIDTH + _LIST_WIDTH + 30, ui.window.w - 2 * MARGIN)
    shelves = width - _LIST_WIDTH - 30
    needed = pictures.height(shelves, status)
    height = max(needed, sum(map(len, _MENU)) * _ROW + 28 * len(_MENU)) + 20
    if top + height > ui.window.h - MARGIN - toolbar.HEIGHT:  # It hides all of the toolbar, or none.
        height = max(height, ui.window.h - MARGIN - top)
    top -= 10 * (1 - ui.ease("popup menu", 1, start=0))
    box = Rect(MARGIN, top, width, min(height, ui.window.h - top - MARGIN))
    with ui.panel("main menu", box, height=height, raised=True) as page:
        inner = page.inset(10)
        yield from pictures.draw(ui, status, inner._replace(w=shelves))
        column = widgets.Column(inner._replace(x=inner.right - _LIST_WIDTH, w=_LIST_WIDTH))
        for title, group in zip(("This scene", "Balloon"), _MENU, strict=True):
            widgets.heading(ui, title, column.row(28).inset(10))
            for action in group:
                yield from _menu_item(ui, status, action, column.row(_ROW))


def _menu_item(ui: Canvas, status: PanelStatus, name: str, row: Rect) -> Iterator[PanelAction]:
    refusal = status.toy.refusals.get(Need.BALLOON, "")
    if name == "export":
        yield from _export_row(ui, row, refusal)
    elif name == "print":
        if widgets.menu_row(ui, "For a 3D printer", row, "printer", "STL in mm", name, refusal):
            yield from (TogglePopup(), Export(".stl", for_printing=True))
    elif name == "settings":
        if widgets.menu_row(ui, "Settings", row, name, name=name):
            yield TogglePopup(name)
    elif widgets.menu_row(ui, ACTIONS[name][0], row, name, status.keymap.label(name), name):
        yield from (TogglePopup(), Intent(name))
