"""How a mesh's faces and vertices adjoin. The mesh may be open, as torn scraps are."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.mesh.geometry import vertex_areas
from balloon_app.render.kernels import Indices

MAX_RING = 8  # neighbours kept for each vertex


class Topology:
    def __init__(self, rest: ArrayLike, faces: ArrayLike) -> None:
        self.rest = np.array(rest, dtype=np.float64)
        self.faces = np.array(faces, dtype=np.int32, order="C")
        areas = np.maximum(vertex_areas(self.rest, self.faces.astype(np.int64)), 1e-20)
        self.rest_areas = areas.astype(np.float32)
        self.rest_edge = float(np.sqrt(areas.mean() / 0.866))  # m, if the faces were equilateral
        offsets = self.rest - self.rest.mean(axis=0)
        self.rest_radius = max(float(np.linalg.norm(offsets, axis=1).mean()), 1e-9)
        self.home = (offsets / self.rest_radius).astype(np.float32)  # where patterns are painted
        self.hinges, self._face_hinges = _hinges(self.faces, len(self.rest))
        self.rings = _rings(self.hinges, len(self.rest))

    @cached_property
    def finer(self) -> "Topology":
        """Each face split in four. The new vertices come last, in the order of `hinges`."""
        a, b, c = self.faces.T
        ab, bc, ca = self._face_hinges.T + len(self.rest)
        faces = np.stack([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca], axis=1).reshape(-1, 3)
        return Topology(np.vstack([self.rest, self.rest[self.hinges[:, :2]].mean(axis=1)]), faces)


def _hinges(faces: Indices, vertex_count: int) -> tuple[Indices, Indices]:
    """Each edge's ends and the faces to its left and right (-1: none); and each face's three edges."""
    starts, ends = faces.ravel().astype(np.int64), np.roll(faces, -1, axis=1).ravel()
    keys = np.minimum(starts, ends) * vertex_count + np.maximum(starts, ends)
    _, first, edge_of = np.unique(keys, return_index=True, return_inverse=True)
    hinges = np.stack([starts[first], ends[first], first // 3, np.full(len(first), -1)], axis=1)
    second = np.flatnonzero(first[edge_of] != np.arange(len(keys)))
    hinges[edge_of[second], 3] = second // 3
    return hinges.astype(np.int32), edge_of.reshape(-1, 3).astype(np.int32)


def _rings(hinges: Indices, vertex_count: int) -> Indices:
    """Each vertex's neighbours, padded with the vertex itself."""
    pairs = np.vstack([hinges[:, :2], hinges[:, 1::-1]])
    pairs = pairs[np.argsort(pairs[:, 0], kind="stable")]
    slots = np.arange(len(pairs)) - np.searchsorted(pairs[:, 0], pairs[:, 0])
    width = min(int(slots.max()) + 1, MAX_RING)
    rings = np.repeat(np.arange(vertex_count, dtype=np.int32)[:, None], width, axis=1)
    kept = slots < width
    rings[pairs[kept, 0], slots[kept]] = pairs[kept, 1]
    return rings
