"""Lays out the cave's screens."""

import math

from balloon_app.cave_game.draw.actors import main_colour
from balloon_app.cave_game.progress import chapter_name, room_name
from balloon_app.cave_game.puzzles import screens as puzzle_screens
from balloon_app.cave_game.puzzles.rules.room import rooms
from balloon_app.cave_game.rules.campaign import CAMPAIGN
from balloon_app.cave_game.rules.frame import Phase
from balloon_app.cave_game.rules.records import Medal, par_seconds
from balloon_app.cave_game.screens import hud, rewards, style
from balloon_app.cave_game.screens.explored_map import ExploredMap
from balloon_app.cave_game.screens.menu import ROW, Choice, Menu, choices_for
from balloon_app.cave_game.screens.status import CaveAction, CaveStatus, Device, Screen, ShowScreen
from balloon_app.cave_game.steering import control_labels, key_labels, pad_labels
from balloon_app.shell.panels.actions import TogglePopup
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.theme import MARGIN

RESULTS_WAIT = 0.4  # s in which the results ignore keys that were meant for flying
_MENU_WIDTH = 330.0  # points
_CONTROLS = (
    ("steer", "Steer"),
    ("up", "Swell and rise; uses gas"),
    ("down", "Shrink, sink and squeeze"),
    ("spike", "Spike: burst, knock or grip"),
    ("bump", "Bump: shove off, or cushion"),
    ("dash", "Dash; uses gas"),
    ("regions", "One side's bump; Shift: spike"),
    ("give_up", "Back to the checkpoint"),
    ("pause", "Pause and map"),
)
_CONTROLS_NOTE = (
    "Spike and bump aim themselves. With the mouse, left is spike and right is bump, at the pointer."
)


