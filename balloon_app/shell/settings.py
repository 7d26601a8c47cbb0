"""The user's settings and keys, kept in one TOML file."""

import os
from pathlib import Path
from typing import Annotated, Any

import platformdirs
from msgspec import Meta

from balloon_app.audio.layout import DEFAULT_VOLUMES
from balloon_app.base import codec
from balloon_app.base.errors import UserError
from balloon_app.base.files import reading, updating, user_path
from balloon_app.base.resources import IS_APP
from balloon_app.base.text import read_text
from balloon_app.shell.input.keys import SHARED_ACTIONS, Actions, Chord

VERSION = 1
SIZE_LIMIT = 2**20  # bytes
QUALITIES = ("auto", "low", "medium", "high")
CLIP_FORMATS = ("gif", "webp", "mp4")

# By "table.entry": its default, its type or a tuple of choices, and its note in a new file.
Entries = dict[str, tuple[Any, Any, str]]


def config_folder() -> Path:
    chosen = os.environ.get("BALLOON_CONFIG_DIR")
    return user_path(chosen) if chosen else platformdirs.user_config_path("balloon", appauthor=False)


# After a double click, the current folder is the app's own, or any other.
_OUTPUT = str(platformdirs.user_pictures_path() / "Balloon") if IS_APP else "output"
_FOLDER = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f]+\Z", description="a folder's name in single quotes")]
_ENTRIES: Entries = {
    "window.quality": ("auto", QUALITIES, ", ".join(QUALITIES)),
    "window.interface_size": (1.0, Annotated[float, codec.between(0.5, 2)], "0.5 to 2"),
    "window.hints": (True, bool, "the tips for newcomers"),
    "files.output": (_OUTPUT, _FOLDER, "where pictures, clips and scenes go"),
    "files.clip_format": ("gif", CLIP_FORMATS, ", ".join(CLIP_FORMATS)),
    "sound.mute": (False, bool, "true or false"),
    **{
        f"sound.{bus}": (volume, Annotated[float, codec.between(0, 1)], "0 to 1")
        for bus, volume in DEFAULT_VOLUMES.items()
    },
}


def _checked(name: str, value: object, kind: Any) -> Any:
    if kind is not Chord:
        return (
            codec.choice(value, kind, name) if isinstance(kind, tuple) else codec.convert(value, kind, name)
        )
    texts = value if isinstance(value, list) else [value]
    try:
        return tuple(Chord.parse(str(text)) for text in texts if text != "")
    except UserError as error:
        raise ValueError(f"{name}: {error}") from None


def _new_file(entries: Entries) -> str:
    import tomlkit

    lines = [
        "# Balloon's settings. Remove the # before an entry to change it.",
        '# Under [keys], "R" is the key that bears R, and "[D]" is the key where a US keyboard has D.',
        f"version = {VERSION}",
    ]
    for name, (default, _, note) in entries.items():
        table, entry = name.split(".")
        if f"[{table}]" not in lines:
            lines += ["", f"[{table}]"]
        lines.append(f"# {entry} = {tomlkit.item(default).as_string()}".ljust(42) + f" # {note}")
    return "\n".join(lines) + "\n"


class Settings:
    """Values by "table.entry". Whatever is wrong with the file is listed in `problems`; the rest applies."""

    def __init__(self, folder: Path | None = None, actions: Actions = SHARED_ACTIONS) -> None:
        self.actions = actions
        self._entries = _ENTRIES | {
            f"keys.{action}": (list(keys), Chord, about) for action, (about, keys) in actions.items()
        }
        self.path = (folder or config_folder()) / "settings.toml"
        self.problems: list[str] = []
        self._values: dict[str, Any] = {}
        self._unsaved: dict[str, object] = {}
        try:
            tables = self._read()
        except UserError as error:
            self.problems.append(f"{error}. Using the defaults, and leaving the file as it is.")
            return
        for table, entries in tables.items():
            if isinstance(entries, dict):
                for entry, value in entries.items():
                    self._take(f"{table}.{entry}".lower(), value)
            else:
                self._take(table, entries)
        self._find_clashes()

    def _read(self) -> codec.Table:
        with reading(self.path):
            return codec.read_toml(self.path, VERSION, SIZE_LIMIT) if os.path.exists(self.path) else {}

    def _take(self, name: str, value: object) -> None:
        try:
            if name not in self._entries:
                raise ValueError(f"there is no setting called {name!r:.60}")
            self._values[name] = _checked(name, value, self._entries[name][1])
        except ValueError as error:
            self.problems.append(f"{self.path}: {error}")

    def _find_clashes(self) -> None:
        owners: dict[Chord, str] = {}
        for action, chords in self.keys.items():
            for chord in chords:
                if owners.setdefault(chord, action) != action:
                    self.problems.append(
                        f"{self.path}: {chord} is bound to both {owners[chord]} and {action}"
                    )

    def __getitem__(self, name: str) -> Any:
        return self._values.get(name, self._entries[name][0])

    def __setitem__(self, name: str, value: object) -> None:
        self._values[name] = _checked(name, value, self._entries[name][1])
        self._unsaved[name] = value

    @property
    def keys(self) -> dict[str, tuple[Chord, ...]]:
        """The bindings that the user chose, by action."""
        chosen = self._values.items()
        return {name.removeprefix("keys."): chords for name, chords in chosen if name.startswith("keys.")}

    def bind(self, action: str, chord: Chord) -> None:
        """Make `chord` this action's one key, and no other action's."""
        for other, chords in self.keys.items():
            if chord in chords:
                self[f"keys.{other}"] = [str(kept) for kept in chords if kept != chord]
        self[f"keys.{action}"] = str(chord)

    def reset_keys(self) -> None:
        for action in self.keys:
            del self._values[f"keys.{action}"]
            self._unsaved[f"keys.{action}"] = None

    def save(self) -> None:
        """Write what changed into the file as it is now, keeping its comments; make the file if need be."""
        if not self._unsaved and os.path.exists(self.path):
            return
        import tomlkit

        changes, self._unsaved = self._unsaved, {}
        with updating(self.path) as scratch:
            self._read()  # A damaged or newer file is refused, and so kept.
            text = read_text(self.path, SIZE_LIMIT) if os.path.exists(self.path) else ""
            document = tomlkit.parse(text or _new_file(self._entries))
            for name, value in changes.items():
                self._put(document, name, value)
            scratch.write_text(tomlkit.dumps(document), encoding="utf-8")

    def _put(self, document: Any, name: str, value: object) -> None:
        """Set an entry, or with None remove it, under every spelling that the file has for it."""
        table, entry = name.split(".")
        if not _spellings(table, document):
            document[table] = {}
        tables = [document[spelling] for spelling in _spellings(table, document)]
        if not all(isinstance(entries, dict) for entries in tables):
            raise UserError(f"{self.path}: {table} must be a [table], so the change was not saved")
        places = [(entries, spelling) for entries in tables for spelling in _spellings(entry, entries)]
        if value is None:
            for entries, spelling in places:
                del entries[spelling]
        else:
            for entries, spelling in places or [(tables[0], entry)]:
                entries[spelling] = value


def _spellings(name: str, table: dict[str, Any]) -> list[str]:
    return [key for key in table if key.lower() == name]
