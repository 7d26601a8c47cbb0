"""The meshes in assets/meshes/."""

import numpy as np

from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.resources import ASSETS


def read_shipped(name: str) -> tuple[Floats, Indices, Floats | None]:
    """Vertices, faces and any colours, in the file's order."""
    import trimesh  # Late, because it takes a second.

    mesh = trimesh.load_mesh(ASSETS / "meshes" / f"{name}.ply", process=False)
    colours = None
    if isinstance(mesh.visual, trimesh.visual.ColorVisuals) and mesh.visual.kind == "vertex":
        colours = mesh.visual.vertex_colors[:, :3] / 255
    return np.array(mesh.vertices), np.array(mesh.faces), colours
