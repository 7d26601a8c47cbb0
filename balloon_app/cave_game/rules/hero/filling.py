"""A drawn or cut-out balloon is two flat sheets. It flies in the shape that it has when full."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from balloon_app.base.vectors import Floats, as_vector
from balloon_app.mesh.skin import Skin
from balloon_app.scene.decor.decoration import Mark, Stamp
from balloon_app.scene.decor.home import home_skin
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.form import Form

_FLAT = 1e-3  # of its width: a skin that is thinner holds no gas
_PLUMPNESS = 0.7  # of a round section's thickness, for a skin that does not say how it fills


def filled_out(outfit: BalloonDef) -> BalloonDef:
    """Its ink and stickers go where their part of the skin does."""
    flat = outfit.form.model
    if flat is None or np.ptp(flat.vertices[:, 2]) > _FLAT * np.ptp(flat.vertices):
        return outfit
    full = Skin(_pillow(flat) if flat.filled is None else flat.filled, flat.faces, flat.colours, flat.texture)
    before, after = home_skin(flat), home_skin(full)
    # A small step along the normal tells the front sheet from the back.
    spots = KDTree(before.points + 0.1 * before.normals)

    def moved(mark: Mark) -> Mark:
        if isinstance(mark, Stamp):
            square = mark.footprint
            side = np.sign(np.cross(square.right, square.up)[2])
            vertex = spots.query(np.add(square.center, (0, 0, 0.1 * side)))[1]
            return replace(mark, footprint=replace(square, center=as_vector(after.points[vertex])))
        places, normals = mark.path[:, 0], mark.path[:, 1]
        vertices = spots.query(places + 0.1 * normals)[1]
        path = [places + (after.points - before.points)[vertices], after.normals[vertices]]
        return replace(mark, path=np.stack(path, axis=1).astype(np.float32))

    marks = tuple(map(moved, outfit.decoration.marks))
    return replace(
        outfit, form=Form(model=full), decoration=replace(outfit.decoration, marks=marks, face=None)
    )


def _pillow(flat: Skin) -> Floats:
    sides = np.rint(home_skin(flat).normals[:, 2])
    depths = KDTree(flat.vertices[sides == 0]).query(flat.vertices)[0]
    heights = _PLUMPNESS * sides * np.sqrt(depths * (2 * depths.max() - depths))
    return np.asarray(flat.vertices + np.outer(heights, (0, 0, 1)))
