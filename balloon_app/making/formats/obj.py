"""Wavefront OBJ, with vertex colours or an MTL file's colours and textures.

trimesh fails on CR line ends, tabs, capitals, decimal commas, texture options and files that are cut off.
"""

import re

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.base.text import folded
from balloon_app.making.formats.mtl import Material, read_library
from balloon_app.making.formats.polygons import checked_indices, runs, triangulate
from balloon_app.making.formats.references import References
from balloon_app.making.formats.text import Lines, scan
from balloon_app.making.model import MAX_PARTS, Part, check_count
from balloon_app.making.paint import UNPAINTED, unit_colours
from balloon_app.mesh.geometry import Floats, Indices


def read_obj(data: bytes, files: References) -> list[Part]:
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

    colours = _vertex_colours(lines, vertex_lines, files)
    materials = _read_libraries(lines, files)
    if not materials:
        return [Part(vertices[faces], None if colours is None else colours[faces])]
    uv = _texture_places(lines, words, face_lines, sides) if len(lines.starting("vt")) else None
    switches = lines.starting("usemtl")
    names, used = np.unique(
        ["", *(" ".join(lines.words(line)[1:]) for line in switches)], return_inverse=True
    )
    used = used[np.searchsorted(switches, face_lines)][owners]
    order = np.argsort(used, kind="stable")
    check_count(len(names), "materials", MAX_PARTS)
    parts = []
    for name, mine in zip(
        names.tolist(), np.split(order, np.searchsorted(used[order], range(1, len(names)))), strict=True
    ):
        if len(mine):
            material = materials.get(name) or materials.get(folded(name)) or Material(files)
            if not material.statements and name and colours is None:
                files.lose(f"the material {name!r:.60} is not defined")
            tints, own_uv = (
                None if colours is None else colours[faces[mine]],
                None if uv is None else uv[places[mine]],
            )
            parts.append(_part(vertices[faces[mine]], tints, own_uv, material))
    return parts


def _part(corners: Floats, tints: Floats | None, uv: Floats | None, material: Material) -> Part:
    """A texture counts before the vertices' colours, and they before the material's."""
    colours, texture = material.colour if tints is None else tints, material.texture
    if uv is None or np.isnan(uv).all():
        if texture:
            material.files.lose("a texture has no places on its mesh")
        return Part(corners, colours, opacity=material.opacity)
    shown = texture and texture.picture() is not None
    return Part(corners, None if shown else colours, uv, texture, material.opacity, material.stencil)


def _vertex_colours(lines: Lines, vertex_lines: Indices, files: References) -> Floats | None:
    """After a vertex's position, or in ZBrush's comments: a mask, red, green and blue, in hexadecimal."""
    painted = lines.lengths[vertex_lines] >= 7
    if painted.any():
        colours = np.full((len(vertex_lines), 3), UNPAINTED)
        colours[painted] = unit_colours(
            lines.numbers[lines.firsts[vertex_lines[painted], None] + np.arange(4, 7)]
        )
        return colours
    digits = b"".join(re.findall(rb"#(?i:MRGB)[ \t]+((?:[0-9a-fA-F]{8})+)", lines.data))
    if len(digits) == 8 * len(vertex_lines):
        return np.frombuffer(bytes.fromhex(digits.decode()), np.uint8).reshape(-1, 4)[:, 1:] / 255
    if digits:
        files.lose("its polypaint does not have one colour for each vertex")
    return None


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
    uv = lines.numbers.take(lines.firsts[uv_lines, None] + np.arange(1, 3), mode="clip")
    chosen = _from_zero(lines.seconds[words].astype(float), uv_lines, face_lines, sides)
    rows = np.where((chosen >= 0) & (chosen < len(uv)), chosen, -1).astype(np.int64)
    return np.vstack([uv, (np.nan, np.nan)])[rows]


def _read_libraries(lines: Lines, files: References) -> dict[str, Material]:
    materials: dict[str, Material] = {}
    for names in dict.fromkeys(tuple(lines.words(line)[1:]) for line in lines.starting("mtllib")):
        # One name with spaces in it, or several names.
        whole = " ".join(names)
        for name in [whole] if files.read(whole) or not any(map(files.read, names)) else names:
            materials |= read_library(name, files)
    return materials
