"""The sound bank: the built-in TOML file, with the user's laid over it."""

import difflib
import fnmatch
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from balloon_app.audio.clips import Clip, SoundFile, check_file, load_clip
from balloon_app.audio.layout import BUSES, SOUND_SUFFIXES, VOICES
from balloon_app.base import codec
from balloon_app.base.codec import between
from balloon_app.base.errors import UserError
from balloon_app.base.files import user_path
from balloon_app.base.resources import ASSETS
from balloon_app.base.text import folded

BUILT_IN = ASSETS / "sounds" / "bank.toml"
VERSION = 1
MAX_BYTES = 2**20
MAX_MEMORY = 2**29  # bytes of decoded sound
MAX_FILES = 256  # in one entry

Semitones = Annotated[float, between(-24, 24, "semitones")]
Distance = Annotated[float, between(0.01, 10_000, "m")]
Fade = Annotated[float, between(0, 30, "s")]
Interval = Annotated[float, between(0.05, 3600, "s")]


@dataclass(frozen=True)
class Sound:
    """One entry of the bank. docs/sound.md describes each setting."""

    files: tuple[SoundFile, ...] = ()
    bus: str = "effects"
    gain: Annotated[float, between(-80, 24, "dB")] = 0.0
    pitch: tuple[Semitones, Semitones] = (0.0, 0.0)
    voices: Annotated[int, between(1, VOICES)] = 8
    priority: Annotated[int, between(0, 100)] = 50
    positional: bool = True
    near: Distance = 1.5
    range: Distance = 30.0
    reverb: Annotated[float, between(0, 4)] = 1.0
    loop: bool = False
    fade: tuple[Fade, Fade] = (0.03, 0.12)  # in and out
    random_start: bool = False
    every: tuple[Interval, Interval] = (2.0, 6.0)
    size_pitch: Annotated[float, between(-2, 2)] = 0.0
    strength_gain: Annotated[float, between(0, 4)] = 1.0
    strength_pitch: Semitones = 0.0
    strength_tone: Annotated[float, between(0, 6, "octaves")] = 0.0


MUSIC = Sound(bus="music", voices=2, priority=100, positional=False, reverb=0, loop=True, fade=(2.5, 2.5))


def _suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" (did you mean {close[0]}?)" if close else ""


def _setting(name: str, value: object) -> Any:
    """The value as a Sound holds it. One number stands for a pair of the same."""
    if (kind := Sound.__annotations__.get(name)) is None:
        raise ValueError(f"{name!r:.60} is not a setting{_suggestion(name, Sound.__annotations__)}")
    if name == "bus":
        return codec.choice(value, BUSES, name)
    if get_origin(kind) is tuple and not isinstance(value, list):
        return (codec.convert(value, get_args(kind)[0], name),) * 2
    return codec.convert(value, kind, name)


def _find(folder: Path, pattern: str) -> list[Path]:
    """The files that a name means, whatever its letter case. The last part may hold * and ?."""
    path = folder / user_path(pattern.replace("\\", "/"))
    if path.exists():
        return [path]
    parent = path.parent if path.parent == path else _find(path.parent.parent, path.parent.name)[0]
    wanted = folded(path.name).replace("[", "[[]")
    found = sorted(parent / name for name in os.listdir(parent) if fnmatch.fnmatchcase(folded(name), wanted))
    if "*" in wanted or "?" in wanted:
        found = [
            each for each in found if each.suffix.lower() in SOUND_SUFFIXES and not each.name.startswith(".")
        ]
    if not found:
        raise FileNotFoundError
    return found


