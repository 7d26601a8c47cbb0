"""STL, binary or text. trimesh fails on CR line ends and decimal commas, and drops the colours."""

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.base.text import decode
from balloon_app.making.formats.references import References
from balloon_app.making.formats.text import scan
from balloon_app.making.model import Part, check_count
from balloon_app.making.paint import UNPAINTED
from balloon_app.mesh.geometry import Floats, Indices

_HEADER = 84  # bytes
_RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])


def read_stl(data: bytes, files: References) -> list[Part]:
    # Many binary files start with "solid" too, and some give their count as 0.
    count = int.from_bytes(data[80:_HEADER], "little")
    room, spare = divmod(len(data) - _HEADER, _RECORD.itemsize)
    start = decode(data[:1024]).lower()
    if (count, spare) != (room, 0) and "\0" not in start and ("solid" in start or "facet" in start):
        return [_read_text(data)]
    if count > room:
        raise UserError("it is cut off, or is not an STL file: it ends before its last face")
    count = count or (0 if spare else room)
    check_count(count)
    records = np.frombuffer(data, _RECORD, count, _HEADER)
    return [Part(records["corners"].astype(float), _colours(data[:80], records["colour"].astype(np.int64)))]


def _read_text(data: bytes) -> Part:
    lines = scan(data)
    vertices, spaced = lines.starting("vertex"), lines.starting("end")
    ends = np.union1d(lines.starting("endsolid"), spaced[lines.lengths[spaced] > 1])
    if len(vertices) and (len(ends) == 0 or ends[-1] < vertices[-1]):
        raise UserError("it is cut off: it does not finish with endsolid")
    if len(vertices) % 3:
        raise UserError("it is damaged: a facet does not have three vertices")
    check_count(len(vertices) // 3)
    return Part(lines.columns(vertices, 1, 3, "a vertex").reshape(-1, 3, 3))


def _colours(header: bytes, packed: Indices) -> Floats | None:
    """Five bits a channel. Magics puts red lowest and flags bare faces; others do the opposite of both."""
    flagged = packed[:, None] >= 0x8000
    magics = header.find(b"COLOR=", 0, 76)
    if magics < 0 and not flagged.any():
        return None
    channels = (packed[:, None] >> np.array([0, 5, 10]) & 31) / 31
    if magics < 0:
        return np.where(flagged, channels[:, ::-1], UNPAINTED)[:, None]
    return np.where(flagged, np.frombuffer(header, np.uint8, 3, magics + 6) / 255, channels)[:, None]
