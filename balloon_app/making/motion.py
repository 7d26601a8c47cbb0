"""Writing balloons in motion as GLB, with a morph target for each frame that matters."""

import io
import json
import os
import struct
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from balloon_app.base.errors import UserError, checked_array, checked_integer, checked_number
from balloon_app.base.files import atomic_write
from balloon_app.making.paint import to_linear
from balloon_app.mesh.checks import MAX_COORDINATE, checked_colours, checked_faces
from balloon_app.mesh.geometry import Floats, Indices, unit_rows, volume_gradient

MAX_BYTES = 2**30
TOLERANCE = 0.002  # of a balloon's size: a frame that its neighbours give so nearly is left out
_COMPONENTS = {"<f4": 5126, "<u4": 5125, "<u2": 5123}
_VERTICES, _INDICES = 34962, 34963
_CLAMP = 33071
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3"}


@dataclass(frozen=True)
class Track:
    """One mesh through a clip. It shows from frame `start`, for as many frames as it has."""

    positions: ArrayLike  # (frames, n, 3) m
    faces: ArrayLike
    colours: ArrayLike = (1.0, 1.0, 1.0)  # sRGB: one, or one for each vertex; it multiplies the texture
    texture: Image.Image | None = None
    uv: ArrayLike | None = None  # (n, 2), or (f, 3, 2) for the faces' corners; from the texture's top left
    metallic: float = 0.0
    roughness: float = 0.3
    start: int = 0
    name: str = "balloon"
    opacity: float = 1.0


def write_motion(path: str | os.PathLike[str], tracks: Sequence[Track], fps: float = 30.0) -> None:
    """Write, or replace, a GLB with one animation of all the tracks. A single frame gives a still."""
    fps = checked_number("fps", fps, 1, 1000)
    checked_integer("the number of tracks", len(tracks), 1, 10_000)
    motions = [
        checked_array("positions", track.positions, (-1, -1, 3), MAX_COORDINATE, "m") for track in tracks
    ]
    checked_integer("the number of frames", min(map(len, motions)), 1, 10**6)
    starts = [checked_integer("start", track.start, 0, 10**6) for track in tracks]
    length = max(start + len(motion) for start, motion in zip(starts, motions, strict=True))
    document = _GlbWriter()
    for track, motion in zip(tracks, motions, strict=True):
        # One of several, or one that moves, has its node at its own middle.
        centers = motion.mean(axis=1) if length * len(tracks) > 1 else np.zeros((1, 3))
        _add_track(document, track, motion - centers[:, None], centers, length, fps)
    with atomic_write(Path(path)) as scratch:
        scratch.write_bytes(document.packed())


def _add_track(
    document: "_GlbWriter", track: Track, shapes: Floats, centers: Floats, length: int, fps: float
) -> None:
    faces = checked_faces(track.faces, shapes.shape[1])
    keys = _key_frames(shapes)
    normals = [_normals(shapes[key], faces) for key in keys]
    if np.ndim(np.asarray(track.uv)) == 3:  # glTF wants a vertex for each.
        corners = faces.ravel()
        shapes, normals = shapes[:, corners], [normal[corners] for normal in normals]
        faces, track = np.arange(len(corners)), replace(track, uv=np.reshape(np.asarray(track.uv), (-1, 2)))
    attributes = {
        "POSITION": document.accessor(shapes[0], _VERTICES),
        "NORMAL": document.accessor(normals[0], _VERTICES),
    }
    primitive = {
        "attributes": attributes,
        "indices": document.indices(faces),
        "material": _add_material(document, track, attributes, shapes.shape[1]),
        "targets": [
            {
                "POSITION": document.accessor(shapes[key] - shapes[0], _VERTICES),
                "NORMAL": document.accessor(normal - normals[0], _VERTICES),
            }
            for key, normal in zip(keys[1:], normals[1:], strict=True)
        ],
    }
    mesh = document.add(
        "meshes", name=track.name, primitives=[{k: v for k, v in primitive.items() if v != []}]
    )
    node = document.add("nodes", name=track.name, mesh=mesh, translation=centers[0].tolist())
    start, end = track.start, track.start + len(shapes)
    if length > 1:
        document.animate(node, "translation", np.arange(start, end) / fps, centers)
    if len(keys) > 1:
        document.animate(node, "weights", (start + keys) / fps, np.eye(len(keys))[:, 1:].ravel())
    if start > 0 or end < length:  # glTF has no other way to hide a thing.
        changes = np.unique([0, start, min(end, length - 1)])
        shown = (start <= changes) & (changes < end)
        document.animate(node, "scale", changes / fps, np.outer(shown, np.ones(3)), "STEP")


