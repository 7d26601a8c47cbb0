"""OFF, with colours on vertices or faces. trimesh drops the colours, and fails on decimal commas."""

import re

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.making.formats.polygons import checked_indices, runs, triangulate
from balloon_app.making.formats.references import References
from balloon_app.making.formats.text import scan
from balloon_app.making.model import Part, check_count
from balloon_app.making.paint import UNPAINTED, unit_colours

_HEADER = re.compile(r"(?:(?:ST)?(C?)(N?)OFF)?\s*(\d{1,18})\s+(\d{1,18})\b", re.IGNORECASE)


def read_off(data: bytes, files: References) -> list[Part]:
    lines = scan(data)
    # The counts may follow the keyword on its line, even with no space between.
    start = 2 if len(lines.firsts) > 1 and lines.lengths[0] == 1 else 1
    header = (
        _HEADER.match(" ".join(" ".join(lines.words(line)).split("#")[0] for line in range(start)))
        if len(lines.firsts)
        else None
    )
    if header is None:
        raise UserError("it does not start as a text OFF file does")
    vertex_count, face_count = int(header[3]), int(header[4])
    check_count(face_count)
    if len(lines.firsts) < start + vertex_count + face_count:
        raise UserError(f"it is cut off: it promises {vertex_count:,} vertices and {face_count:,} faces")
    vertex_lines, face_lines = np.split(start + np.arange(vertex_count + face_count), [vertex_count])
    vertices = lines.columns(vertex_lines, 0, 3, "a vertex")
    colours, place = None, 6 if header[2] else 3
    if header[1] and (lines.lengths[vertex_lines] >= place + 3).all():
        colours = unit_colours(lines.columns(vertex_lines, place, 3, "a colour"))
    if face_count == 0:
        return [Part(vertices[:, None], None if colours is None else colours[:, None])]

    promised = lines.numbers[lines.firsts[face_lines]]
    lines.require(
        face_lines,
        (promised >= 0) & (promised < lines.lengths[face_lines]),
        "is cut off: a face lacks corners",
    )
    sides = promised.astype(np.int64)
    corners = checked_indices(lines.numbers[runs(lines.firsts[face_lines] + 1, sides)], vertex_count)
    places, owners = triangulate(vertices, corners, sides)
    painted = lines.lengths[face_lines] >= sides + 4
    if colours is None and (lines.lengths[face_lines] == sides + 2).any():
        files.lose("its faces' colours are numbers in a palette that the file does not hold")
    if colours is not None:
        colours = colours[corners[places]]
    elif painted.any():
        colours = np.full((face_count, 3), UNPAINTED)
        words = (lines.firsts[face_lines] + sides)[painted, None] + np.arange(1, 4)
        colours[painted] = unit_colours(lines.numbers[words])
        colours = colours[owners, None]
    return [Part(vertices[corners[places]], colours)]
