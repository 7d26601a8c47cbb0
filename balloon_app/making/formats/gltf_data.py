"""The storage side of glTF and GLB: the document, its buffers, accessors and pictures."""

import base64
import json
import struct
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.errors import UserError
from balloon_app.base.text import decode
from balloon_app.making.formats.references import Folder, texture_from
from balloon_app.making.model import MAX_FACES, Texture, check_count
from balloon_app.mesh.geometry import Floats

Json = dict[str, Any]

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}


class Document:
    def __init__(self, data: bytes, folder: Folder) -> None:
        text, self._embedded = _split_glb(data) if data.startswith(b"glTF") else (data, None)
        try:
            self.json: Json = json.loads(decode(text).rstrip("\0"))
        except (ValueError, RecursionError):
            raise UserError("it is cut off, or is not a glTF file") from None
        if str(self.json.get("asset", {}).get("version", "2")).startswith("1"):
            raise UserError("it is glTF 1: export it as glTF 2")
        for name in self.json.get("extensionsRequired", ()):
            if name in _COMPRESSIONS:
                raise UserError(f"it is compressed with {_COMPRESSIONS[name]}: export it without compression")
        self._folder = folder
        self._buffers: dict[int, bytes] = {}
        self._textures: dict[int, Texture | None] = {}

    def item(self, kind: str, index: int) -> Json:
        return dict(self.json[kind][index])

    def values(self, index: int) -> Floats:
        """An accessor, as (count, width)."""
        accessor = self.item("accessors", index)
        count, width, component = accessor["count"], _WIDTHS[accessor["type"]], accessor["componentType"]
        check_count(count, "entries in one array", 3 * MAX_FACES)
        dense = "bufferView" in accessor
        values = (
            self._array(accessor, component, count, width).astype(float)
            if dense
            else np.zeros((count, width))
        )
        if sparse := accessor.get("sparse"):
            rows = self._array(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
            values[rows.ravel()] = self._array(sparse["values"], component, sparse["count"], width)
        if accessor.get("normalized") and component != 5126:
            values /= np.iinfo(np.dtype(_COMPONENTS[component])).max
        return values

    def texture(self, index: int) -> Texture | None:
        texture = self.item("textures", index)
        source = texture.get("extensions", {}).get("EXT_texture_webp", texture).get("source")
        if source is not None and source not in self._textures:
            image = self.item("images", source)
            data = self._fetch(image["uri"]) if "uri" in image else bytes(self._view(image["bufferView"]))
            self._textures[source] = texture_from(data)
        return self._textures.get(source)

    def _array(self, where: Json, component: int, count: int, width: int) -> NDArray[Any]:
        kind, view = np.dtype(_COMPONENTS[component]), self._view(where["bufferView"])
        stride = self.item("bufferViews", where["bufferView"]).get("byteStride") or width * kind.itemsize
        return np.ndarray((count, width), kind, view, where.get("byteOffset", 0), (stride, kind.itemsize))

    def _view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        if view["buffer"] not in self._buffers:
            uri = self.item("buffers", view["buffer"]).get("uri")
            data = self._embedded if uri is None else self._fetch(uri)
            if data is None:
                raise UserError(f"its data, {uri or 'the binary chunk'!r:.80}, is not in the model's folder")
            self._buffers[view["buffer"]] = data
        start, length, data = view.get("byteOffset", 0), view["byteLength"], self._buffers[view["buffer"]]
        if start + length > len(data):
            raise UserError("its binary data is cut off")
        return memoryview(data)[start : start + length]

    def _fetch(self, uri: str) -> bytes | None:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2] + "==")
        return self._folder.read(unquote(uri)) or self._folder.read(uri)


def _split_glb(data: bytes) -> tuple[bytes, bytes | None]:
    if len(data) < 20 or struct.unpack_from("<I", data, 8)[0] > len(data):
        raise UserError("it is cut off: it holds less than its header promises")
    version, _, length = struct.unpack_from("<III", data, 4)
    if version != 2:
        raise UserError(f"it is glTF {version}: export it as glTF 2")
    return data[20 : 20 + length], data[28 + length :] or None
