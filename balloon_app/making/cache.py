"""Wrapped models, kept on disk. An entry that cannot be read or written just counts as missing."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write, cache_folder
from balloon_app.making.formats.references import Folder
from balloon_app.mesh.geometry import MeshArrays
from balloon_app.mesh.texture import SkinTexture

VERSION = 2  # Raise it whenever the same file would give another skin.
MAX_BYTES = 128 * 2**20


def entry_path(data: bytes, suffix: str, vertices: int) -> Path:
    digest = hashlib.sha256(data).hexdigest()[:32]
    return cache_folder() / f"skin-v{VERSION}-{digest}-{suffix[1:]}-{vertices}.npz"


def recall(path: Path, references: Folder) -> tuple[MeshArrays, list[str]] | None:
    """The stored skin and notes, unless a material, texture or buffer of the model has changed since."""
    try:
        with path.open("rb") as file, np.load(file) as entry:
            if any(
                references.digest(name) != was for name, was in json.loads(str(entry["references"])).items()
            ):
                return None
            skin = MeshArrays(
                entry["vertices"],
                entry["faces"],
                entry["colours"] if len(entry["colours"]) else None,
                SkinTexture(entry["pixels"], entry["uv"]) if "uv" in entry else None,
            )
            notes = json.loads(str(entry["notes"]))
    except Exception:  # Damage shows as almost any error, from zipfile, numpy or json.
        return None
    with suppress(OSError):
        path.touch()
    return skin, notes


def remember(path: Path, references: Folder, skin: MeshArrays, notes: list[str]) -> None:
    with suppress(UserError, OSError):
        with atomic_write(path, disposable=True) as scratch:
            np.savez(
                scratch,
                vertices=skin.vertices,
                faces=skin.faces.astype(np.int32),
                colours=np.empty(0) if skin.colours is None else skin.colours,
                references=json.dumps(references.digests()),
                notes=json.dumps(notes),
                **(vars(skin.texture) if skin.texture else {}),
            )
        total = 0
        for entry in sorted(path.parent.glob("skin-v*.npz"), key=os.path.getmtime, reverse=True):
            total += entry.stat().st_size
            if total > MAX_BYTES:
                entry.unlink()
