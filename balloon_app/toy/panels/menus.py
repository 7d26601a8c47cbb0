"""The two corners along the top of the window, and the main menu."""

import math
from typing import TYPE_CHECKING

from balloon_app.shell.input.keys import ACTIONS
from balloon_app.shell.outputs import SKIN_SUFFIXES
from balloon_app.shell.services import Services
from balloon_app.toy.rules.scenes.scenes import SCENES
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.theme import MARGIN

if TYPE_CHECKING:
    from balloon_app.toy.mode import ToyMode

BAR_HEIGHT = 46.0  # points
_BUTTON = BAR_HEIGHT - 8
_ROW = 32.0
_MENU = (("reset", "save", "open", "export"), ("settings", "fullscreen", "quit"))


def scene_button(ui: Canvas, toy: "ToyMode") -> Rect:
    title = SCENES[toy.status.scene].title
    box = Rect(MARGIN, MARGIN, ui.measure(title, 22, display=True)[0] + 64, BAR_HEIGHT)
    with ui.panel("scene", box, 17):
        press = ui.press("menu", box)
        ui.rect(box.inset(4), theme.faded(theme.WELL, press.glow), 13)
        ui.icon("menu", (box.x + 25, box.center[1]), size=22)
        ui.text(title, (box.x + 46, box.center[1]), size=22, display=True)
        if press.hovered and not toy.services.popup:
            widgets.tooltip(ui, box, "Scenes, files and settings", toy.services.keymap.label("menu"))
        if press.clicked:
            toy.services.toggle_popup("menu")
    return box


def cave_button(ui: Canvas, toy: "ToyMode", left: float) -> Rect:
    box = Rect(left, MARGIN, 104, BAR_HEIGHT)
    with ui.panel("cave button", box, None):
        press = ui.press("cave", box)
        ui.card(box, 17, theme.mixed(theme.INK, theme.ACCENT, press.glow))
        ui.icon("cave", (box.x + 25, box.center[1] - 1), theme.SUN, 22)
        ui.text("Cave", (box.x + 44, box.center[1]), theme.PAPER, 22, display=True)
        if press.hovered:
            widgets.tooltip(ui, box, "A game: fly this balloon out of a cave")
        if press.clicked:
            toy.enter_cave()
    return box


def corner_buttons(ui: Canvas, services: Services, lab_open: bool) -> Rect:
    recording = services.recording
    buttons = [
        ("record", "stop" if recording else "record", "Stop and save" if recording else "", bool(recording)),
        ("screenshot", "screenshot", "", False),
        ("mute", "mute" if services.muted else "sound", "Sound on" if services.muted else "", False),
        ("lab", "lab", "", lab_open),
        ("help", "help", "", False),
    ]
    clock_width = 62 if recording else 0
    width = len(buttons) * _BUTTON + 8 + clock_width
    box = Rect(ui.window.w - MARGIN - width, MARGIN, width, BAR_HEIGHT)
    with ui.panel("corner", box, 17):
        if recording:
            minutes, seconds = divmod(int(recording.seconds), 60)
            ui.disc(
                (box.x + 17, box.center[1]), 4, theme.faded(theme.ACCENT, 0.65 + 0.35 * math.cos(5 * ui.time))
            )
            ui.text(f"{minutes}:{seconds:02}", (box.x + 27, box.center[1]), size=19)
        for index, (action, icon, tip, on) in enumerate(buttons):
            cell = Rect(box.x + 4 + clock_width + index * _BUTTON, box.y + 4, _BUTTON, _BUTTON)
            key = services.keymap.label(action)
            if widgets.icon_button(ui, action, cell, icon, tip or ACTIONS[action][0], key, on).clicked:
                services.request(action)
    return box


def _export_row(ui: Canvas, toy: "ToyMode", row: Rect) -> None:
    ui.icon("export", (row.x + 19, row.center[1]), theme.MUTED, 19)
    ui.text("Export", (row.x + 38, row.center[1]))
    formats = [suffix[1:].upper() for suffix in SKIN_SUFFIXES]
    if name := widgets.choice(ui, "export", Rect(row.right - 138, row.y + 3, 132, row.h - 6), formats, ""):
        toy.services.toggle_popup("")
        toy.export("." + name.lower())


def main_menu(ui: Canvas, toy: "ToyMode", top: float) -> None:
    services = toy.services
    height = (len(SCENES) + sum(map(len, _MENU))) * _ROW + 13 * len(_MENU) + 46
    top -= 10 * (1 - ui.ease("popup menu", 1, start=0))
    box = Rect(MARGIN, top, 250, min(height, ui.window.h - top - MARGIN))
    with ui.panel("main menu", box, height=height, raised=True) as page:
        column = widgets.Column(page.inset(10))
        widgets.heading(ui, "Scenes", column.row(26).inset(10))
        for name, scene in SCENES.items():
            icon = "tick" if name == toy.status.scene else "balloon"
            if widgets.menu_row(ui, scene.title, column.row(_ROW), icon, name=f"scene {name}"):
                services.toggle_popup("")
                toy.start_scene(name)
        for group in _MENU:
            gap = column.row(13)
            ui.rect(Rect(gap.x + 8, gap.y + 6, gap.w - 16, 1.5), theme.WELL)
            for action in group:
                if action == "export":
                    _export_row(ui, toy, column.row(_ROW))
                    continue
                label = ACTIONS[action][0] if action in ACTIONS else action.title()
                if widgets.menu_row(
                    ui, label, column.row(_ROW), action, services.keymap.label(action), action
                ):
                    services.toggle_popup("" if action in ACTIONS else action)
                    if action in ACTIONS:
                        services.request(action)
