"""Compiles or loads the drawing kernels, so that no frame waits for one. It needs no GL."""

from dataclasses import replace

import numpy as np

from balloon_app.draw import shadows
from balloon_app.draw.batches import CROWD_ABOVE
from balloon_app.draw.painter import CallList, lens_of
from balloon_app.draw.ribbons import ribbons
from balloon_app.draw.rows import Rows
from balloon_app.mesh.skin import Skin
from balloon_app.render.quality import BUDGETS, Quality
from balloon_app.render.view import View
from balloon_app.scene.frame import BalloonArrays, BalloonView, StringArrays
from balloon_app.scene.looks import DEFAULT_LOOK


def warm_up_painter(everything: bool = True) -> None:
    """Goes through the work of a frame: with one plain balloon, or a crowd, an empty one and a string."""
    skin = Skin.icosphere(2)  # A coarser one is not shipped, and building it would import trimesh.
    view = View(np.eye(4), np.ones(3), np.eye(3), (1.0, 1.0), (1, 1), 0.0, np.ones(3))
    full = BalloonView(
        key=0,
        skin=skin,
        rest_lengths=np.ones(len(skin.edges)),
        neck=0,
        look=DEFAULT_LOOK,
        positions=skin.vertices.astype(np.float32),
        center=(0.0, 0.0, 0.0),
        radius=1.0,
        rotation=np.eye(3),
        colour=(1.0, 1.0, 1.0),
    )
    others = [replace(full, slack=1.0), *[full] * CROWD_ABOVE] if everything else []
    rows, lens, faces = Rows(), lens_of(view), 4 * len(skin.faces)
    rows.update(BalloonArrays.of([full, *others]), (), lens, faces, live=True)
    CallList().plan(rows, lens, BUDGETS[Quality.LOW], faces)
    shadows.stand_in_balls(rows)
    shadows.ShadowTiles(np.ones((3, 3)), np.zeros(3)).update(rows)
    if everything:
        ribbons(StringArrays.of([np.eye(3)], tied=True), view)