class Screens:
    """Takes a status, and returns what the player has asked for."""

    def __init__(self) -> None:
        self._menu = Menu()
        self._map = ExploredMap()
        self._colour = theme.ACCENT

    def act(self, name: str, status: CaveStatus) -> list[CaveAction]:
        """A key or a button: "confirm", "cancel", "next", "previous", "left" or "right"."""
        if status.popup in ("help", "settings"):
            done = name == "cancel" or (name == "confirm" and status.popup == "help")
            return [_close_sheet(status)] if done else []
        if name == "cancel":
            choosing = status.screen in (Screen.CAVES, Screen.ROOMS)
            return [ShowScreen(Screen.TITLE) if choosing else TogglePopup("")]
        choices = self._open_menu(status)
        too_soon = status.screen == Screen.RESULTS and status.screen_time <= RESULTS_WAIT
        columns = puzzle_screens.COLUMNS if status.screen == Screen.ROOMS else 1
        return self._menu.act(name, choices, columns) if choices and not too_soon else []

    def draw(self, ui: Canvas, status: CaveStatus) -> list[CaveAction]:
        if status.frame.balloon:
            self._colour = theme.packed(main_colour(status.frame.balloon))
        choices = self._open_menu(status)
        if (status.departing or status.iris < 0.5) and not status.on_title:
            if status.departing:
                style.loading_sign(ui, ui.window.center, 44, theme.faded(self._colour, 1 - 3 * status.iris))
            return []
        if status.popup == "settings":  # The shell draws that sheet.
            return []
        if status.popup == "help":
            return _controls(ui, status)
        if status.on_title and status.screen == Screen.ROOMS:
            return puzzle_screens.room_tiles(ui, self._menu, choices, status.progress)
        if status.on_title:
            return self._title(ui, choices)
        if status.screen == Screen.RESULTS:
            return self._results(ui, status, choices)
        if status.screen == Screen.ENDING:
            return self._ending(ui, status, choices)
        if status.paused:
            return self._pause(ui, status, choices)
        if status.puzzle:
            return puzzle_screens.overlay(ui, status, status.puzzle) + _pause_button(ui)
        self._flying(ui, status)
        return _pause_button(ui)

    def _open_menu(self, status: CaveStatus) -> list[Choice]:
        first = min(status.progress.unsolved_rooms, default=0) if status.screen == Screen.ROOMS else 0
        self._menu.open("" if status.screen == Screen.PLAY and not status.paused else status.screen, first)
        return choices_for(status)

    def _title(self, ui: Canvas, choices: list[Choice]) -> list[CaveAction]:
        left, size = max(MARGIN, 0.06 * ui.window.w), min(96.0, (ui.window.h - ROW * len(choices)) / 2.7)
        top = (ui.window.h - ROW * len(choices) - 1.95 * size) / 2
        for line, (word, colour) in enumerate((("Cave", style.PALE), ("Escape", style.GOLD))):
            x = left + 16
            for index, letter in enumerate(word):
                bob = 0.025 * size * math.sin(1.7 * ui.time - 0.7 * index - 2 * line)
                x += style.headline(ui, letter, (x, top + (0.3 + 0.8 * line) * size + bob), size, colour, 0)
        return self._menu.draw(ui, left, top + 1.95 * size, _MENU_WIDTH, choices)

    def _flying(self, ui: Canvas, status: CaveStatus) -> None:
        frame = status.frame
        hud.gas(ui, MARGIN + hud.BAR + 8, frame)
        won = status.earlier.medals.get(status.name, frozenset())
        chasing = status.name in status.earlier.best and Medal.TIME not in won and not status.piloted
        hud.timer(ui, frame, par_seconds(status.level) if chasing else None)
        corner = Rect(ui.window.w - MARGIN - 180, MARGIN, 180, 160)
        glass = 1 - 0.85 * ui.ease("map aside", hud.hides_danger(ui, corner, frame))
        self._map.draw(ui, corner, status.level, frame, self._colour, (1, 0), glass)
        hud.fireflies(ui, frame)
        hud.buttons(ui, frame, lambda name: control_labels(name, status.keymap, status.device == Device.PAD))
        hud.announcements(ui, status.journey, frame, status.screen_time)
        if (lesson := frame.prompt) and frame.phase != Phase.ESCAPED and not status.piloted:
            labels = (
                control_labels(name, status.keymap, status.device == Device.PAD) for name in lesson.controls
            )
            hud.prompt(ui, frame, lesson, [key for keys in labels for key in keys])
        mode = "Recording" if status.recording else "Autopilot" if status.piloted else ""
        style.headline(ui, mode, (MARGIN + 6, ui.window.h - MARGIN - 12), 19, style.DIM, 0)

    def _pause(self, ui: Canvas, status: CaveStatus, choices: list[Choice]) -> list[CaveAction]:
        window = ui.window
        side = min(window.w - _MENU_WIDTH - 90, window.h - 80, 480) * (not status.puzzle)
        width = _MENU_WIDTH + (side + 40) * (side > 150)
        left, top = (window.w - width) / 2, (window.h - ROW * len(choices) - 96) / 2
        style.headline(ui, status.journey.title, (left + 18, top + 22), 42, align=0)
        caption = f"{status.journey.caption}  ·  {style.clock(status.frame.seconds)}"
        if not status.puzzle:
            caption += f" of {style.clock(par_seconds(status.level))[:-2]} for a medal"
        ui.text(caption, (left + 20, top + 60), style.DIM, 18)
        if side > 150:
            room = Rect(left + width - side, (window.h - side) / 2, side, side)
            self._map.draw(ui, room, status.level, status.frame, self._colour, (0.5, 0.5))
        return self._menu.draw(ui, left, top + 96, _MENU_WIDTH, choices)

    def _results(self, ui: Canvas, status: CaveStatus, choices: list[Choice]) -> list[CaveAction]:
        frame, tall = status.frame, 160.0 if status.puzzle else 310.0  # A room has no medals.
        head = min(tall, ui.window.h - ROW * len(choices) - 12)
        left = max(MARGIN, 0.06 * ui.window.w) - 400 * math.exp(-9 * status.screen_time)
        x, top, size = left + 18, (ui.window.h - head - ROW * len(choices)) / 2, head / tall
        ui.text(status.journey.title, (x + 2, top + 10 * size), style.DIM, 21 * size)
        style.headline(
            ui, "Solved!" if status.puzzle else "Escaped!", (x, top + 54 * size), 72 * size, style.GOLD, 0
        )
        clock = style.clock(frame.seconds * min(status.screen_time / 0.8, 1))
        style.headline(ui, clock, (x, top + 120 * size), 48 * size, align=0)
        if best := status.earlier.best.get(status.name):
            better = not status.piloted and round(frame.seconds, 2) < best.seconds
            gain = f"A new best, by {best.seconds - frame.seconds:.1f} s"
            verdict = (gain, style.GAS) if better else (f"Best {style.clock(best.seconds)}", style.DIM)
            ui.text(verdict[0], (x + 150 * size, top + 124 * size), verdict[1], 19 * size)
        if not status.puzzle:
            rewards.medals(ui, status, Rect(left, top + 160 * size, _MENU_WIDTH, 136 * size))
            rewards.new_sticker(ui, status, left + _MENU_WIDTH)
        if status.loading:
            style.loading_sign(ui, (left + _MENU_WIDTH + 36, top + head + ROW / 2), 19, self._colour)
        return self._menu.draw(ui, left, top + head, _MENU_WIDTH, choices)

    def _ending(self, ui: Canvas, status: CaveStatus, choices: list[Choice]) -> list[CaveAction]:
        x, y = min(0.72 * ui.window.w, ui.window.w - MARGIN - _MENU_WIDTH / 2 - 12), 0.24 * ui.window.h
        style.headline(ui, "Open sky", (x, y), 78, theme.faded(style.PALE, status.screen_time - 1.5))
        name, count = (room_name, len(rooms())) if status.puzzle else (chapter_name, len(CAMPAIGN))
        times = [status.progress.best.get(name(step)) for step in range(count)]
        total = (
            f"\nBest times: {style.clock(sum(t.seconds for t in times if t))} in all." if all(times) else ""
        )
        words = theme.faded(theme.INK, status.screen_time - 2.5)
        behind = "The last room" if status.puzzle else "Every cave"
        ui.text(f"{behind} is behind you.{total}", (x, y + 70), words, 22, 0.5, True, _MENU_WIDTH + 60)
        if not choices:
            return []
        top = ui.window.h - 3 * MARGIN - ROW * len(choices)
        ui.rect(Rect(x - _MENU_WIDTH / 2, top, _MENU_WIDTH, ROW * len(choices)).inset(-12), style.GLASS, 28)
        return self._menu.draw(ui, x - _MENU_WIDTH / 2, top, _MENU_WIDTH, choices)


