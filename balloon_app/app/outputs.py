"""The files that the toy writes and opens: pictures, skins and scenes."""

import json
import os
import secrets
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from balloon_app.app.launch import Launch
from balloon_app.app.reading import read_text
from balloon_app.errors import UserError
from balloon_app.files import atomic_write, fresh_path
from balloon_app.play.frame import BalloonView, Look

if TYPE_CHECKING:
    from balloon_app.play.toy import Toy

SCENE_SUFFIX = ".json"
SCENE_LIMIT = 16 * 2**20  # bytes


def require_writable(folder: Path) -> None:
    """Refuse a folder that files cannot go into, without making it."""
    folder = folder.absolute()
    try:
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        with tempfile.NamedTemporaryFile(dir=nearest):
            pass
    except (OSError, StopIteration) as error:
        reason = getattr(error, "strerror", None) or "there is no such drive"
        raise UserError(f"cannot write in {folder}: {reason}") from None


def write_new(folder: Path, stem: str, suffix: str, write: Callable[[Path], object]) -> Path:
    """Have `write` fill a new file. It is named last, as another writer may finish in the meantime."""
    require_writable(folder)
    draft = folder / f".{stem}-{secrets.token_hex(6)}{suffix}"
    with atomic_write(draft) as scratch:
        write(scratch)
    try:
        return draft.rename(fresh_path(folder, stem, suffix))
    except OSError as error:
        raise UserError(f"cannot write in {folder}: {error.strerror or error}") from error


def write_obj(path: Path, balloon: BalloonView) -> None:
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write("# A balloon's skin, in metres, with y up.\no balloon\n")
        np.savetxt(file, balloon.positions, "v %.6f %.6f %.6f")
        file.write("s 1\n")
        np.savetxt(file, balloon.skin.faces + 1, "f %d %d %d")


def write_scene(path: Path, data: dict[str, Any]) -> None:
    path.write_text(json.dumps(data, separators=(",", ":")) + "\n", encoding="utf-8")


def read_scene(path: Path) -> dict[str, Any]:
    text = read_text(path, SCENE_LIMIT)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is damaged, or is not a saved scene ({error})") from None
    if not isinstance(data, dict):
        raise UserError(f"{path} is not a saved scene")
    return data


def open_scene(path: Path) -> "Toy":
    from balloon_app.play.saving import from_data

    data = read_scene(path)
    try:
        return from_data(data)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def make_toy(launch: Launch, default_scene: str = "balloon") -> "Toy":
    from balloon_app.play.toy import Toy

    if launch.saved:
        return open_scene(launch.saved)
    return Toy(launch.scene or default_scene, Look(launch.look) if launch.look else None, launch.subdivisions)
