"""PLY, binary or text, as a mesh or a point cloud.

trimesh fails on binary faces of mixed sizes, and on CR line ends, UTF-16, tabs, capitals and decimal commas.
"""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.errors import UserError
from balloon_app.base.text import decode
from balloon_app.making.formats.polygons import checked_indices, runs, triangulate
from balloon_app.making.formats.references import References
from balloon_app.making.formats.text import as_utf_8, scan
from balloon_app.making.model import MAX_FACES, Part, check_count
from balloon_app.making.paint import Texture, unit_colours
from balloon_app.mesh.geometry import Floats, Indices

_OLD_TYPES = {
    "char": "i1",
    "uchar": "u1",
    "short": "i2",
    "ushort": "u2",
    "int": "i4",
    "uint": "u4",
    "float": "f4",
    "double": "f8",
}
_TYPES = _OLD_TYPES | {np.dtype(code).name: code for code in (*_OLD_TYPES.values(), "i8", "u8")}
_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
_UV_NAMES = (("s", "t"), ("u", "v"), ("texture_u", "texture_v"))
_SPLAT_SCALE = 0.28209479  # the constant spherical harmonic
_MAX_HEADER = 2**20  # bytes
_CUT_OFF = "it is cut off: it holds less than its header promises"


@dataclass
class _Property:
    kind: str
    count_kind: str | None  # for a list
    values: Floats = field(init=False)
    lengths: Indices = field(init=False)


Element = dict[str, _Property]


class _Body:
    """What follows the header. A place in it counts bytes, or words if it is text."""

    def __init__(self, data: bytes, order: str) -> None:
        self.views: dict[str, NDArray[Any]] = {}
        self.widths: dict[str, int] = {}
        words = None if order else scan(data).numbers
        self.size = len(data) if words is None else len(words)
        for kind in _TYPES:
            stored = np.dtype(order + _TYPES[kind])
            self.widths[kind] = stored.itemsize if order else 1
            places = max(len(data) - stored.itemsize + 1, 0)
            self.views[kind] = np.ndarray(places, stored, data, strides=(1,)) if words is None else words

    def read(self, element: Element, rows: int, start: int) -> int:
        """Fill the element's properties, and say where it ends."""
        if rows > self.size - start:
            raise UserError(_CUT_OFF)
        # Rows are nearly always alike. Only when a list's length varies must they be walked one by one.
        width = self._row_end(element, start) - start if rows else 0
        end = start + width * rows
        if end <= self.size and self._gather(element, start + width * np.arange(rows), alike=True):
            return end
        starts = [start]
        for _ in range(rows):
            starts.append(self._row_end(element, starts[-1]))
        self._gather(element, np.array(starts[:-1]), alike=False)
        return starts[-1]

    def _row_end(self, element: Element, at: int) -> int:
        for column in element.values():
            length = 1
            if column.count_kind:
                counts = self.views[column.count_kind]
                if at >= len(counts) or not 0 <= (length := counts.item(at)) <= self.size:
                    raise UserError(_CUT_OFF)
                at += self.widths[column.count_kind]
            at += int(length) * self.widths[column.kind]
        if at > self.size:
            raise UserError(_CUT_OFF)
        return at

    def _gather(self, element: Element, at: Indices, alike: bool) -> bool:
        for column in element.values():
            width, view = self.widths[column.kind], self.views[column.kind]
            if column.count_kind:
                counts = self.views[column.count_kind][at]
                if alike and (counts != counts[:1]).any():
                    return False
                column.lengths, at = counts.astype(np.int64), at + self.widths[column.count_kind]
                column.values = view[np.repeat(at, column.lengths) + width * runs(0 * at, column.lengths)]
                at = at + width * column.lengths
            else:
                column.values, at = view[at], at + width
        return True


def read_ply(data: bytes, files: References) -> list[Part]:
    elements, pictures = _read_elements(data)
    vertex, face = elements.get("vertex", {}), elements.get("face", {})
    vertices, colours = _columns(vertex, ("x", "y", "z")), _colours(vertex)
    if vertices is None:
        raise UserError("its header names no vertices with x, y and z")
    # Exporters disagree on the name of a face's list of vertices.
    lists = next((column for name, column in face.items() if column.count_kind and name != "texcoord"), None)
    if lists is None or len(lists.values) == 0:
        return [_tinted(vertices[:, None], colours, _opacity(vertex), np.arange(len(vertices))[:, None])]
    corners = checked_indices(lists.values, len(vertices))
    places, owners = triangulate(vertices, corners, lists.lengths)
    faces = corners[places]

    uv = next((found[faces] for names in _UV_NAMES if (found := _columns(vertex, names)) is not None), None)
    if "texcoord" in face and len(face["texcoord"].values) == 2 * len(corners):
        uv = face["texcoord"].values.reshape(-1, 2)[places].astype(float)
    if colours is not None:
        part = _tinted(vertices[faces], colours, _opacity(vertex), faces)
    else:
        part = _tinted(vertices[faces], _colours(face), _opacity(face), owners[:, None])
    if uv is None or not pictures:
        return [part]
    part, chosen = replace(part, uv=uv), _columns(face, ("texnumber",))
    chosen = (
        np.zeros(len(faces))
        if chosen is None
        else np.nan_to_num(chosen[owners, 0]).clip(0, len(pictures) - 1)
    )
    parts = []
    for number in np.unique(chosen):
        mine, picture = part.pieces(np.flatnonzero(chosen == number)), files.picture(pictures[int(number)])
        parts.append(mine if picture() is None else replace(mine, colours=None, texture=Texture(picture)))
    return parts