def _key_frames(shapes: Floats) -> Indices:
    """The frames between which all the others can be blended."""
    tolerance = TOLERANCE * np.ptp(shapes, axis=1).max()
    keys, spans = {0}, [(0, len(shapes) - 1)] if np.ptp(shapes, axis=0).max() > tolerance else []
    while spans:
        first, last = spans.pop()
        keys.add(last)
        blends = np.linspace(shapes[first], shapes[last], last - first + 1)
        misses = np.abs(blends - shapes[first : last + 1]).max(axis=(1, 2))
        if misses.max() > tolerance:
            spans += [(first, (first + last) // 2), ((first + last) // 2, last)]
    return np.array(sorted(keys))


def _normals(points: Floats, faces: Indices) -> Floats:
    normals = unit_rows(volume_gradient(points, faces))
    normals[np.linalg.norm(normals, axis=1) < 0.5] = (0, 0, 1)  # on the rim of a flat skin
    return normals


def _add_material(document: "_GlbWriter", track: Track, attributes: dict[str, int], count: int) -> int:
    surface: dict[str, Any] = {
        "metallicFactor": checked_number("metallic", track.metallic, 0, 1),
        "roughnessFactor": checked_number("roughness", track.roughness, 0, 1),
    }
    plain = np.shape(track.colours) == (3,)
    colours = checked_colours(np.atleast_2d(np.asarray(track.colours)), 1 if plain else count)
    assert colours is not None
    opacity = checked_number("opacity", track.opacity, 0, 1)
    surface["baseColorFactor"] = [*(to_linear(colours[0]).tolist() if plain else (1.0, 1.0, 1.0)), opacity]
    if not plain:
        attributes["COLOR_0"] = document.accessor(to_linear(colours), _VERTICES)
    if track.texture is not None:
        if track.uv is None:
            raise ValueError("a track with a texture must have uv")
        attributes["TEXCOORD_0"] = document.accessor(
            checked_array("uv", track.uv, (count, 2), 1e6), _VERTICES
        )
        surface["baseColorTexture"] = {"index": document.texture(track.texture)}
    blending = {"alphaMode": "BLEND"} if opacity < 1 else {}
    return document.material(pbrMetallicRoughness=surface, doubleSided=True, **blending)


class _GlbWriter:
    def __init__(self) -> None:
        self._lists: dict[str, list[dict[str, Any]]] = {}
        self._animation: dict[str, list[dict[str, Any]]] = {"samplers": [], "channels": []}
        self._binary = bytearray()
        # What tracks have in common is written once.
        self._textures: dict[int, int] = {}
        self._indices: dict[bytes, int] = {}
        self._materials: dict[str, int] = {}

    def add(self, kind: str, **item: Any) -> int:
        self._lists.setdefault(kind, []).append(item)
        return len(self._lists[kind]) - 1

    def accessor(self, values: NDArray[Any], target: int | None = None, stored: str = "<f4") -> int:
        rows = values.astype(stored).reshape(len(values), -1)
        return self.add(
            "accessors",
            bufferView=self._view(rows.tobytes(), **({"target": target} if target else {})),
            componentType=_COMPONENTS[stored],
            count=len(rows),
            type=_TYPES[rows.shape[1]],
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
        )

    def indices(self, faces: Indices) -> int:
        if (key := faces.tobytes()) not in self._indices:
            # glTF keeps the largest number of each size for itself.
            self._indices[key] = self.accessor(
                faces.ravel(), _INDICES, "<u2" if faces.max() < 0xFFFF else "<u4"
            )
        return self._indices[key]

    def material(self, **item: Any) -> int:
        if (key := repr(item)) not in self._materials:
            self._materials[key] = self.add("materials", **item)
        return self._materials[key]

    def texture(self, image: Image.Image) -> int:
        if id(image) not in self._textures:
            image.convert("RGB").save(png := io.BytesIO(), "PNG", compress_level=3)
            source = self.add("images", bufferView=self._view(png.getvalue()), mimeType="image/png")
            clamped = self.add("samplers", wrapS=_CLAMP, wrapT=_CLAMP)
            self._textures[id(image)] = self.add("textures", source=source, sampler=clamped)
        return self._textures[id(image)]

    def animate(self, node: int, path: str, times: Floats, values: Floats, blend: str = "LINEAR") -> None:
        samplers, channels = self._animation.values()
        channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append(
            {"input": self.accessor(times), "output": self.accessor(values), "interpolation": blend}
        )

    def packed(self) -> bytes:
        document = {
            "asset": {"version": "2.0", "generator": "Balloon"},
            "scene": 0,
            "scenes": [{"nodes": list(range(len(self._lists["nodes"])))}],
            **(
                {"animations": [{"name": "motion", **self._animation}]} if self._animation["channels"] else {}
            ),
            "buffers": [{"byteLength": len(self._binary)}],
            **self._lists,
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        chunks = ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self._binary))
        body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def _view(self, data: bytes, **more: int) -> int:
        start = len(self._binary)
        if start + len(data) > MAX_BYTES:
            raise UserError(f"the motion would take more than {MAX_BYTES >> 20} MB: make the clip shorter")
        self._binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **more)
