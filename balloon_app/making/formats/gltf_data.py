"""The storage side of glTF and GLB: the document, its buffers, accessors and pictures."""

import base64
import json
import struct
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.errors import UserError
from balloon_app.base.optional import require
from balloon_app.base.text import decode
from balloon_app.making.formats.references import References
from balloon_app.making.model import MAX_FACES, check_count
from balloon_app.making.paint import Picture
from balloon_app.mesh.geometry import Floats

Json = dict[str, Any]

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_DRACO = "KHR_draco_mesh_compression"
_CONVERT = "export it again as glTF 2, from Blender or the program that made it"


class Document:
    def __init__(self, data: bytes, files: References) -> None:
        text, self._embedded = _split_glb(data) if data.startswith(b"glTF") else (data, None)
        try:
            self.json: Json = json.loads(decode(text).rstrip("\0"))
        except (ValueError, RecursionError):
            raise UserError("it is cut off, or is not a glTF file") from None
        if str(self.json.get("asset", {}).get("version", "2")).startswith("1"):
            raise UserError(f"it is glTF 1: {_CONVERT}")
        if any(name.endswith("_meshopt_compression") for name in self.json.get("extensionsRequired", ())):
            raise UserError(
                "it is compressed with meshopt: export it again with Draco, or with no compression"
            )
        self.files = files
        self._buffers: dict[int, bytes] = {}
        self._pictures: dict[int | None, Picture] = {}
        self._decoded: dict[int, Any] = {}  # Draco meshes, by buffer view

    def item(self, kind: str, index: int) -> Json:
        return dict(self.json[kind][index])

    def optional(self, kind: str, index: int | None) -> Json:
        """An item, or nothing if the file lacks it."""
        return (
            self.item(kind, index)
            if index is not None and index in range(len(self.json.get(kind, ())))
            else {}
        )

    def decompressed(self, primitive: Json) -> Json:
        """A primitive whose accessors hold their values, if Draco had packed them."""
        if (packed := primitive.get("extensions", {}).get(_DRACO)) is None:
            return primitive
        if (view := packed["bufferView"]) not in self._decoded:
            self._decoded[view] = _decode_draco(bytes(self._view(view)))
        mesh, accessors = self._decoded[view], self.json["accessors"]
        attributes = dict(primitive["attributes"])
        for name, number in packed["attributes"].items():
            values = mesh.get_attribute_by_unique_id(number)["data"]
            accessors.append(self.item("accessors", attributes[name]) | {"decoded": values})
            attributes[name] = len(accessors) - 1
        if not hasattr(mesh, "faces"):
            return {"attributes": attributes, "mode": 0, "material": primitive.get("material")}
        accessors.append({"decoded": np.reshape(mesh.faces, (-1, 1))})
        return primitive | {"attributes": attributes, "indices": len(accessors) - 1, "mode": 4}

    def values(self, index: int) -> Floats:
        """An accessor, as (count, width)."""
        accessor = self.item("accessors", index)
        values = accessor["decoded"].astype(float) if "decoded" in accessor else self._stored(accessor)
        if accessor.get("normalized") and accessor["componentType"] != 5126:
            values /= np.iinfo(np.dtype(_COMPONENTS[accessor["componentType"]])).max
        return values

    def picture(self, texture: Json) -> Picture | None:
        """Of a texture's several forms, the plain one comes first."""
        forms = (texture, *texture.get("extensions", {}).values())
        source = next((form["source"] for form in forms if "source" in form), None)
        if not (image := self.optional("images", source)):
            return None
        if source not in self._pictures:
            uri = image.get("uri", "data:")
            name = f"image {source}" if uri.startswith("data:") else unquote(uri)
            data = self._fetch(uri) if "uri" in image else bytes(self._view(image["bufferView"]))
            self._pictures[source] = self.files.picture(name, lambda: data)
        return self._pictures[source]

    def _stored(self, accessor: Json) -> Floats:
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
        return values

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
        return self.files.read(unquote(uri)) or self.files.read(uri)


def _decode_draco(data: bytes) -> Any:
    require("DracoPy", "unpacking its Draco data")
    import DracoPy

    try:
        return DracoPy.decode(data)
    except Exception:  # Its errors share no other base.
        raise UserError("it is damaged: its Draco data cannot be unpacked") from None


def _split_glb(data: bytes) -> tuple[bytes, bytes | None]:
    if len(data) < 20 or struct.unpack_from("<I", data, 8)[0] > len(data):
        raise UserError("it is cut off: it holds less than its header promises")
    version, _, length = struct.unpack_from("<III", data, 4)
    if version != 2:
        raise UserError(f"it is glTF {version}: {_CONVERT}")
    return data[20 : 20 + length], data[28 + length :] or None
