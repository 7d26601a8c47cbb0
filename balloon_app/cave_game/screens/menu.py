"""Choices for the mouse, the keys and the gamepad alike, and what each screen offers in it."""

from collections.abc import Sequence
from typing import NamedTuple

from balloon_app.cave_game.journey import GameMode, Journey
from balloon_app.cave_game.progress import Progress, chapter_name, room_name
from balloon_app.cave_game.puzzles.rules.room import rooms
from balloon_app.cave_game.rules.campaign import CAMPAIGN
from balloon_app.cave_game.rules.records import Medal
from balloon_app.cave_game.screens import rewards, style
from balloon_app.cave_game.screens.status import (
    CaveAction,
    CaveStatus,
    Fly,
    FlyFreshSeed,
    MenuAction,
    MenuSound,
    RoomAction,
    Screen,
    ShowScreen,
)
from balloon_app.shell.panels.actions import TogglePopup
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

    def open(self, name: str, first: int = 0) -> None:
        """A menu other than the last starts at its `first` choice."""
        if name != self._name:
            self._name, self._row = name, first

    def act(self, name: str, choices: Sequence[Choice], columns: int = 1) -> list[CaveAction]:
        if name == "confirm":
            return _choose(choices[self._row])
        if columns > 1:
            row = self._row + {"left": -1, "right": 1, "previous": -columns, "next": columns}.get(name, 0)
            return self._select(min(row, len(choices) - 1) if row >= 0 else len(choices) - 1)
        if name not in ("next", "previous"):
            return []
        way = 1 if name == "next" else -1
        rows = ((self._row + way * step) % len(choices) for step in range(1, len(choices) + 1))
        return self._select(next(row for row in rows if choices[row].action))

    def _select(self, row: int) -> list[CaveAction]:
        before, self._row = self._row, row
        return [MenuSound("menu_move")] if row != before else []

    def tiles(
        self, ui: Canvas, boxes: Sequence[Rect], choices: Sequence[Choice]
    ) -> tuple[list[CaveAction], int]:
        """Choices that the caller draws, inside a panel. Returns also which is lit."""
        moved, self._pointer = ui.pointer != self._pointer, ui.pointer
        actions = []
        for row, (box, choice) in enumerate(zip(boxes, choices, strict=True)):
            press = ui.press(choice.label, box)
            if press.hovered and moved and choice.action:
                actions += self._select(row)
            if press.clicked:
                actions += _choose(choice)
        return actions, self._row

    def draw(
        self, ui: Canvas, x: float, y: float, width: float, choices: Sequence[Choice]
    ) -> list[CaveAction]:
        boxes = [Rect(x, y + ROW * row, width, ROW) for row in range(len(choices))]
        with ui.panel("cave menu", Rect(x, y, width, ROW * len(choices)), None):
            lit = ui.ease(f"row of {self._name}", self._row)
            style.pill(ui, Rect(x, y + ROW * lit + 1, width, ROW - 2), style.GOLD)
            actions, _ = self.tiles(ui, boxes, choices)
            for row, (box, choice) in enumerate(zip(boxes, choices, strict=True)):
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


ENDING_WAIT = 4.0  # s of sky before the ending's menu

_CONTROLS = Choice("Controls", TogglePopup("help"))
_SETTINGS = Choice("Settings", TogglePopup("settings"))
_TITLE = Choice("Title screen", MenuAction.TITLE)
_ROOMS = Choice("Puzzle rooms", MenuAction.ROOMS)
_TOY = Choice("Back to the toy", MenuAction.LEAVE)


def choices_for(status: CaveStatus) -> list[Choice]:
    journey, progress = status.journey, status.progress
    share = [Choice("Copy the seed", MenuAction.COPY_SEED, str(journey.seed))] if journey.command else []
    record = f"best {progress.deepest}" if progress.deepest else ""
    endless = Choice("Endless", FlyFreshSeed(GameMode.ENDLESS), record)
    won = f"{progress.medal_count} of {len(Medal) * len(CAMPAIGN)} medals"
    match status.screen:
        case Screen.TITLE:
            step = progress.cleared if progress.cleared < len(CAMPAIGN) else 0
            start = Fly(Journey(GameMode.CAMPAIGN, step))
            return [
                Choice("Continue", start, CAMPAIGN[step].title) if step else Choice("Play", start),
                Choice("Choose a cave", ShowScreen(Screen.CAVES), won if progress.medal_count else ""),
                Choice("Puzzle rooms", ShowScreen(Screen.ROOMS), solved_count(progress)),
                endless,
                Choice("Random cave", FlyFreshSeed(GameMode.SINGLE)),
                _CONTROLS,
                _SETTINGS,
                _TOY,
            ]
        case Screen.CAVES:
            chapters = [_chapter(step, progress) for step in range(len(CAMPAIGN))]
            return [*chapters, Choice("Back", ShowScreen(Screen.TITLE))]
        case Screen.ROOMS:
            tiles = [_room(step, progress) for step in range(len(rooms()))]
            return [*tiles, Choice("Back", ShowScreen(Screen.TITLE))]
        case Screen.PLAY if status.paused and status.puzzle:
            resume, again = Choice("Resume", TogglePopup("")), Choice("Start again", RoomAction.RESTART)
            return [resume, again, Choice("Hint", RoomAction.HINT), _CONTROLS, _SETTINGS, _ROOMS, _TOY]
        case Screen.RESULTS if status.puzzle:
            onward = Choice("Next room" if journey.following else "Into the open", MenuAction.GO_ON)
            return [onward, Choice("Play it again", RoomAction.RESTART), _ROOMS]
        case Screen.PLAY if status.paused:
            resume, again = Choice("Resume", TogglePopup("")), Choice("Start again", Fly(journey))
            return [resume, again, *share, _CONTROLS, _SETTINGS, _TITLE, _TOY]
        case Screen.RESULTS:
            onward = Choice("Next cave" if journey.following else "Into the open", MenuAction.GO_ON)
            return [onward, Choice("Fly it again", Fly(journey)), *share, _TITLE]
        case Screen.ENDING if status.screen_time > ENDING_WAIT:
            return [_ROOMS if status.puzzle else endless, _TITLE, _TOY]
    return []


def solved_count(progress: Progress) -> str:
    solved = len(rooms()) - len(progress.unsolved_rooms)
    return f"{solved} of {len(rooms())} solved" if solved else ""


def _room(step: int, progress: Progress) -> Choice:
    best, journey = progress.best.get(room_name(step)), Journey(GameMode.PUZZLE, step)
    return Choice(journey.title, Fly(journey), style.clock(best.seconds) if best else "")


def _chapter(step: int, progress: Progress) -> Choice:
    best = progress.best.get(chapter_name(step))
    fly = Fly(Journey(GameMode.CAMPAIGN, step)) if step <= progress.cleared else None
    medals = progress.medals.get(chapter_name(step), frozenset()) if fly else None
    return Choice(CAMPAIGN[step].title, fly, style.clock(best.seconds) if best else "", medals)