def _tinted(corners: Floats, colours: Floats | None, opacity: Floats | None, rows: Indices) -> Part:
    return Part(
        corners, None if colours is None else colours[rows], opacity=1.0 if opacity is None else opacity[rows]
    )


def _read_elements(data: bytes) -> tuple[dict[str, Element], list[str]]:
    """Each element by name, and the names of the textures."""
    if not re.search(rb"(?i)format\s+binary", data[:_MAX_HEADER]):
        data = as_utf_8(data)
    if decode(data[:64]).lstrip()[:3].lower() != "ply":
        raise UserError("it does not start as a PLY file does")
    end = re.search(rb"(?im)end_header[ \t]*(\r\n|\n|\r|\Z)", data[:_MAX_HEADER])
    if end is None:
        raise UserError("it is cut off in its header")
    order, pictures = "", []
    listed: list[tuple[str, int, Element]] = []
    for line in decode(data[: end.start()]).splitlines():
        match line.lower().split():
            case ["format", name, *_] if name in _ORDERS:
                order = _ORDERS[name]
            case ["comment", "texturefile", _, *_]:
                pictures.append(line.split(maxsplit=2)[2].strip())
            case ["element", name, rows] if rows.isdecimal() and len(rows) < 19:
                check_count(int(rows), f"{name} entries", 3 * MAX_FACES if name != "face" else MAX_FACES)
                listed.append((name, int(rows), {}))
            case ["property", kind, name] if listed and kind in _TYPES:
                listed[-1][2][name] = _Property(kind, None)
            case ["property", "list", count_kind, kind, name] if (
                listed and {kind, count_kind} <= _TYPES.keys()
            ):
                listed[-1][2][name] = _Property(kind, count_kind)
            case ["format" | "element" | "property", *_]:
                raise UserError(f"its header is damaged at {line[:60]!r}")
    body, at = _Body(data[end.end() :], order), 0
    for _, count, element in listed:
        at = body.read(element, count, at) if element else at
    return {name: element for name, _, element in listed}, pictures


def _columns(element: Element, names: tuple[str, ...]) -> Floats | None:
    if not all(name in element and not element[name].count_kind for name in names):
        return None
    return np.stack([element[name].values for name in names], axis=1).astype(float)


def _shares(element: Element, names: tuple[str, ...]) -> Floats | None:
    """Columns that run from 0 to 1. Scanners often put 0 to 255 in wider numbers."""
    if (values := _columns(element, names)) is None:
        return None
    kind = _TYPES[element[names[0]].kind]
    return (
        values / (65535 if values.max(initial=0) > 255 else 255) if kind[0] == "u" else unit_colours(values)
    )


def _colours(element: Element) -> Floats | None:
    for names in (
        ("red", "green", "blue"),
        ("diffuse_red", "diffuse_green", "diffuse_blue"),
        ("r", "g", "b"),
    ):
        if (values := _shares(element, names)) is not None:
            return values
    if (values := _columns(element, ("f_dc_0", "f_dc_1", "f_dc_2"))) is not None:  # Gaussian splats
        return 0.5 + _SPLAT_SCALE * values
    for name in ("rgb", "rgba"):  # The Point Cloud Library packs three bytes into one number, even a float.
        if name in element and not element[name].count_kind:
            column = element[name]
            bits = (
                column.values.astype(np.float32).view(np.uint32)
                if _TYPES[column.kind] == "f4"
                else column.values
            )
            return (bits.astype(np.int64)[:, None] >> np.array([16, 8, 0]) & 255) / 255
    return None


def _opacity(element: Element) -> Floats | None:
    if "f_dc_0" in element and (logits := _columns(element, ("opacity",))) is not None:
        return 1 / (1 + np.exp(-logits))
    return _shares(element, ("alpha",))
