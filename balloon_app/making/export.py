"""Writing a skin as OBJ, STL or GLB."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from numpy.typing import ArrayLike

from balloon_app.base.errors import UserError, checked_array
from balloon_app.base.files import atomic_write
from balloon_app.making.paint import to_linear
from balloon_app.mesh.checks import MAX_COORDINATE, checked_colours, checked_faces
from balloon_app.mesh.geometry import Floats


def write_mesh(
    path: str | os.PathLike[str],
    vertices: ArrayLike,
    faces: ArrayLike,
    colours: ArrayLike | None = None,
    *,
    millimetres: bool = False,
) -> None:
    """Write, or replace, a file in the format that its extension names.

    `colours` is sRGB 0..1: one for each vertex, or one for all. STL cannot hold them. The file is in
    metres, unless `millimetres` is set: that is what slicers expect.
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
    latex = trimesh.visual.material.PBRMaterial(name="latex", metallicFactor=0, roughnessFactor=0.3)
    mesh.visual = trimesh.visual.TextureVisuals(material=latex)
    if colours is not None:
        # trimesh's own colours are bytes, too coarse for dark linear ones, so these go in as custom data.
        mesh.vertex_attributes["_COLOR_0"] = to_linear(colours).astype(np.float32)
    return trimesh.exchange.gltf.export_glb(
        trimesh.Scene(mesh), include_normals=True, tree_postprocessor=_name_colours
    )


def _name_colours(document: dict[str, Any]) -> None:
    primitive = document["meshes"][0]["primitives"][0]
    primitive["attributes"] = {name.lstrip("_"): index for name, index in primitive["attributes"].items()}


_WRITERS = {".obj": _obj, ".stl": _stl, ".glb": _glb}
