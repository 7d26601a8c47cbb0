"""The meshes in assets/meshes/. trimesh reads each once, because importing it would slow every start."""

import hashlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write, cache_folder
from balloon_app.base.resources import ASSETS
from balloon_app.mesh.geometry import Floats, Indices, MeshArrays


def read_shipped(name: str) -> MeshArrays:
    """Vertices, faces and any colours, in the file's order."""
    path = ASSETS / "meshes" / f"{name}.ply"
    entry = path.with_name(f"{name}-{hashlib.sha256(path.read_bytes()).hexdigest()[:32]}.npz")
    if not entry.exists():  # The app carries its own.
        entry = cache_folder() / entry.name
    try:
        with entry.open("rb") as file, np.load(file) as arrays:
            vertices, faces, colours = arrays["vertices"], arrays["faces"], arrays["colours"]
    except Exception:  # Missing, or damaged, which shows as almost any error.
        vertices, faces, colours = _parse(path)
        with suppress(UserError), atomic_write(entry, disposable=True) as scratch:
            np.savez(scratch, vertices=vertices, faces=faces, colours=colours)
    return MeshArrays(vertices, faces, colours if len(colours) else None)


def _parse(path: Path) -> tuple[Floats, Indices, Floats]:
    import trimesh

    mesh = trimesh.load_mesh(path, process=False)
    colours = np.empty(0)
    if isinstance(mesh.visual, trimesh.visual.ColorVisuals) and mesh.visual.kind == "vertex":
        colours = mesh.visual.vertex_colors[:, :3] / 255
    return np.array(mesh.vertices), np.array(mesh.faces), colours
