"""Choosing the reader for a file."""

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.making.formats.gltf import read_gltf
from balloon_app.making.formats.obj import read_obj
from balloon_app.making.formats.off import read_off
from balloon_app.making.formats.ply import read_ply
from balloon_app.making.formats.references import Folder
from balloon_app.making.formats.stl import read_stl
from balloon_app.making.model import Part, check_count

_READERS = {
    ".obj": read_obj,
    ".stl": read_stl,
    ".ply": read_ply,
    ".off": read_off,
    ".glb": read_gltf,
    ".gltf": read_gltf,
}


def read_parts(suffix: str, data: bytes, folder: Folder) -> list[Part]:
    """At least one part: all of triangles, or else all of points."""
    if not data or data.isspace():
        raise UserError("it is empty")
    if data.startswith(b"version https://git-lfs"):
        raise UserError("it is a Git LFS pointer, not the model itself")
    with np.errstate(all="ignore"):
        parts = [part for part in _READERS[suffix](data, folder) if len(part.corners)]
    if not parts:
        raise UserError("it is empty: it has no faces")
    parts = [part for part in parts if part.corners.shape[1] == 3] or parts
    check_count(sum(len(part.corners) for part in parts), "faces or points")
    return parts
