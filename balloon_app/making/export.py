"""Writing a skin as OBJ, STL or GLB."""

import os
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import ArrayLike
from PIL import Image

from balloon_app.base.errors import UserError, checked_array
from balloon_app.base.files import atomic_write
from balloon_app.making.motion import Track, write_motion
from balloon_app.mesh.checks import MAX_COORDINATE, checked_colours, checked_faces
from balloon_app.mesh.texture import SkinTexture, checked_texture

SUFFIXES = (".obj", ".stl", ".glb")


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
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise UserError(f"cannot write {path}: the name must end in one of {', '.join(SUFFIXES)}")
    points = checked_array("vertices", vertices, (-1, 3), MAX_COORDINATE, "m")
    triangles = checked_faces(faces, len(points))
    if colours is not None and np.shape(colours) == (3,):
        colours = np.tile(colours, (len(points), 1))
    colours = checked_colours(colours, len(points))
    texture = checked_texture(texture, len(triangles), flipped=False)
    points *= 1000 if millimetres else 1
    if suffix == ".glb":
        if texture:
            track = Track(points[None], triangles, texture=Image.fromarray(texture.pixels), uv=texture.uv)
        else:
            track = Track(points[None], triangles, (1, 1, 1) if colours is None else colours)
        write_motion(path, [track])
        return
    tints = None if colours is None else np.rint(255 * colours).astype(np.uint8)
    mesh = trimesh.Trimesh(
        points, triangles, vertex_colors=tints, process=False, metadata={"name": "balloon"}
    )
    if suffix == ".obj":
        header = f"A balloon's skin, in {'millimetres' if millimetres else 'metres'}, with y up."
        data = trimesh.exchange.obj.export_obj(mesh, include_normals=True, digits=6, header=header).encode()
    else:
        data = trimesh.exchange.stl.export_stl(mesh)
    with atomic_write(path) as draft:
        draft.write_bytes(data)
