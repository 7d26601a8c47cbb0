"""FBX and DAE, through Assimp."""

import os
import re
import tempfile
from array import array
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.base.optional import lack_of, require
from balloon_app.base.text import decode
from balloon_app.base.worker import Worker, WorkerDied
from balloon_app.making.formats.polygons import checked_indices
from balloon_app.making.formats.references import References, steps_of
from balloon_app.making.formats.text import as_utf_8
from balloon_app.making.model import FAINT, Part, check_count
from balloon_app.making.paint import Texture, Wrap, as_stencil, from_below, is_black

_PATIENCE = 120  # s
_DIFFUSE, _EMISSIVE, _OPACITY, _BASE_COLOUR = 1, 4, 8, 12  # Assimp's kinds of texture
_WRAPS = {1: Wrap.CLAMP, 2: Wrap.MIRROR, 3: Wrap.CLAMP}
_CONVERT = "if another program opens it, export it from there as GLB"
_never_freed: list[object] = []  # ufbx crashes when its scene is freed.


def read_fbx(data: bytes, files: References) -> list[Part]:
    return _read(data if data.startswith(b"Kaydara FBX Binary") else as_utf_8(data), "fbx", files)


def read_dae(data: bytes, files: References) -> list[Part]:
    # The declared encoding no longer holds. assimp-py refuses a scene with lines, which SketchUp adds.
    text = re.sub(
        r"(?s)<\?xml .*?(?:\?>|\Z)|<(lines|linestrips)\b(?:[^>]*/>|.*?(?:</\1>|\Z))", "", decode(data)
    )
    return _read(text.encode(), "dae", files)


def _read(data: bytes, suffix: str, files: References) -> list[Part]:
    require("assimp_py", f"reading {suffix.upper()}")
    lack = lack_of("ufbx", "reading the pictures inside an FBX")
    meshes, embedded = _ask_worker(data, suffix, with_pictures=suffix == "fbx" and not lack)
    if lack and suffix == "fbx" and any(mesh["material"].get("TEXTURES") for mesh in meshes):
        files.lose(lack)
    check_count(sum(len(mesh["indices"]) for mesh in meshes) // 3)
    # Exporters disagree on whether 0 is clear or opaque. Where it is clear, something is fully opaque.
    trusted = max((mesh["material"].get("OPACITY", 1) for mesh in meshes), default=1) > 1 - FAINT
    pictures = {
        steps_of(name)[-1]: content for name, content in embedded.items() if content and steps_of(name)
    }
    return [_part(mesh, trusted, pictures, files) for mesh in meshes if mesh["indices"]]


def _ask_worker(
    data: bytes, suffix: str, with_pictures: bool
) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
    """The libraries hold the GIL, and crash on some files, so they run in another process."""
    damaged = f"it is damaged, or a kind of {suffix.upper()} that is not read"
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        closing(Worker(damaged)) as worker,
    ):
        path = Path(folder) / f"model.{suffix}"  # Alone in its folder, so that Assimp opens nothing else.
        path.write_bytes(data)
        try:
            meshes = worker.submit(_meshes, str(path)).result(_PATIENCE)
        except TimeoutError:
            raise UserError(f"reading it took over {_PATIENCE} s: {_CONVERT}") from None
        except WorkerDied:
            raise UserError(f"{damaged} (its reader crashed): {_CONVERT}") from None
        except UserError as error:
            cause = str(error).split("': ")[-1].replace(str(path), "it") or "it has no faces"
            raise UserError(f"{damaged} ({cause:.120}): {_CONVERT}") from None
        if with_pictures:
            with suppress(UserError, TimeoutError):  # The shape is still worth having.
                return meshes, worker.submit(_embedded_pictures, str(path)).result(_PATIENCE)
    return meshes, {}


def _meshes(path: str) -> list[dict[str, Any]]:
    import assimp_py

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # What a crash prints is no use to the user.
    steps = assimp_py.Process_Triangulate | assimp_py.Process_PreTransformVertices
    try:
        scene = assimp_py.import_file(path, steps)
    except Exception as error:
        raise UserError(str(error)) from None
    return [
        {
            "vertices": array("f", bytes(mesh.vertices)),
            "indices": array("I", bytes(mesh.indices)),
            "colours": [array("f", bytes(each)) for each in mesh.colors or ()],
            "uv": [array("f", bytes(each)) for each in mesh.texcoords or ()],
            "material": scene.materials[mesh.material_index],
        }
        for mesh in scene.meshes
    ]


def _embedded_pictures(path: str) -> dict[str, bytes]:
    import ufbx  # assimp-py does not hand them out.

    scene = ufbx.load_file(path, ignore_geometry=True, ignore_animation=True)
    pictures = list(scene.texture_files)
    _never_freed.extend([scene, pictures])
    return {picture.relative_filename: bytes(picture.content) for picture in pictures}


def _part(mesh: dict[str, Any], trust_opacity: bool, embedded: dict[str, bytes], files: References) -> Part:
    vertices, material = np.reshape(mesh["vertices"], (-1, 3)).astype(float), mesh["material"]
    faces = checked_indices(np.array(mesh["indices"], float), len(vertices)).reshape(-1, 3)
    names = {kind: each[0] for kind, each in material.get("TEXTURES", {}).items() if each}
    colour = material.get("COLOR_DIFFUSE")
    paint_name = names.get(_DIFFUSE) or names.get(_BASE_COLOUR)
    if not paint_name and (colour is None or is_black(colour)):
        colour, paint_name = material.get("COLOR_EMISSIVE", colour), names.get(_EMISSIVE)

    uv = texture = stencil = None
    if mesh["uv"]:
        channel = min(int(material.get("UVWSRC_BASE", 0)), len(mesh["uv"]) - 1)
        uv = (
            np.reshape(mesh["uv"][channel], (len(vertices), -1))
            .take([0, 1], axis=1, mode="clip")[faces]
            .astype(float)
        )
        texture = _texture(paint_name, material, embedded, files)
        stencil = _texture(names.get(_OPACITY), material, embedded, files)
        if stencil and names[_OPACITY] != paint_name:
            stencil = Texture(as_stencil(stencil.picture), stencil.mapping, stencil.wraps)
    elif paint_name:
        files.lose("a texture has no places on its mesh")

    colours = None if colour is None else np.array(colour[:3], float)
    if texture and texture.picture() is not None:
        colours = None
    elif mesh["colours"]:
        tints = np.reshape(mesh["colours"][0], (len(vertices), -1))[:, :3].astype(float)
        # All white means none.
        colours = tints[faces] if 0 < tints.mean() < 1 or colours is None else colours
    opacity = float(material.get("OPACITY", 1)) if trust_opacity and not stencil else 1.0
    return Part(vertices[faces], colours, uv, texture, opacity, stencil)


def _texture(
    name: str | None, material: dict[str, Any], embedded: dict[str, bytes], files: References
) -> Texture | None:
    if not name or not steps_of(name):
        return None
    last = steps_of(name)[-1]
    picture = files.picture(name, partial(embedded.get, last) if last in embedded else None)
    *offset, wide, tall, _ = material.get("UVTRANSFORM_BASE", (0, 0, 1, 1, 0))
    across, down = (_WRAPS.get(material.get(f"MAPPINGMODE_{axis}_BASE", 0), Wrap.REPEAT) for axis in "UV")
    return Texture(picture, from_below((wide, tall), offset), (across, down))
