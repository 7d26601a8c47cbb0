"""The files that a model names. Only those in its own folder, or below it, are ever opened."""

import hashlib
import io
import os
import stat
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.base.text import folded
from balloon_app.making.model import MAX_FILE_BYTES, Texture

_PICTURE_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "PPM", "TGA")
_MAX_PIXELS = 8192**2
_KEPT_SIDE = 512  # pixels; a skin has one colour to a vertex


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


class Folder:
    """Finds files whatever the case or slashes of their names, and notes what it found for the cache."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._contents: dict[str, bytes | None] = {}
        self._bytes_read = 0

    def read(self, name: str) -> bytes | None:
        """None if it is missing. Of an address, or a path on another disk, only the last part counts."""
        if name not in self._contents:
            steps = [
                step for step in name.strip("\"'").replace("\\", "/").split("/") if step not in ("", ".")
            ]
            found = self._follow(steps) or self._follow(steps[-1:]) or self._follow(["textures", *steps[-1:]])
            try:
                data = read_file(found) if found else None
            except UserError:
                data = None
            self._bytes_read += len(data or b"")
            if self._bytes_read > MAX_FILE_BYTES:
                raise UserError(f"the files that it refers to pass the limit of {MAX_FILE_BYTES >> 20} MB")
            self._contents[name] = data
        return self._contents[name]

    def digest(self, name: str) -> str:
        data = self.read(name)
        return "" if data is None else hashlib.sha256(data).hexdigest()

    def digests(self) -> dict[str, str]:
        return {name: self.digest(name) for name in self._contents}

    def _follow(self, steps: list[str]) -> Path | None:
        """Walks by listing folders, so that no name from the model is ever handed to the system."""
        path = self._root
        try:
            for step in steps:
                if step == "..":
                    path = path.parent
                else:
                    matches = [name for name in os.listdir(path) if folded(name) == folded(step)]
                    path = (path / (step if step in matches else min(matches))).resolve()
                if not path.is_relative_to(self._root):
                    return None
            return path if path.is_file() else None
        except (OSError, ValueError, RuntimeError):
            return None


def texture_from(data: bytes | None) -> Texture | None:
    """A picture that is missing, damaged or vast is no reason to refuse a model."""
    if not data:
        return None

    @cache
    def decode() -> NDArray[np.uint8] | None:
        try:
            with Image.open(io.BytesIO(data), formats=_PICTURE_FORMATS) as picture:
                if picture.width * picture.height > _MAX_PIXELS:
                    return None
                picture.draft("RGB", (_KEPT_SIDE, _KEPT_SIDE))
                if picture.mode.startswith("I;16"):
                    plain = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8)).convert("RGB")
                else:
                    plain = picture.convert("RGBA" if picture.has_transparency_data else "RGB").convert("RGB")
                return np.asarray(plain.reduce(max(min(plain.size) // _KEPT_SIDE, 1)))
        except Exception:  # Pillow's decoders raise many kinds.
            return None

    return decode
