"""A column of choices for the mouse, the keys and the gamepad alike."""

from collections.abc import Sequence
from typing import NamedTuple

from balloon_app.cave_game.rules.medals import Medal
from balloon_app.cave_game.screens import rewards, style
from balloon_app.cave_game.screens.actions import CaveAction, MenuSound
from balloon_app.ui import theme
from balloon_app.ui.canvas import Canvas, Rect

ROW = 40.0  # points


class Choice(NamedTuple):
    label: str
    action: CaveAction | None  # None while it is locked
    note: str = ""
    medals: frozenset[Medal] | None = None  # those won, if it shows any


def _choose(choice: Choice) -> list[CaveAction]:
    return [MenuSound("menu_choose"), choice.action] if choice.action else []


class Menu:
    def __init__(self) -> None:
        self._name, self._row = "", 0
        self._pointer = (0.0, 0.0)

    def open(self, name: str) -> None:
        """A menu other than the last starts at its top."""
        if name != self._name:
            self._name, self._row = name, 0

    def act(self, name: str, choices: Sequence[Choice]) -> list[CaveAction]:
        if name == "confirm":
            return _choose(choices[self._row])
        if name not in ("next", "previous"):
            return []
        way = 1 if name == "next" else -1
        rows = ((self._row + way * step) % len(choices) for step in range(1, len(choices) + 1))
        return self._select(next(row for row in rows if choices[row].action))

    def _select(self, row: int) -> list[CaveAction]:
        before, self._row = self._row, row
        return [MenuSound("menu_move")] if row != before else []

    def draw(
        self, ui: Canvas, x: float, y: float, width: float, choices: Sequence[Choice]
    ) -> list[CaveAction]:
        moved, self._pointer = ui.pointer != self._pointer, ui.pointer
        actions = []
        with ui.panel("cave menu", Rect(x, y, width, ROW * len(choices)), None):
            lit = ui.ease(f"row of {self._name}", self._row)
            style.pill(ui, Rect(x, y + ROW * lit + 1, width, ROW - 2), style.GOLD)
            for row, choice in enumerate(choices):
                box = Rect(x, y + ROW * row, width, ROW)
                press = ui.press(choice.label, box)
                if press.hovered and moved and choice.action:
                    actions += self._select(row)
                if press.clicked:
                    actions += _choose(choice)
                on = 1 - min(abs(lit - row), 1)
                colour = (
                    theme.mixed(style.PALE, theme.INK, on) if choice.action else theme.faded(style.DIM, 0.4)
                )
                ui.text(choice.label, (x + 20, box.center[1]), colour, 23, display=True)
                ui.text(
                    choice.note, (box.right - 18, box.center[1]), theme.mixed(style.DIM, theme.INK, on), 17, 1
                )
                for slot, kind in enumerate(Medal if choice.medals is not None else ()):
                    won = kind in (choice.medals or ())
                    rewards.medal(ui, kind, (box.right + 24 + 34 * slot, box.center[1]), 14, won)
        return actions
