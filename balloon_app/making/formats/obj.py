"""Wavefront OBJ, with vertex colours or an MTL file's colours and textures.

trimesh fails on CR line ends, tabs, capitals, decimal commas, texture options and files that are cut off.
"""

from dataclasses import dataclass

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.base.text import decode
from balloon_app.making.formats.polygons import checked_indices, runs, triangulate
from balloon_app.making.formats.references import Folder, texture_from
from balloon_app.making.formats.text import Lines, scan
from balloon_app.making.model import Part, Texture, unit_colours
from balloon_app.mesh.geometry import Floats, Indices


@dataclass
class _MtlEntry:
    colour: Floats | None = None
    texture: Texture | None = None


def read_obj(data: bytes, folder: Folder) -> list[Part]:
    lines = scan(data)
    vertex_lines, face_lines = lines.starting("v"), lines.starting("f")
    if len(face_lines) == 0:
        raise UserError("it has no faces, so it may be cut off" if len(vertex_lines) else "it has no faces")
    vertices = lines.columns(vertex_lines, 1, 3, "a vertex")
    sides = lines.lengths[face_lines] - 1
    words = runs(lines.firsts[face_lines] + 1, sides)
    if face_lines[-1] == len(lines.firsts) - 1 and (sides[-1] < 3 or np.isnan(lines.numbers[-1])):
        raise UserError("it is cut off in the middle of a face")
    corners = checked_indices(
        _from_zero(lines.numbers[words], vertex_lines, face_lines, sides), len(vertices)
    )
    if _stops_short(lines, corners, sides, face_lines[-1], len(vertices)):
        raise UserError("it is cut off in the middle of a line")
    places, owners = triangulate(vertices, corners, sides)
    faces = corners[places]

    colours = None
    if (lines.lengths[vertex_lines] >= 7).all():
        colours = unit_colours(lines.numbers[lines.firsts[vertex_lines, None] + np.arange(4, 7)])
    materials = _read_libraries(lines, folder)
    if not materials:
        return [Part(vertices[faces], None if colours is None else colours[faces])]
    textured = any(material.texture for material in materials.values())
    uv = _texture_places(lines, words, face_lines, sides) if textured else None
    switches = lines.starting("usemtl")
    names, used = np.unique(
        ["", *(" ".join(lines.words(line)[1:]) for line in switches)], return_inverse=True
    )
    used = used[np.searchsorted(switches, face_lines)][owners]
    order = np.argsort(used, kind="stable")
    parts = []
    for name, mine in zip(
        names, np.split(order, np.searchsorted(used[order], range(1, len(names)))), strict=True
    ):
        material = materials.get(name, _MtlEntry())
        own_uv = None if uv is None else uv[places[mine]]
        if (
            own_uv is not None
            and not np.isnan(own_uv).all()
            and material.texture
            and material.texture() is not None
        ):
            parts.append(Part(vertices[faces[mine]], None, own_uv, material.texture))
        else:
            parts.append(
                Part(vertices[faces[mine]], material.colour if colours is None else colours[faces[mine]])
            )
    return parts


def _from_zero(numbers: Floats, targets: Indices, face_lines: Indices, sides: Indices) -> Floats:
    """Indices count from 1, or back from the latest target line."""
    return np.where(
        numbers < 0, numbers + np.repeat(np.searchsorted(targets, face_lines), sides), numbers - 1
    )


def _stops_short(lines: Lines, corners: Indices, sides: Indices, last_face: int, vertex_count: int) -> bool:
    """OBJ has no end mark. A cut leaves an unfinished line, spare vertices, and a loose last face."""
    if (
        lines.data.rstrip(b" \t").endswith((b"\n", b"\r"))
        or np.bincount(corners, minlength=vertex_count).all()
    ):
        return False
    last = len(lines.firsts) - 1
    if last != last_face:
        return lines.words(last)[0] in ("v", "vt", "vn")
    owners = np.repeat(np.arange(len(sides)), sides)
    return len(np.intersect1d(owners[corners == corners[-1]], owners[corners == corners[-sides[-1]]])) < 2


def _texture_places(lines: Lines, words: Indices, face_lines: Indices, sides: Indices) -> Floats:
    """(corners, 2), NaN where a corner has none."""
    uv_lines = lines.starting("vt")
    uv = lines.numbers.take(lines.firsts[uv_lines, None] + np.arange(1, 3), mode="clip") * (1, -1) + (0, 1)
    chosen = _from_zero(lines.seconds[words].astype(float), uv_lines, face_lines, sides)
    rows = np.where((chosen >= 0) & (chosen < len(uv)), chosen, -1).astype(np.int64)
    return np.vstack([uv, (np.nan, np.nan)])[rows]


def _read_libraries(lines: Lines, folder: Folder) -> dict[str, _MtlEntry]:
    materials: dict[str, _MtlEntry] = {}
    for names in dict.fromkeys(tuple(lines.words(line)[1:]) for line in lines.starting("mtllib")):
        # One name with spaces in it, or several names.
        for name in [" ".join(names)] if folder.read(" ".join(names)) else names:
            materials |= _read_library(
                folder.read(name) or b"", name[: name.replace("\\", "/").rfind("/") + 1], folder
            )
    return materials


def _read_library(data: bytes, home: str, folder: Folder) -> dict[str, _MtlEntry]:
    materials: dict[str, _MtlEntry] = {}
    material = _MtlEntry()
    for line in decode(data).splitlines():
        keyword, *words = line.split() or [""]
        match keyword.lower():
            case "newmtl":
                material = materials[" ".join(words)] = _MtlEntry()
            case "kd":
                numbers = scan(line.encode()).numbers[1:4]
                if len(numbers) in (1, 3) and np.isfinite(numbers).all():
                    material.colour = unit_colours(numbers)
            case "map_kd":
                # Options come first, and the name may hold spaces.
                names = (home + " ".join(words[skipped:]) for skipped in range(min(len(words), 24)))
                material.texture = texture_from(next(filter(None, map(folder.read, names)), None))
    return materials
