"""Choosing the reader for a file."""

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.making.formats.archive import Archive
from balloon_app.making.formats.assimp import read_dae, read_fbx
from balloon_app.making.formats.gltf import read_gltf
from balloon_app.making.formats.names import advice
from balloon_app.making.formats.obj import read_obj
from balloon_app.making.formats.off import read_off
from balloon_app.making.formats.ply import read_ply
from balloon_app.making.formats.references import References
from balloon_app.making.formats.stl import read_stl
from balloon_app.making.formats.threemf import read_3mf
from balloon_app.making.model import Part, check_count

_READERS = {
    ".obj": read_obj,
    ".stl": read_stl,
    ".ply": read_ply,
    ".off": read_off,
    ".glb": read_gltf,
    ".gltf": read_gltf,
    ".fbx": read_fbx,
    ".dae": read_dae,
    ".3mf": read_3mf,
}


def unwrapped(suffix: str, data: bytes, files: References) -> tuple[str, bytes, References]:
    """A model's suffix, content and references. Those of a zip are all inside it."""
    if suffix in _READERS:
        return suffix, data, files
    archive = Archive(data)
    if archive.model is None:
        known = advice(archive.paths)
        raise UserError(
            f"it holds {known[0]!r:.80}, which is not read: unpack that, then {known[1]}"
            if known
            else f"it holds no file whose name ends in one of {', '.join(_READERS)}"
        )
    return *archive.read_model(), archive


def read_parts(suffix: str, data: bytes, files: References) -> list[Part]:
    """At least one part: all of triangles, or else all of points."""
    if not data or data.isspace():
        raise UserError("it is empty")
    if data.startswith(b"version https://git-lfs"):
        raise UserError("it is a Git LFS pointer, not the model itself")
    with np.errstate(all="ignore"):
        parts = [part for part in _READERS[suffix](data, files) if len(part.corners)]
    if not parts:
        raise UserError("it is empty: it has no faces")
    parts = [part for part in parts if part.corners.shape[1] == 3] or parts
    check_count(sum(len(part.corners) for part in parts), "faces or points")
    return parts
