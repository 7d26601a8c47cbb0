"""The few things that matter in this scene, with pictures; and every control, where keys can be changed."""

import math
import re
from collections.abc import Iterator

from balloon_app.shell.input.keys import REGION_ACTIONS
from balloon_app.shell.panels.actions import Rebind, ResetKeys, TogglePopup
from balloon_app.toy.keys import ACTIONS, SCENE_ACTIONS
from balloon_app.toy.panels.actions import PanelAction
from balloon_app.toy.panels.pictures import ASPECT, picture
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.topics import MAKING, TOPICS, Topic
from balloon_app.toy.scenes import SCENES
from balloon_app.toy.tools import TOOLS
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect

# An action's name, or a description and what to do.
Row = str | tuple[str, str]
Group = tuple[str, list[Row]]

_MOUSE: Group = (
    "Mouse",
    [
        ("Poke, or use a tool", "Left button"),
        ("Pinch and throw", "Right drag"),
        ("Inflate, deflate", "Wheel"),
        ("Look around", "Drag the room"),
        ("Zoom", "Ctrl + wheel"),
    ],
)
_KEYS: list[Group] = [
    ("Bumps (Shift for spikes)", [*REGION_ACTIONS, "plain", "bump"]),
    (
        "Balloon",
        [
            "inflate",
            "deflate",
            "add_balloon",
            "let_go",
            "pop",
            "tie",
            "helium",
            "stuff",
            "look",
            "colour",
            "left",
            "right",
        ],
    ),
    ("Tools", [*(name for name, tool in TOOLS.items() if tool.key), "next_tool", "make", "undo", "redo"]),
    ("Scenes", [*SCENE_ACTIONS]),
    ("Time", ["reset", "pause", "slow", "step", "replay"]),
    ("Keep", ["screenshot", "record", "export", "save", "open"]),
    ("Window", ["lab", "mute", "fullscreen", "help", "menu", "quit"]),
]
_GAMEPAD: list[Group] = [
    (
        "Sticks",
        [
            ("Point", "Left stick"),
            ("Look around", "Right stick"),
            ("Bump", "LB + right stick"),
            ("Spike", "RB + right stick"),
            ("Pause", "Press left stick"),
            ("Start again", "Press right stick"),
        ],
    ),
    (
        "Buttons",
        [
            ("Poke, or use a tool", "A"),
            ("Pinch and throw", "X"),
            ("Plain shape", "B"),
            ("New balloon", "Y"),
            ("Inflate, deflate", "RT, LT"),
            ("Menu, help", "Start, Back"),
        ],
    ),
    ("D-pad", [("Next finish", "Up"), ("Next colour", "Left"), ("Next tool", "Right"), ("Let go", "Down")]),
]
_BRIEF, _ALL = "This scene", "All controls"
_CARD, _CARD_GAP, _CARD_WORDS, _ACROSS = 216.0, 18.0, 70.0, 3  # points, and cards in a row
_PAGES = {_ALL: [_MOUSE, *(group for group in _KEYS if group[1])], "Gamepad": _GAMEPAD}
_ROW, _HEADING, _COLUMN, _GUTTER = 27.0, 38.0, 204.0, 28.0  # points


def _height(groups: list[Group]) -> float:
    return sum(_HEADING + _ROW * len(rows) for _, rows in groups)


def _columns(groups: list[Group], count: int) -> list[list[Group]]:
    """Keep the groups in order, and make the tallest column as short as can be."""
    if count == 1 or len(groups) == 1:
        return [groups]
    ways = ([groups[:cut], *_columns(groups[cut:], count - 1)] for cut in range(1, len(groups)))
    return min(ways, key=lambda columns: max(map(_height, columns)))


def _card(ui: Canvas, status: PanelStatus, name: str, topic: Topic, frame: Rect) -> None:
    """Its words go beneath the frame. With no picture of its own, it shows the scene's."""
    if image := picture("help", topic.picture or name) or picture("scenes", status.toy.scene):
        ui.image(f"help {name}", image, frame)
    ui.text(topic.title, (frame.x + 2, frame.bottom + 13), size=17, display=True)
    parts = re.split("[{}]", topic.words)
    parts[1::2] = map(status.keymap.label, parts[1::2])
    widgets.Prose(ui, parts, 15, frame.w - 2).draw((frame.x + 2, frame.bottom + 24), theme.MUTED)


