"""The one PLY layout that assets/meshes/ uses, which reads without numba, scipy or trimesh."""

import re
from pathlib import Path

import numpy as np

from balloon_app.files import atomic_write
from balloon_app.mesh.geometry import Floats, Indices

_PLAIN = np.dtype([("place", "<f4", 3)])
_PAINTED = np.dtype([("place", "<f4", 3), ("colour", "u1", 3)])
_FACE = np.dtype([("sides", "u1"), ("corners", "<i4", 3)])


def read_shipped(path: Path) -> tuple[Floats, Indices, Floats | None]:
    header, _, body = path.read_bytes().partition(b"end_header\n")
    vertex_count, face_count = map(int, re.findall(rb"element \w+ (\d+)", header))
    painted = b"uchar red" in header
    vertices = np.frombuffer(body, _PAINTED if painted else _PLAIN, vertex_count)
    faces = np.frombuffer(body, _FACE, face_count, vertices.nbytes)["corners"].astype(np.int64)
    return vertices["place"].astype(float), faces, vertices["colour"] / 255 if painted else None


def write_shipped(path: Path, vertices: Floats, faces: Indices, colours: Floats | None = None) -> None:
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(vertices)}"]
    header += [f"property float {axis}" for axis in "xyz"]
    vertex_rows, face_rows = (
        np.zeros(len(vertices), _PLAIN if colours is None else _PAINTED),
        np.zeros(len(faces), _FACE),
    )
    vertex_rows["place"], face_rows["sides"], face_rows["corners"] = vertices, 3, faces
    if colours is not None:
        header += [f"property uchar {channel}" for channel in ("red", "green", "blue")]
        vertex_rows["colour"] = np.rint(255 * colours)
    header += [f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header", ""]
    with atomic_write(path) as scratch:
        scratch.write_bytes("\n".join(header).encode() + vertex_rows.tobytes() + face_rows.tobytes())
