"""Small models for the tests of making/. trimesh writes and measures them, independently of our readers."""

import base64
import io
import json
import zipfile

import numpy as np
import trimesh
from PIL import Image

from balloon_app.making.formats.reading import read_parts, unwrapped
from balloon_app.making.formats.references import Folder
from balloon_app.making.shaping.visible import visible

RED, BLUE = (1, 0, 0), (0, 0, 1)


def read(path):
    return read_with_notes(path)[0]


def read_with_notes(path):
    """The parts that show, and what the user is told once their textures have been needed."""
    suffix, data, files = unwrapped(path.suffix.lower(), path.read_bytes(), Folder(path.parent))
    parts = visible(read_parts(suffix, data, files))
    for part in parts:
        part.paint_at(np.zeros(1, int), np.full((1, 3), 1 / 3))
    return parts, " ".join(files.notes())


def triangles_in(path):
    return np.concatenate([part.corners for part in read(path)])


def paint_in(path):
    """The middle of each triangle, and its colour or NaN."""
    colours = []
    for part in read(path):
        count = len(part.corners)
        paint = part.paint_at(np.arange(count), np.full((count, 3), 1 / 3))
        colours.append(np.full((count, 3), np.nan) if paint is None else paint)
    return triangles_in(path).mean(axis=1), np.concatenate(colours)


def soup(triangles):
    return trimesh.Trimesh(**trimesh.triangles.to_kwargs(triangles), process=False)


def saved(folder, *meshes, name="model.stl", **options):
    trimesh.util.concatenate(meshes).export(folder / name, **options)
    return folder / name


def written(folder, name, content):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def without_its_materials(folder):
    return written(folder, "a.obj", "mtllib gone.mtl\n" + trimesh.creation.box().export(file_type="obj"))


def zipped(folder, members, name="model.zip"):
    with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in members.items():
            archive.writestr(path, content)
    return folder / name


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.uint8(pixels)).save(file, "png")
    return file.getvalue()


def picture(top=RED, bottom=BLUE):
    """A palette PNG."""
    rows = np.repeat([top, bottom], 4, axis=0)[:, None].repeat(8, axis=1)
    file = io.BytesIO()
    Image.fromarray((255 * rows).astype(np.uint8)).quantize().save(file, "png")
    return file.getvalue()


def gltf(folder, arrays, primitive, uri=None, **members):
    """One mesh of one primitive, with an accessor for each array."""
    codes = {"float32": 5126, "uint8": 5121, "uint16": 5123, "int16": 5122}
    kinds = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
    data, views, accessors = b"", [], []
    for array in arrays:
        accessors.append(
            {
                "bufferView": len(views),
                "componentType": codes[array.dtype.name],
                "count": len(array),
                "type": kinds[array[0].size],
                "normalized": array.dtype.name == "int16",
            }
        )
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": array.nbytes})
        data += array.tobytes() + bytes(-array.nbytes % 4)
    inline = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": uri or inline, "byteLength": len(data)}],
        "bufferViews": views,
        "accessors": accessors,
        "meshes": [{"primitives": [primitive]}],
        "nodes": [{"mesh": 0}],
    }
    return written(folder, "model.gltf", json.dumps(document | members))
