"""Lays out everything that floats over the toy."""

from typing import TYPE_CHECKING

from balloon_app.physics.balloon import INFLATION_RANGE
from balloon_app.shell.panels import sheets
from balloon_app.shell.panels.help import Help
from balloon_app.toy.panels import hexagon, menus, pickers
from balloon_app.toy.panels.coach import Coach
from balloon_app.toy.panels.lab import Lab
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.notices import banner
from balloon_app.ui.theme import MARGIN

if TYPE_CHECKING:
    from balloon_app.toy.mode import ToyMode

_BUTTON = 52.0  # points, as are the rest
_PAD = 6.0
_DIVIDER = 11.0
_TOOLBAR_WIDTH = 10 * _BUTTON + 2 * _DIVIDER + 2 * _PAD
_TOOLBAR_HEIGHT = _BUTTON + 2 + 2 * _PAD
_BELOW_BAR = MARGIN + menus.BAR_HEIGHT + 10


# The toolbar's groups: each button's action, icon, label and tip.
_BUTTONS = (
    (
        ("poke", "poke", "Poke", "Press a fingertip into it"),
        ("pinch", "pinch", "Pinch", "Stretch, carry and throw"),
        ("pin", "pin", "Pin", "Pop it"),
        ("fan", "fan", "Fan", "Blow it about"),
        ("string", "string", "String", "Tie and cut strings"),
    ),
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


class ToyControls:
    def __init__(self, toy: "ToyMode") -> None:
        self._toy = toy
        self._hexagon = hexagon.Hexagon()
        self._coach = Coach()
        self._lab = Lab()
        self._help = Help()
        self._browser = sheets.Browser()

    def draw(self, ui: Canvas) -> None:
        toy, services = self._toy, self._toy.services
        toy.hands.pumping = 0
        match services.popup:
            case "help":
                toy.tried.add("help")
                self._help.draw(ui, services)
            case "settings":
                sheets.settings(ui, services)
            case "open":
                if path := self._browser.draw(ui, services):
                    toy.open(path)
            case _:
                self._draw_round_the_edge(ui)

    def _draw_round_the_edge(self, ui: Canvas) -> None:
        toy, services, window = self._toy, self._toy.services, ui.window
        balloon = toy.status.balloon
        colour = theme.packed(balloon.colour) if balloon else theme.LINE

        # The toolbar is centred if it can be, else left of the hexagon, else beneath it.
        shape = Rect(
            window.w - MARGIN - hexagon.WIDTH,
            window.h - MARGIN - hexagon.HEIGHT,
            hexagon.WIDTH,
            hexagon.HEIGHT,
        )
        toolbar = Rect(
            (window.w - _TOOLBAR_WIDTH) / 2,
            window.h - MARGIN - _TOOLBAR_HEIGHT,
            _TOOLBAR_WIDTH,
            _TOOLBAR_HEIGHT,
        )
        if shape.x < _TOOLBAR_WIDTH + 2 * MARGIN:
            shape = shape._replace(y=toolbar.y - 10 - shape.h)
        else:
            toolbar = toolbar._replace(x=min(toolbar.x, shape.x - MARGIN - toolbar.w))
        height = min(180.0, shape.y - 10 - _BELOW_BAR)
        gauge = Rect(window.w - MARGIN - 46, shape.y - 10 - height, 46, height)

        left = menus.cave_button(ui, toy, menus.scene_button(ui, toy).right + 8)
        right = menus.corner_buttons(ui, services, toy.lab_open)
        self._toolbar(ui, toolbar, colour)
        regions = balloon.regions if balloon else [(0.0, 0.0)] * 6
        toy.hands.do(*self._hexagon.draw(ui, shape, regions, colour, services.keymap))
        low, high = INFLATION_RANGE
        level, warning = ((balloon.inflation - low) / (high - low), balloon.warning) if balloon else (0, 0)
        toy.hands.pumping = hexagon.gauge(ui, gauge, level, warning, colour, services.keymap)

        room = Rect(left.right + 10, MARGIN + 3, right.x - left.right - 20, 40)
        if toy.lab_open and services.popup != "menu":
            floor = toolbar.y - 10 if toolbar.x < Lab.WIDTH + 2 * MARGIN else window.h - MARGIN
            self._lab.draw(ui, toy, Rect(MARGIN, _BELOW_BAR, Lab.WIDTH, floor - _BELOW_BAR))
        if room.w < 440:
            room = Rect(MARGIN, _BELOW_BAR, window.w - 2 * MARGIN, 40)
        if (words := self._coach.words(toy, ui.time)) and not (toy.lab_open and room.y == _BELOW_BAR):
            banner(ui, room.y, words, room, toy.inflating.progress if toy.inflating else None)
        if toy.status.score is not None:
            left_edge = 2 * MARGIN + Lab.WIDTH if toy.lab_open else MARGIN
            top = max(_BELOW_BAR, room.bottom + 10)
            self._score(ui, Rect(left_edge, top, 132, 88), toy.status.score, toy.status.best or 0)

        tooltip_room = 40 if toolbar.holds(ui.pointer) and not services.popup else 0
        services.toasts.clearance = window.h - toolbar.y + 12 + tooltip_room
        if services.popup == "menu":
            menus.main_menu(ui, toy, _BELOW_BAR)
        elif picker := {"looks": pickers.looks, "shapes": pickers.shapes}.get(services.popup):
            services.toasts.clearance += pickers.HEIGHT + 10
            picker(ui, toy, toolbar)

    def _toolbar(self, ui: Canvas, box: Rect, colour: int) -> None:
        toy, services = self._toy, self._toy.services
        balloon = toy.status.balloon
        lit = (toy.tool, "helium" if balloon and balloon.helium else "")
        with ui.panel("toolbar", box, 21):
            cell = Rect(box.x + _PAD, box.y + _PAD, _BUTTON, box.h - 2 * _PAD)
            for group in _BUTTONS:
                for action, icon, label, tip in group:
                    key = services.keymap.label(action)
                    if widgets.icon_button(ui, action, cell, icon, tip, key, action in lit, label).clicked:
                        services.request(action)
                    cell = cell._replace(x=cell.right)
                ui.rect(Rect(cell.x + _DIVIDER / 2 - 1, cell.y + 10, 2, cell.h - 20), theme.WELL)
                cell = cell._replace(x=cell.x + _DIVIDER)
            for popup, icon, label, tip in _PICKERS:
                if widgets.icon_button(
                    ui, popup, cell, icon, "" if services.popup else tip, label=label
                ).clicked:
                    services.toggle_popup(popup)
                cell = cell._replace(x=cell.right)
            swatch = (cell.x - cell.w / 2, cell.center[1] - 8)
            ui.disc(swatch, 13.5, colour)
            ui.icon("look", swatch, theme.WHITE, 17)

    def _score(self, ui: Canvas, box: Rect, score: int, best: int) -> None:
        ui.card(box, 22)
        thump = 1 - ui.ease(f"score {score}", 1, start=0)
        colour = theme.mixed(theme.INK, theme.ACCENT, 3 * thump)
        ui.text(str(score), (box.center[0], box.y + 35 - 8 * thump), colour, 58, 0.5, display=True)
        ui.text(f"Best {best}", (box.center[0], box.bottom - 17), theme.MUTED, 16, 0.5)
