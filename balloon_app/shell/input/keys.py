"""Actions, the keys that they are bound to, and how those keys are found on any layout.

A binding is written "R" or "Ctrl+S" for the key that bears that letter, and "[D]" for whichever key is where
a US keyboard has D.
"""

import re
import string
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from balloon_app.base.errors import UserError
from balloon_app.ui.inputs import Key

Actions = Mapping[str, tuple[str, tuple[str, ...]]]  # name: (description, default bindings)

# macOS keeps F11 for itself. The first is the one that is shown.
_FULLSCREEN_KEYS = ("Alt+Enter", "F11") if sys.platform == "darwin" else ("F11", "Alt+Enter")

# Those that every mode has; a mode may add its own. Regions run anticlockwise from the right.
SHARED_ACTIONS: Actions = {
    "inflate": ("Inflate", ("Up",)),
    "deflate": ("Deflate", ("Down",)),
    "left": ("Turn or steer left", ("Left",)),
    "right": ("Turn or steer right", ("Right",)),
    "region_1": ("Right side", ("[D]", "[1]", "Keypad1")),
    "region_2": ("Upper right", ("[E]", "[2]", "Keypad2")),
    "region_3": ("Upper left", ("[W]", "[3]", "Keypad3")),
    "region_4": ("Left side", ("[A]", "[4]", "Keypad4")),
    "region_5": ("Lower left", ("[Z]", "[5]", "Keypad5")),
    "region_6": ("Lower right", ("[X]", "[6]", "Keypad6")),
    "plain": ("Plain shape", ("[S]",)),  # in the cave, a spike that aims itself
    "bump": ("Bump, in the cave", ("[Q]",)),
    "let_go": ("Let go", ("G",)),  # in the cave, a dash; in a puzzle room, the hint
    "pop": ("Pop", ("Backspace", "Delete")),  # in a puzzle room, the rewind
    "add_balloon": ("New balloon", ("N", "Enter")),
    "reset": ("Start again", ("R",)),
    "pause": ("Pause", ("Space",)),
    "screenshot": ("Screenshot", ("P",)),
    "record": ("Record a clip", ("V",)),
    "mute": ("Mute", ("M",)),
    "fullscreen": ("Fullscreen", _FULLSCREEN_KEYS),
    "help": ("Help", ("H", "F1")),
    "menu": ("Menu", ("Escape",)),
    "quit": ("Quit", ("Ctrl+Q",)),
}
REGION_ACTIONS = tuple(f"region_{number}" for number in range(1, 7))

# Every key that can be bound, and its glfw constant less "KEY_".
KEY_NAMES: dict[str, str] = {
    **{name: name for name in string.ascii_uppercase + string.digits},
    **{f"F{number}": f"F{number}" for number in range(1, 13)},
    **{f"Keypad{digit}": f"KP_{digit}" for digit in string.digits},
    **{name: name.upper() for name in ("Up", "Down", "Left", "Right", "Home", "End", "Insert", "Delete")},
    **{name: name.upper() for name in ("Space", "Enter", "Tab", "Backspace", "Escape")},
    **{"PageUp": "PAGE_UP", "PageDown": "PAGE_DOWN", ",": "COMMA", ".": "PERIOD", "/": "SLASH"},
    **{";": "SEMICOLON", "'": "APOSTROPHE", "-": "MINUS", "=": "EQUAL", "`": "GRAVE_ACCENT"},
    **{"[": "LEFT_BRACKET", "]": "RIGHT_BRACKET", "\\": "BACKSLASH"},
}
EDITING_KEYS = ("Left", "Right", "Up", "Down", "Home", "End", "Backspace", "Delete")  # in a field of text
_SPELLINGS = {name.lower(): name for name in KEY_NAMES} | {"esc": "Escape", "return": "Enter"}
_MODIFIERS = {"ctrl": "ctrl", "control": "ctrl", "cmd": "ctrl", "shift": "shift", "alt": "alt"}


@dataclass(frozen=True)
class Chord:
    key: str
    ctrl: bool = False
    alt: bool = False
    shift: bool = False
    by_position: bool = False

    @classmethod
    def parse(cls, text: str) -> "Chord":
        *modifiers, last = text.lower().replace(" ", "").split("+")
        bracketed = re.fullmatch(r"\[(.+)\]", last)
        key = _SPELLINGS.get(bracketed[1] if bracketed else last)
        if key is None or not set(modifiers) <= set(_MODIFIERS):
            raise UserError(f'{text[:40]!r} is no key; write one like "R", "F5", "Ctrl+S" or "[D]"')
        return cls(key, by_position=bool(bracketed), **{_MODIFIERS[name]: True for name in modifiers})

    def spell(self, key: str) -> str:
        return "Ctrl+" * self.ctrl + "Alt+" * self.alt + "Shift+" * self.shift + key

    def __str__(self) -> str:
        return self.spell(f"[{self.key}]" if self.by_position else self.key)


class Keymap:
    """Bindings laid out on one keyboard.

    `chosen` replaces an action's defaults, and takes a key away from any action that only had it by default.
    `legends` gives what each key bears, by position, where that is known.
    """

    def __init__(
        self,
        chosen: Mapping[str, Sequence[Chord]],
        legends: Mapping[str, str],
        actions: Actions = SHARED_ACTIONS,
    ) -> None:
        defaults = [
            (action, Chord.parse(text))
            for action, (_, texts) in actions.items()
            for text in texts
            if action not in chosen
        ]
        places = {legend: position for position, legend in legends.items()}
        # Where letters land on the hexagon (Dvorak, Colemak), they all keep their US places instead.
        placed = [self._place(chord, places) for _, chord in defaults]
        if len(set(placed)) < len(placed):
            placed = [self._place(chord, places if chord.ctrl else {}) for _, chord in defaults]
        self._actions = {chord: action for chord, (action, _) in zip(placed, defaults, strict=True)}
        for action, chords in chosen.items():
            self._actions |= {self._place(chord, places): action for chord in chords}
        self._labels: dict[str, list[str]] = {}
        for chord, action in self._actions.items():
            legend = "Esc" if chord.key == "Escape" else legends.get(chord.key, chord.key)
            self._labels.setdefault(action, []).append(chord.spell(legend))

    @staticmethod
    def _place(chord: Chord, places: Mapping[str, str]) -> Chord:
        position = chord.key if chord.by_position else places.get(chord.key, chord.key)
        return replace(chord, key=position, by_position=True)

    def action(self, key: Key) -> str | None:
        chord = Chord(key.position, key.ctrl, key.alt, key.shift, by_position=True)
        return self._actions.get(chord) or self._actions.get(replace(chord, shift=False))

    def label(self, action: str, which: int = 0) -> str:
        """What one of the action's keys bears on this keyboard, or "" if it has no such key."""
        labels = self._labels.get(action, ())
        return labels[which] if which < len(labels) else ""