class Help:
    def __init__(self) -> None:
        self._page = _BRIEF

    def close(self) -> None:
        self._page = _BRIEF

    def draw(self, ui: Canvas, status: PanelStatus) -> Iterator[PanelAction]:
        return self._brief(ui, status) if self._page == _BRIEF else self._lists(ui, status)

    def _heading(self, ui: Canvas, title: str, page: Rect) -> Iterator[PanelAction]:
        top = page._replace(h=32)
        if widgets.title_bar(ui, title, top):
            yield TogglePopup()
        tabs = Rect(top.right - 344, top.y, 300, 32)
        self._page = widgets.choice(ui, "page", tabs, [_BRIEF, *_PAGES], self._page) or self._page

    def _brief(self, ui: Canvas, status: PanelStatus) -> Iterator[PanelAction]:
        making, scene = TOOLS[status.tool].door == "make", SCENES[status.toy.scene]
        cards = [(name, TOPICS[name]) for name in (MAKING if making else scene.topics)]
        gaps = (_ACROSS - 1) * _CARD_GAP
        width = min(_ACROSS * _CARD + gaps, ui.window.w - 2 * theme.MARGIN - 48)
        picture_height, rows = (width - gaps) / _ACROSS / ASPECT, math.ceil(len(cards) / _ACROSS)
        height = picture_height + _CARD_WORDS
        with widgets.sheet(ui, "help sheet", width + 48, rows * height + 80) as page:
            yield from self._heading(ui, "Make" if making else scene.title, page)
            for index, (name, topic) in enumerate(cards):
                row = Rect(page.x, page.y + 46 + index // _ACROSS * height, page.w, picture_height)
                _card(ui, status, name, topic, widgets.split(row, _ACROSS, _CARD_GAP)[index % _ACROSS])

    def _lists(self, ui: Canvas, status: PanelStatus) -> Iterator[PanelAction]:
        count = max(1, min(4, int((ui.window.w - 2 * theme.MARGIN - 48 + _GUTTER) // (_COLUMN + _GUTTER))))
        columns = _columns(_PAGES[self._page], count)
        height = max(map(_height, _columns(_PAGES[_ALL], count))) + 124
        with widgets.sheet(ui, "help sheet", count * (_COLUMN + _GUTTER) - _GUTTER + 48, height) as page:
            yield from self._heading(ui, "How to play", page)
            body = Rect(page.x, page.y + 38, page.w, 0)
            for groups, box in zip(columns, widgets.split(body, len(columns), _GUTTER), strict=True):
                column = widgets.Column(box)
                for title, rows in groups:
                    column.row(12)
                    widgets.heading(ui, title, column.row(_HEADING - 12))
                    for row in rows:
                        yield from self._row(ui, status, column.row(_ROW), row)
            if self._page != "Gamepad":
                note = (
                    "Press the new key, or Esc to keep the old."
                    if status.rebinding
                    else "Click a key to change it."
                )
                ui.text(note, (page.x, page.bottom - 12), theme.MUTED, 16)
            reset = Rect(page.right - 116, page.bottom - 28, 116, 32)
            if status.own_keys and widgets.button(ui, "Default keys", reset):
                yield ResetKeys()

    def _row(self, ui: Canvas, status: PanelStatus, box: Rect, row: Row) -> Iterator[PanelAction]:
        end = (box.right, box.center[1])
        ui.text(ACTIONS[row][0] if isinstance(row, str) else row[0], (box.x, end[1]), size=16)
        if not isinstance(row, str):
            ui.text(row[1], end, theme.MUTED, 15, 1)
            return
        waiting = status.rebinding == row
        key = "?" if waiting else status.keymap.label(row) or "none"
        width = widgets.key_width(ui, key)
        cap = Rect(box.right - width, end[1] - 12, width, 24)
        press = ui.press(f"key {row}", cap)
        if press.glow or waiting:
            ui.rect(cap.inset(-2), theme.faded(theme.ACCENT, 1 if waiting else press.glow), 8)
        widgets.keycap(ui, key, end, 1)
        if row in REGION_ACTIONS:
            widgets.keycap(ui, status.keymap.label(row, 1), (cap.x - 5, end[1]), 1)
        if press.clicked:
            yield Rebind("" if waiting else row)
