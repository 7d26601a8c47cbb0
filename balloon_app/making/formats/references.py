"""The files that a model names, and word of those that were no use.

Only files in the model's folder or below it are ever opened, and pictures in a `textures` folder beside it.
"""

import hashlib
import os
import stat
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.errors import UserError
from balloon_app.base.text import folded
from balloon_app.making.model import MAX_FILE_BYTES
from balloon_app.making.paint import PICTURE_SUFFIXES, Picture, decode_picture

_TEXTURE_FOLDERS = ("textures", "texture", "tex", "images", "maps")
_MOST_CAUSES = 3  # of lost colour, that are named


def read_file(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UserError("it is a folder" if stat.S_ISDIR(status.st_mode) else "it is not a plain file")
        if status.st_size > MAX_FILE_BYTES:
            raise UserError(
                f"it is too large: {status.st_size >> 20:,} MB, and the limit is {MAX_FILE_BYTES >> 20} MB"
            )
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"it cannot be read ({error.strerror})") from None


def steps_of(name: str) -> list[str]:
    return [step for step in name.strip("\"'").replace("\\", "/").split("/") if step not in ("", ".")]


def stem_of(name: str) -> str:
    return folded(os.path.splitext(name.rpartition("/")[2])[0])


def by_stem(names: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in names:
        found[stem_of(name)].append(name)
    return found


def namesake(name: str, names: Iterable[str]) -> str | None:
    """The same name in any letter case. Sites convert pictures, so one may also have another suffix."""
    stem, suffix = os.path.splitext(folded(name))
    spellings = [
        stem + other for other in (suffix, *(PICTURE_SUFFIXES if suffix in PICTURE_SUFFIXES else ()))
    ]
    found = [each for each in names if folded(each) in spellings]
    return min(found, key=lambda each: (each != name, spellings.index(folded(each)), each), default=None)


class References(ABC):
    """Finds files whatever the case or slashes of their names."""

    def __init__(self) -> None:
        self._contents: dict[str, bytes | None] = {}
        self._pictures: dict[str, Picture] = {}
        self._bytes_read = 0
        self._losses: dict[str, None] = {}

    @abstractmethod
    def _find(self, steps: list[str]) -> bytes | None: ...

    def read(self, name: str) -> bytes | None:
        """None if it is missing. Of an address, or a path on another disk, only the last part counts."""
        if name not in self._contents:
            steps = steps_of(name)
            data = self._find(steps) if steps else None
            self._bytes_read += len(data or b"")
            if self._bytes_read > MAX_FILE_BYTES:
                raise UserError(f"the files that it refers to pass the limit of {MAX_FILE_BYTES >> 20} MB")
            self._contents[name] = data
        return self._contents[name]

    def picture(self, name: str, fetch: Callable[[], bytes | None] | None = None) -> Picture:
        """`fetch` gives one that is kept inside the model. A bad picture is no reason to refuse a model."""

        @cache
        def pixels() -> NDArray[np.uint8] | None:
            try:
                if (data := fetch() if fetch else self.read(name)) is None:
                    raise UserError("is missing")
                return decode_picture(data)
            except UserError as error:
                self.lose(f"the texture {(steps_of(name) or [''])[-1]!r:.60} {error}")
                return None

        return self._pictures.setdefault(name, pixels)

    def lose(self, cause: str) -> None:
        """Note why some colour is left out."""
        self._losses[cause] = None

    def notes(self) -> list[str]:
        """What the user should know of how the model was read."""
        causes, more = list(self._losses)[:_MOST_CAUSES], len(self._losses) - _MOST_CAUSES
        rest = f"; and {more} more" if more > 0 else ""
        return [f"some colour was left out: {'; '.join(causes)}{rest}"] if causes else []


class Folder(References):
    """The folder that a model lies in. It notes what it found, for the cache."""

    def __init__(self, root: Path) -> None:
        super().__init__()
        self._root = root.resolve()
        self._listing = cache(lambda path: by_stem(os.listdir(path)))

    def digest(self, name: str) -> str:
        data = self.read(name)
        return "" if data is None else hashlib.sha256(data).hexdigest()

    def digests(self) -> dict[str, str]:
        return {name: self.digest(name) for name in self._contents}

    def _find(self, steps: list[str]) -> bytes | None:
        ways = [steps, steps[-1:], *([folder, steps[-1]] for folder in _TEXTURE_FOLDERS)]
        ways += [steps[-2:]]  # as in model.fbm/skin.png, at the end of a path from another computer
        places = [(self._root, way) for way in ways]
        if steps[-1].lower().endswith(PICTURE_SUFFIXES):
            beside = [self._root.parent / name for name in ("textures", "Textures")]
            places += [(top, way) for top in beside for way in (steps[2:], steps[-1:])]
        found = next(filter(None, (self._follow(top, way) for top, way in places)), None)
        try:
            return read_file(found) if found else None
        except UserError:
            return None

    def _follow(self, top: Path, steps: list[str]) -> Path | None:
        """Walks by listing folders, so that no name from the model is ever handed to the system."""
        path = top
        try:
            for step in steps:
                if step == "..":
                    path = path.parent
                elif name := namesake(step, self._listing(path)[stem_of(step)]):
                    path = (path / name).resolve()
                else:
                    return None
                if not path.is_relative_to(top):
                    return None
            return path if steps and path.is_file() else None
        except (OSError, ValueError, RuntimeError):
            return None