class Bank:
    """Sounds by event name, and music by scene name. Whatever is wrong is left out and listed."""

    def __init__(self, override: Path | str | None = None, *, base: Path = BUILT_IN) -> None:
        self.sounds: dict[str, Sound] = {}
        self.music: dict[str, Sound] = {}
        self.problems: list[str] = []
        self._clips: dict[tuple[SoundFile, bool, bool], Clip] = {}
        self._lay_over(base, extends=False)
        if override is not None and os.path.lexists(override):
            self._lay_over(Path(override), extends=True)

    def clips(self, sound: Sound) -> list[Clip]:
        """A sound's samples. Music is decoded on first use, which takes a while; the rest is ready."""
        clips = []
        for path in sound.files:
            try:
                clips.append(self._clip(path, sound))
            except UserError as error:
                self._report(str(error))
        return clips

    def _clip(self, path: SoundFile, sound: Sound) -> Clip:
        key = (path, sound.loop, sound.positional)
        if key not in self._clips:
            if sum(clip.samples.nbytes for clip in list(self._clips.values())) > MAX_MEMORY:
                raise UserError(f"{path} was left out: the sounds already fill {MAX_MEMORY // 2**20} MB")
            # Should two threads race here, both get the one clip that stays alive.
            self._clips.setdefault(key, load_clip(path, loop=sound.loop, mono=sound.positional))
        return self._clips[key]

    def _report(self, problem: str) -> None:
        line = " ".join(problem.splitlines())
        if line not in self.problems:
            self.problems.append(line)

    def _lay_over(self, path: Path, extends: bool) -> None:
        try:
            document = codec.read_toml(path, VERSION, MAX_BYTES)
        except UserError as error:
            self._report(f"{error}. It was ignored.")
            return
        for section, name, table in self._entries(path, document):
            entries, default = (self.music, MUSIC) if section == "music" else (self.sounds, Sound())
            where = f"{path.name}: [{section}.{name}]"
            if name not in entries and "files" not in table:
                self._report(f"{where} is not built in and has no files{_suggestion(name, entries)}")
                continue
            if extends and name not in entries:
                self._report(f"{where} is not built in, so nothing plays it{_suggestion(name, entries)}")
            if section == "music" and table.pop("loop", True) is not True:
                self._report(f"{where} music always loops")
            entries[name] = self._amend(entries.get(name, default), table, path.parent, where)

    def _entries(self, path: Path, document: dict[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
        for section, tables in document.items():
            if section.lower() not in ("sounds", "music") or not isinstance(tables, dict):
                self._report(f"{path.name}: {section!r:.60} must be written [sounds.NAME] or [music.SCENE]")
                continue
            for name, table in tables.items():
                if isinstance(table, dict):
                    yield section.lower(), name.lower(), {key.lower(): value for key, value in table.items()}
                else:
                    self._report(f"{path.name}: {name!r:.60} must be a table, as in [{section}.{name:.60}]")

    def _amend(self, sound: Sound, table: dict[str, Any], folder: Path, where: str) -> Sound:
        """Apply the settings that are good. If none of the new files is, the old ones stay."""
        for name, value in table.items():
            try:
                if name != "files":
                    sound = replace(sound, **{name: _setting(name, value)})
            except ValueError as error:
                self._report(f"{where} {error!s:.200}")
        if "files" not in table:
            return sound
        patterns = table["files"] if isinstance(table["files"], list) else [table["files"]]
        files = []
        for path in self._paths(patterns, folder, where):
            try:
                if sound.bus == "music":
                    check_file(path)
                else:
                    self._clip(path, sound)
                files.append(path)
            except UserError as error:
                self._report(f"{where} {error}")
        return replace(sound, files=tuple(files)) if files or not patterns else sound

    def _paths(self, patterns: list[object], folder: Path, where: str) -> list[Path]:
        paths: dict[Path, None] = {}
        for pattern in patterns:
            if not isinstance(pattern, str):
                self._report(f"{where} files must be names in quotes, not {pattern!r:.60}")
                continue
            try:
                paths |= dict.fromkeys(_find(folder, pattern))
            except (OSError, ValueError, RuntimeError):
                self._report(f"{where} found no file {pattern!r:.200} in {folder}")
        if len(paths) > MAX_FILES:
            self._report(f"{where} names {len(paths)} files, and the most is {MAX_FILES}")
            return []
        return list(paths)
