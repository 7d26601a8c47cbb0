"""A column of choices for the mouse, the keys and the gamepad alike."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from balloon_app.cave_game.screens import style
from balloon_app.ui import theme
from balloon_app.ui.canvas import Canvas, Rect

ROW = 40.0  # points


class Choice(NamedTuple):
    label: str
    do: Callable[[], object] | None  # None while it is locked
    note: str = ""


class Menu:
    """`click(name)` makes a sound."""

    def __init__(self, click: Callable[[str], None]) -> None:
        self._click = click
        self._name, self._row = "", 0
        self._pointer = (0.0, 0.0)

    def open(self, name: str) -> None:
        """A menu other than the last starts at its top."""
        if name != self._name:
            self._name, self._row = name, 0

    def act(self, name: str, choices: Sequence[Choice]) -> None:
        if name == "confirm":
            self._choose(choices[self._row])
        elif name in ("next", "previous"):
            way = 1 if name == "next" else -1
            rows = ((self._row + way * step) % len(choices) for step in range(1, len(choices) + 1))
            self._select(next(row for row in rows if choices[row].do))

    def _select(self, row: int) -> None:
        if row != self._row:
            self._row = row
            self._click("menu_move")

    def _choose(self, choice: Choice) -> None:
        if choice.do:
            self._click("menu_choose")
            choice.do()

    def draw(self, ui: Canvas, x: float, y: float, width: float, choices: Sequence[Choice]) -> None:
        moved, self._pointer = ui.pointer != self._pointer, ui.pointer
        chosen = None
        with ui.panel("cave menu", Rect(x, y, width, ROW * len(choices)), None):
            lit = ui.ease(f"row of {self._name}", self._row)
            style.pill(ui, Rect(x, y + ROW * lit + 1, width, ROW - 2), style.GOLD)
            for row, choice in enumerate(choices):
                box = Rect(x, y + ROW * row, width, ROW)
                press = ui.press(choice.label, box)
                if press.hovered and moved and choice.do:
                    self._select(row)
                if press.clicked:
                    chosen = choice
                on = 1 - min(abs(lit - row), 1)
                colour = theme.mixed(style.PALE, theme.INK, on) if choice.do else theme.faded(style.DIM, 0.4)
                ui.text(choice.label, (x + 20, box.center[1]), colour, 23, display=True)
                ui.text(
                    choice.note, (box.right - 18, box.center[1]), theme.mixed(style.DIM, theme.INK, on), 17, 1
                )
        if chosen:
            self._choose(chosen)
