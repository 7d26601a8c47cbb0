"""Writing a skin as OBJ, STL or GLB."""

import json
import os
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import UserError, checked_array
from balloon_app.base.files import atomic_write
from balloon_app.making.model import to_linear
from balloon_app.mesh.geometry import Floats, Indices, face_vectors, unit_rows, volume_gradient
from balloon_app.mesh.skin import MAX_COORDINATE, checked_colours, checked_faces

_FLOAT, _UNSIGNED_INT, _ARRAY_BUFFER, _INDEX_BUFFER = 5126, 5125, 34962, 34963  # glTF's codes


def write_mesh(
    path: str | os.PathLike[str], vertices: ArrayLike, faces: ArrayLike, colours: ArrayLike | None = None
) -> None:
    """Write, or replace, a file in the format that its extension names.

    `colours` is sRGB 0..1: one for each vertex, or one for all. STL cannot hold them.
    """
    path = Path(path)
    if path.suffix.lower() not in _WRITERS:
        raise UserError(f"cannot write {path}: the name must end in one of {', '.join(_WRITERS)}")
    points = checked_array("vertices", vertices, (-1, 3), MAX_COORDINATE, "m")
    triangles = checked_faces(faces, len(points))
    if colours is not None and np.shape(colours) == (3,):
        colours = np.tile(colours, (len(points), 1))
    data = _WRITERS[path.suffix.lower()](points, triangles, checked_colours(colours, len(points)))
    with atomic_write(path) as scratch:
        scratch.write_bytes(data)


def _obj(vertices: Floats, faces: Indices, colours: Floats | None) -> bytes:
    rows = vertices if colours is None else np.hstack([vertices, colours])
    lines = ["# A balloon's skin, in metres, with y up.", "o balloon"]
    lines += ["v " + " ".join(f"{number:.6f}" for number in row) for row in rows.tolist()]
    lines += ["s 1", *(f"f {a} {b} {c}" for a, b, c in (faces + 1).tolist()), ""]
    return "\n".join(lines).encode()


def _stl(vertices: Floats, faces: Indices, colours: Floats | None) -> bytes:
    records = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["normal"], records["corners"] = unit_rows(face_vectors(vertices, faces)), vertices[faces]
    return struct.pack("<80sI", b"A balloon's skin, in metres, with y up.", len(faces)) + records.tobytes()


def _glb(vertices: Floats, faces: Indices, colours: Floats | None) -> bytes:
    attributes = {"POSITION": vertices, "NORMAL": unit_rows(volume_gradient(vertices, faces))}
    if colours is not None:
        attributes["COLOR_0"] = to_linear(colours)
    arrays = [*(values.astype("<f4") for values in attributes.values()), faces.ravel().astype("<u4")]
    binary = b""
    views: list[dict[str, Any]] = []
    accessors: list[dict[str, Any]] = []
    for array in arrays:
        kind, component, target = (
            ("VEC3", _FLOAT, _ARRAY_BUFFER) if array.ndim == 2 else ("SCALAR", _UNSIGNED_INT, _INDEX_BUFFER)
        )
        accessors.append(
            {"bufferView": len(views), "componentType": component, "count": len(array), "type": kind}
        )
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": array.nbytes, "target": target})
        binary += array.tobytes()
    accessors[0] |= {"min": arrays[0].min(axis=0).tolist(), "max": arrays[0].max(axis=0).tolist()}
    numbered = {name: number for number, name in enumerate(attributes)}
    document = {
        "asset": {"version": "2.0", "generator": "Balloon"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "name": "balloon"}],
        "meshes": [{"primitives": [{"attributes": numbered, "indices": len(numbered), "material": 0}]}],
        "materials": [
            {"name": "latex", "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.3}}
        ],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


_WRITERS = {".obj": _obj, ".stl": _stl, ".glb": _glb}
