"""From a whole skin and the place where it gives way, to an open mesh of its pieces."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from balloon_app.base.vectors import unit
from balloon_app.mesh.geometry import Floats, Indices, unit_rows, vertex_rings
from balloon_app.mesh.skin import Skin
from balloon_app.scene.debris.tear import cracks
from balloon_app.scene.frame import USUAL_STRETCH, BalloonView

FINEST_BALL = 4  # subdivisions; a finer ball is torn as this one, whose vertices are its first
REACH = 0.88  # of the way round to the far side. By then the gas is out, and the cracks stop.
STRETCH_PER_CRACK = 1.25  # A hole starts two cracks, or one for each this much.
LEAST_STRETCH = 1.05
_REST, _COLOUR = slice(7, 10), slice(10, 13)  # further columns of the cracks' `skin`


@dataclass(frozen=True)
class CutSkin:
    """A vertex on a crack is there once for each side."""

    points: Floats  # m, as it burst
    normals: Floats
    stretches: Floats  # over the unstretched rubber
    rest: Floats  # where each vertex lies on the whole skin
    colours: Floats | None
    opens: Floats  # edges that the cracks have run when they part each vertex from its twins
    faces: Indices
    corners: Indices  # for each vertex, the two far corners of each face round it, or else itself
    neck: int
    edge: float  # m, the mean as it burst
    crack_count: int


class _Weave:
    """How the faces of a skin lie round its vertices."""

    def __init__(self, skin: Skin) -> None:
        self.faces, self.count = skin.faces, len(skin.vertices)
        level = round(math.log(max(self.count - 2, 10) / 10, 4))
        if FINEST_BALL < level <= 6 and np.array_equal(skin.faces, Skin.icosphere(level).faces):
            self.faces, self.count = Skin.icosphere(FINEST_BALL).faces, 10 * 4**FINEST_BALL + 2
        self.rings = rings = vertex_rings(self.faces)
        self.degrees = (rings >= 0).sum(axis=1)
        self._padded = np.where(rings >= 0, rings, np.arange(self.count)[:, None])
        self.spans = np.maximum(_lengths(self.spokes(skin.vertices)), 1e-12)
        following = np.roll(self.faces, -1, axis=1)
        self.corner_slots = (rings[self.faces] == following[..., None]).argmax(axis=2)
        self.back_slots = (rings[rings] == np.arange(self.count)[:, None, None]).argmax(axis=2)

    def spokes(self, points: Floats) -> Floats:
        """From each vertex to those round it."""
        return points.take(self._padded, axis=0) - points[: self.count, None]


_weave_of = lru_cache(maxsize=8)(_Weave)


def cut_open(view: BalloonView, vertex: int, random: np.random.Generator) -> CutSkin:
    skin, weave = view.skin, _weave_of(view.skin)
    count, rings = weave.count, weave.rings
    points = view.positions[:count].astype(np.float64)
    vertex, neck = (
        one if one < count else _nearest(points, view.positions[one]) for one in (vertex, view.neck)
    )
    spokes = weave.spokes(points)
    spans, degrees = _lengths(spokes), weave.degrees
    edge = max(float(spans.sum() / degrees.sum()), 1e-9)
    strains = spans / weave.spans
    strains *= USUAL_STRETCH * view.inflation / max(np.median(strains[:, 0]), 1e-9)
    stretches = np.maximum(strains.sum(axis=1) / degrees, LEAST_STRETCH)
    normals = unit_rows(np.cross(spokes[:, 0] - spokes[:, 2], spokes[:, 1] - spokes[:, 3 % rings.shape[1]]))
    colours = skin.colours[:count] if view.painted and skin.colours is not None else np.zeros((count, 0))
    table = np.column_stack([points, normals, stretches, skin.vertices[:count], colours])

    tips = cracks.new_tips(random)
    starts = min(max(2, int(stretches[vertex] / STRETCH_PER_CRACK)), degrees[vertex] - 1)
    along = unit(np.cross(normals[vertex], random.normal(size=3)))
    angles = 2 * np.pi * (np.arange(starts) + 0.15 * random.random(starts))[:, None] / starts
    tips[:starts, :3] = along * np.cos(angles) + np.cross(normals[vertex], along) * np.sin(angles)
    tips[:starts, cracks.VERTEX] = vertex
    arrivals, cut = np.full(count, cracks.NEVER), np.zeros_like(rings)
    arrivals[vertex] = 0
    reach = REACH * np.pi / 2 * float(_lengths(points - points[vertex]).max())
    reach = min(reach, 2 * edge * math.sqrt(count))  # A skin that is pulled out to a thread still ends.
    crack_count = cracks.run_cracks(table, rings, strains, tips, int(starts), edge, reach, arrivals, cut)

    # Each run of faces between two cuts round a vertex gets a copy of it.
    ends, slots = np.nonzero(cut)
    cut[rings[ends, slots], weave.back_slots[ends, slots]] = 1
    copies = np.maximum(cut.sum(axis=1), 1)
    firsts = np.cumsum(copies) - copies
    faces = (firsts[:, None] + np.cumsum(cut, axis=1) % copies[:, None])[weave.faces, weave.corner_slots]
    corners = np.tile(np.arange(copies.sum())[:, None, None], (1, rings.shape[1], 2))
    for side in (0, 1):
        corners[faces, weave.corner_slots, side] = np.roll(faces, -1 - side, axis=1)
    table = np.repeat(table, copies, axis=0)
    return CutSkin(
        table[:, :3],
        unit_rows(table[:, cracks.NORMAL : cracks.NORMAL + 3]),
        table[:, cracks.STRETCH],
        table[:, _REST],
        table[:, _COLOUR] if colours.size else None,
        np.repeat(arrivals / edge, copies),
        faces,
        corners.reshape(len(corners), -1),
        int(firsts[neck]),
        edge,
        crack_count,
    )


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))


def _nearest(points: Floats, point: Floats) -> int:
    return int(np.argmin(_lengths(points - point)))
