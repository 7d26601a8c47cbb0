"""What is drawn of a popped skin."""

from dataclasses import replace

import numpy as np

from balloon_app.draw.kernels import NORMAL, STRETCH
from balloon_app.draw.knot import knot_surface
from balloon_app.draw.surface import SLACK, DrawnMesh, Surface
from balloon_app.mesh.geometry import is_flat
from balloon_app.render.view import View
from balloon_app.scene.frame import USUAL_STRETCH, Points, ScrapView

KNOTTED_ABOVE = 30.0  # px of the whole balloon's radius, under which a knot is a speck among the scraps


def torn_surfaces(scrap: ScrapView, surface: Surface, view: View) -> list[DrawnMesh]:
    """Shade `surface` as the scraps are stretched, and add the knot that stays on one of them."""
    vertices = surface.vertices
    vertices[:, STRETCH] = 1.0 if scrap.stretches is None else np.maximum(scrap.stretches, SLACK)
    if scrap.normals is not None:
        vertices[:, NORMAL : NORMAL + 3] = scrap.normals
    whole = scrap.whole
    if whole is None or scrap.size <= 0:
        return [surface]
    pixels = whole.radius / (view.pixel_angle * max(float(np.linalg.norm(whole.center - view.eye)), 1e-3))
    drawn = surface if scrap.parted is None else _rounded(surface, scrap.parted)
    if pixels < KNOTTED_ABOVE or is_flat(whole.skin.vertices):
        return [drawn]
    stump = replace(whole, neck=scrap.neck, pressure=0.0, radius=whole.radius * scrap.size)
    if whole.inflation <= 1 / USUAL_STRETCH:  # Film is torn as unstretched, but had not shrunk.
        stump = replace(stump, inflation=1.0)
    knot = knot_surface(stump, surface, pixels, 0.0)
    return [knot, drawn] if knot else [drawn]


def _rounded(surface: Surface, parted: Points) -> DrawnMesh:
    """Four times the faces, with the corners cut off the edges that have parted."""
    hinges, count = surface.topology.hinges, len(parted)
    finer = surface.subdivided()
    # It evens out normals on each side of a crack, which would show before the crack had come.
    finer.normals[:] = np.vstack([surface.normals, surface.normals[hinges[:, :2]].mean(axis=1)])
    free = np.flatnonzero(hinges[:, 3] < 0)
    points, moves = finer.vertices[:, :3], np.zeros((count, 3), np.float32)
    for ends in hinges[free, :2].T:
        moves[ends] += 0.3 * (points[count + free] - points[ends])
    points[:count] += moves * parted[:, None]
    return finer
