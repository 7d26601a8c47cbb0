"""How a mesh's faces and vertices adjoin. The mesh may be open, as torn scraps are."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.draw.kernels import HOLLOW, HOME, PAINT, SEAM, VERTEX_COLUMNS, Floats, Indices
from balloon_app.draw.seam import rim_edges, seam_places
from balloon_app.mesh.geometry import enclosed_volume, vertex_areas
from balloon_app.mesh.skin import Skin

MAX_RING = 8  # neighbours kept for each vertex
LOBES = 10  # balls that stand in for a shape that is not round
ROUND = 0.12  # the most that a round shape's radius varies, as a standard deviation over its mean


class Topology:
    def __init__(self, rest: ArrayLike, faces: ArrayLike) -> None:
        self.rest = np.array(rest, dtype=np.float64)
        self.faces = np.array(faces, dtype=np.int32, order="C")
        offsets = self.rest - self.rest.mean(axis=0)
        self.rest_radius = max(float(np.linalg.norm(offsets, axis=1).mean()), 1e-9)
        self.home = (offsets / self.rest_radius).astype(np.float32)  # where patterns are painted
        self.hinges, self._face_hinges = _hinges(self.faces, len(self.rest))
        self.rings = _rings(self.hinges, len(self.rest))

    # A subdivided mesh is large, and needs little of what follows.

    @cached_property
    def rest_areas(self) -> Floats:
        return np.maximum(vertex_areas(self.rest, self.faces.astype(np.int64)), 1e-20).astype(np.float32)

    @cached_property
    def rest_edge(self) -> float:
        """In m, if the faces were equilateral."""
        return float(np.sqrt(self.rest_areas.mean() / 0.866))

    @cached_property
    def round(self) -> bool:
        fullness = enclosed_volume(self.home.astype(np.float64), self.faces.astype(np.int64)) / (
            4 / 3 * np.pi
        )
        even = np.linalg.norm(self.home, axis=1).std() < ROUND
        return bool(even and fullness > 0.8)  # A ring's radius is even, too.

    @cached_property
    def rest_reach(self) -> float:
        """The radius that holds most of it, in m."""
        return self.rest_radius * float(np.percentile(np.linalg.norm(self.home, axis=1), 85))

    @cached_property
    def rim(self) -> Indices:
        return rim_edges(self.rest, self.hinges)

    @cached_property
    def seam(self) -> Floats:
        return seam_places(self.home, self.rim)

    @cached_property
    def blank(self) -> Floats:
        """A surface's vertices, with all that never changes filled in."""
        vertices = np.ones((len(self.rest), VERTEX_COLUMNS), np.float32)
        vertices[:, HOLLOW], vertices[:, HOME : HOME + 3], vertices[:, SEAM:PAINT] = (
            -1.0,
            self.home,
            self.seam,
        )
        return vertices

    @cached_property
    def hem(self) -> tuple[Indices, "Topology"]:
        """The flat margin outside a sewn skin's rim: the rim's vertices, and a strip with four for each.

        Those are the inner and the outer edge of its front, and then of its back.
        """
        faces = self.faces[self.rest[self.faces, 2].sum(axis=1) > 0]
        around = np.stack([faces, np.roll(faces, -1, axis=1)], axis=2)
        vertices, ends = np.unique(around[(self.rest[around, 2] == 0).all(axis=2)], return_inverse=True)
        (a, b), count = ends.reshape(-1, 2).T, len(vertices)
        front = np.stack([b, a, a + count, b, a + count, b + count], axis=1).reshape(-1, 3)
        rest = np.tile(self.rest[vertices], (4, 1))
        rest[:, 2] = np.repeat([1, 2, 3, 4], count) * self.rest_radius / 10  # Only its faces matter.
        return vertices.astype(np.int32), Topology(rest, np.vstack([front, front[:, ::-1] + 2 * count]))

    @cached_property
    def lobes(self) -> Floats:
        """(k, n): 1 where a vertex belongs to one of a few compact patches that cover the mesh."""
        seeds = self.rest[spread_points(self.rest, LOBES)]
        nearest = np.linalg.norm(self.rest - seeds[:, None], axis=2).argmin(axis=0)
        return (nearest == np.unique(nearest)[:, None]).astype(np.float32)

    @cached_property
    def finer(self) -> "Topology":
        """Each face split in four. The new vertices come last, in the order of `hinges`."""
        a, b, c = self.faces.T
        ab, bc, ca = self._face_hinges.T + len(self.rest)
        faces = np.stack([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca], axis=1).reshape(-1, 3)
        return Topology(np.vstack([self.rest, self.rest[self.hinges[:, :2]].mean(axis=1)]), faces)


@lru_cache(maxsize=8)
def topology_of(skin: Skin) -> Topology:
    return Topology(skin.vertices, skin.faces)


def spread_points(points: NDArray[np.float64], count: int) -> list[int]:
    """Indices of up to `count` evenly spread points: each is the farthest from those before it."""
    picked, gaps = [0], np.full(len(points), np.inf)
    while len(picked) < min(count, len(points)):
        gaps = np.minimum(gaps, np.linalg.norm(points - points[picked[-1]], axis=1))
        picked.append(int(np.argmax(gaps)))
    return picked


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
