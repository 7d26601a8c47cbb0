"""FBX and DAE, through Assimp."""

import io
import pickle
import re
import subprocess
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.base.text import decode
from balloon_app.base.worker_process import start_worker
from balloon_app.making.formats.pictures import as_stencil
from balloon_app.making.formats.polygons import checked_indices
from balloon_app.making.formats.references import References, steps_of
from balloon_app.making.formats.text import as_utf_8
from balloon_app.making.model import FAINT, Part, check_count
from balloon_app.making.paint import Texture, Wrap, from_below, is_black

_PATIENCE = 120  # s
_DIFFUSE, _EMISSIVE, _OPACITY, _BASE_COLOUR = 1, 4, 8, 12  # Assimp's kinds of texture
_WRAPS = {1: Wrap.CLAMP, 2: Wrap.MIRROR, 3: Wrap.CLAMP}
_CONVERT = "if another program opens it, export it from there as GLB"


def read_fbx(data: bytes, files: References) -> list[Part]:
    return _read(data if data.startswith(b"Kaydara FBX Binary") else as_utf_8(data), "fbx", files)


def read_dae(data: bytes, files: References) -> list[Part]:
    # The declared encoding no longer holds. assimp-py refuses a scene with lines, which SketchUp adds.
    text = re.sub(
        r"(?s)<\?xml .*?(?:\?>|\Z)|<(lines|linestrips)\b(?:[^>]*/>|.*?(?:</\1>|\Z))", "", decode(data)
    )
    return _read(text.encode(), "dae", files)


def _read(data: bytes, suffix: str, files: References) -> list[Part]:
    meshes, embedded = _ask_worker(data, suffix)
    check_count(sum(len(mesh["indices"]) for mesh in meshes) // 3)
    # Exporters disagree on whether 0 is clear or opaque. Where it is clear, something is fully opaque.
    trusted = max((mesh["material"].get("OPACITY", 1) for mesh in meshes), default=1) > 1 - FAINT
    pictures = {
        steps_of(name)[-1]: content for name, content in embedded.items() if content and steps_of(name)
    }
    return [_part(mesh, trusted, pictures, files) for mesh in meshes if mesh["indices"]]


def _ask_worker(data: bytes, suffix: str) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
    """The file is alone in its folder, so Assimp opens nothing else."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"model.{suffix}"
            path.write_bytes(data)
            with start_worker("balloon_app.making.formats.assimp_worker") as worker:
                try:
                    answers = io.BytesIO(worker.communicate(pickle.dumps(str(path)), _PATIENCE)[0])
                finally:
                    worker.kill()
    except subprocess.TimeoutExpired:
        raise UserError(f"reading it took over {_PATIENCE} s: {_CONVERT}") from None
    except OSError as error:
        raise UserError(f"its reader could not be run ({error.strerror})") from None
    meshes: Any = "its reader crashed"
    embedded = {}
    with suppress(EOFError, pickle.UnpicklingError):
        meshes = pickle.load(answers)
        embedded = pickle.load(answers)
    if isinstance(meshes, str):
        cause = meshes.split("': ")[-1].replace(str(path), "it") or "it has no faces"
        raise UserError(
            f"it is damaged, or a kind of {suffix.upper()} that is not read ({cause:.120}): {_CONVERT}"
        )
    return meshes, embedded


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
        colours = (
            tints[faces] if 0 < tints.mean() < 1 or colours is None else colours
        )  # All white means none.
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
