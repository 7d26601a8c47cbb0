"""Writing a skin as OBJ, STL or GLB."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from numpy.typing import ArrayLike
from PIL import Image

from balloon_app.base.errors import UserError, checked_array
from balloon_app.base.files import atomic_write
from balloon_app.making.paint import to_linear
from balloon_app.mesh.checks import MAX_COORDINATE, checked_colours, checked_faces
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.texture import SkinTexture, checked_texture


def write_mesh(
    path: str | os.PathLike[str],
    vertices: ArrayLike,
    faces: ArrayLike,
    colours: ArrayLike | None = None,
    *,
    millimetres: bool = False,
    texture: SkinTexture | None = None,
) -> None:
    """Write, or replace, a file in the format that its extension names.

    `colours` is sRGB 0..1: one for each vertex, or one for all. STL cannot hold them. The file is in
    metres, unless `millimetres` is set: that is what slicers expect. A GLB takes a skin's `texture`
    in place of the colours.
    """
    path = Path(path)
    if path.suffix.lower() not in _WRITERS:
        raise UserError(f"cannot write {path}: the name must end in one of {', '.join(_WRITERS)}")
    points = checked_array("vertices", vertices, (-1, 3), MAX_COORDINATE, "m")
    triangles = checked_faces(faces, len(points))
    if colours is not None and np.shape(colours) == (3,):
        colours = np.tile(colours, (len(points), 1))
    mesh = trimesh.Trimesh(
        1000 * points if millimetres else points, triangles, process=False, metadata={"name": "balloon"}
    )
    mesh.units = "millimetres" if millimetres else "metres"
    texture = checked_texture(texture, len(triangles), flipped=False)
    if texture and path.suffix.lower() == ".glb":
        data = _textured_glb(mesh, texture)
    else:
        data = _WRITERS[path.suffix.lower()](mesh, checked_colours(colours, len(points)))
    with atomic_write(path) as scratch:
        scratch.write_bytes(data)


def _obj(mesh: trimesh.Trimesh, colours: Floats | None) -> bytes:
    if colours is not None:
        mesh.visual = trimesh.visual.ColorVisuals(mesh, vertex_colors=np.rint(255 * colours).astype(np.uint8))
    header = f"A balloon's skin, in {mesh.units}, with y up."
    return str(trimesh.exchange.obj.export_obj(mesh, include_normals=True, digits=6, header=header)).encode()


def _stl(mesh: trimesh.Trimesh, colours: Floats | None) -> bytes:
    return trimesh.exchange.stl.export_stl(mesh)


def _glb(mesh: trimesh.Trimesh, colours: Floats | None) -> bytes:
    mesh.visual = trimesh.visual.TextureVisuals(material=_latex())
    if colours is not None:
        # trimesh's own colours are bytes, too coarse for dark linear ones, so these go in as custom data.
        mesh.vertex_attributes["_COLOR_0"] = to_linear(colours).astype(np.float32)
    return trimesh.exchange.gltf.export_glb(
        trimesh.Scene(mesh), include_normals=True, tree_postprocessor=_name_colours
    )


def _textured_glb(mesh: trimesh.Trimesh, texture: SkinTexture) -> bytes:
    """Each face has corners of its own, as each may lie anywhere in the picture."""
    corners, uv = mesh.faces.ravel(), texture.uv.reshape(-1, 2) * (1, -1) + (0, 1)
    split = trimesh.Trimesh(
        mesh.vertices[corners],
        np.arange(len(corners)).reshape(-1, 3),
        vertex_normals=mesh.vertex_normals[corners],
        visual=trimesh.visual.TextureVisuals(uv, _latex(Image.fromarray(texture.pixels))),
        process=False,
        metadata=mesh.metadata,
    )
    return trimesh.exchange.gltf.export_glb(trimesh.Scene(split), include_normals=True)


def _latex(picture: Image.Image | None = None) -> trimesh.visual.material.PBRMaterial:
    return trimesh.visual.material.PBRMaterial(
        "latex", baseColorTexture=picture, metallicFactor=0, roughnessFactor=0.3
    )


def _name_colours(document: dict[str, Any]) -> None:
    primitive = document["meshes"][0]["primitives"][0]
    primitive["attributes"] = {name.lstrip("_"): index for name, index in primitive["attributes"].items()}


_WRITERS = {".obj": _obj, ".stl": _stl, ".glb": _glb}