def _pause_button(ui: Canvas) -> list[CaveAction]:
    button = Rect(MARGIN, MARGIN, hud.BAR, hud.BAR)
    with ui.panel("pause", button, None):
        press = ui.press("pause", button)
        style.pill(ui, button, theme.mixed(style.GLASS, theme.INK, press.glow))
        for side in (-4.5, 4.5):
            ui.rect(Rect.around((button.center[0] + side, button.center[1]), 4.5, 15), style.PALE, 2)
    return [TogglePopup("menu")] if press.clicked else []


def _controls(ui: Canvas, status: CaveStatus) -> list[CaveAction]:
    if status.puzzle or status.screen == Screen.ROOMS:
        rows, note = puzzle_screens.control_rows(status), puzzle_screens.CONTROLS_NOTE
    else:
        rows = [
            (meaning, key_labels(control, status.keymap), " + ".join(pad_labels(control)))
            for control, meaning in _CONTROLS
        ]
        note = _CONTROLS_NOTE
    box = Rect.around(ui.window.center, min(660, ui.window.w - 2 * MARGIN), 150 + 36 * len(rows))
    with ui.panel("cave controls", box, None):
        ui.rect(box, style.DEEP, 28)
        column = widgets.Column(box.inset(26))
        top = column.row(36, 14)
        style.headline(ui, "Controls", (top.x, top.center[1]), 34, style.GOLD, 0)
        done = widgets.button(ui, "Done", Rect(top.right - 76, top.y + 2, 76, 32))
        for meaning, keys, pad in rows:
            row = column.row(36)
            y = row.center[1]
            ui.text(meaning, (row.x, y), style.PALE, 18)
            style.keycaps(ui, keys, (row.x + 250, y))
            if row.w > 590:
                ui.text(pad, (row.right, y), style.DIM, 17, 1)
        ui.text(note, (top.x, column.y + 26), style.DIM, 16, wrap=top.w)
    return [_close_sheet(status)] if done else []


def _close_sheet(status: CaveStatus) -> TogglePopup:
    """In flight, a sheet goes back to the pause menu."""
    return TogglePopup("menu" if status.screen == Screen.PLAY else "")
