"""Turns key presses into intents, or into new bindings."""

from collections.abc import Callable

from balloon_app.shell.input.keys import EDITING_KEYS, Chord, Keymap
from balloon_app.shell.settings import Settings
from balloon_app.ui.inputs import Intent, Key

_CLIPBOARD_KEYS = {"A": "all", "C": "copy", "X": "cut", "V": "paste"}


def types(key: Key) -> bool:
    """Whether a key is used in typing. Windows reports AltGr as Ctrl and Alt."""
    if key.position in (*EDITING_KEYS, "Enter"):
        return not (key.alt and key.position == "Enter")
    bears_one = len(key.position) == 1 or key.position.startswith(("Space", "Keypad"))
    return bears_one and (key.alt or not key.ctrl)


class Keyboard:
    def __init__(self, settings: Settings, legends: Callable[[], dict[str, str]]) -> None:
        self.rebinding = ""  # the action that the next key press will be bound to
        self._settings, self._legends = settings, legends
        self._held: dict[str, str] = {}  # the action that each began, by position
        self.lay_out()

    def lay_out(self) -> None:
        """Lay the bindings out on the keyboard as it is now."""
        self.keymap = Keymap(self._settings.keys, self._legends(), self._settings.actions)

    def intent(self, key: Key) -> Intent | None:
        if not key.down:
            action = self._held.pop(key.position, None)
            return Intent(action, down=False) if action and action not in self._held.values() else None
        self.lay_out()
        if action := self.keymap.action(key):
            self._held[key.position] = action
            return Intent(action, shift=key.shift)
        return None

    def clipboard_deed(self, key: Key) -> str | None:
        """What Ctrl and a letter do to text: all, copy, cut or paste."""
        legend = self._legends().get(key.position, "")
        letter = legend if legend.isascii() and legend else key.position
        return _CLIPBOARD_KEYS.get(letter) if key.ctrl and not key.alt else None

    def rebind(self, key: Key) -> None:
        """Give this key to the action that waits for one. Escape keeps the old."""
        if key.position != "Escape":
            chord = Chord(key.position, key.ctrl, key.alt, key.shift, by_position=True)
            self._settings.bind(self.rebinding, chord)
        self.rebinding = ""
