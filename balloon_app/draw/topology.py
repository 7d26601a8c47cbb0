"""All that drawing needs to know of a mesh and that never changes. The mesh may be open, as scraps are."""

import hashlib
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.jit import lean_kernel
from balloon_app.mesh.geometry import enclosed_volume, is_flat, unit_rows, vertex_areas
from balloon_app.mesh.skin import Skin

Floats = NDArray[np.float32]
Indices = NDArray[np.int32]

MAX_RING = 8  # neighbours kept for each vertex
LOBES = 10  # balls that stand in for a shape that is not round
ROUND = 0.12  # the most that a round shape's radius varies, as a standard deviation over its mean
FUNNEL_WIDTH, FUNNEL_DEPTH = 1.7, 0.3  # rad, and radii
_RIM_SAMPLES = np.arange(6)[:, None, None] / 6  # along each edge of the rim


class Topology:
    """Each property is worked out when first asked for, since scraps and subdivided meshes need few."""

    def __init__(self, rest: ArrayLike, faces: ArrayLike) -> None:
        self.rest = np.array(rest, dtype=np.float64)
        self.faces = np.array(faces, dtype=np.uint32, order="C")  # Unsigned indices are quicker in kernels.
        offsets = self.rest - self.rest.mean(axis=0)
        self.rest_radius = max(float(np.linalg.norm(offsets, axis=1).mean()), 1e-9)
        self.home = (offsets / self.rest_radius).astype(np.float32)  # where patterns are painted
        # A hinge is an edge's two ends, and the faces to its left and right (-1: none).
        self.hinges, self.face_hinges = _hinges(self.faces, len(self.rest))
        self._funnels: dict[int, Floats] = {}

    @cached_property
    def shape(self) -> bytes:
        """The same for meshes that differ only in size, which can share a draw call."""
        return hashlib.sha1(
            self.faces.tobytes() + np.rint(100 * self.home).astype(np.int16).tobytes()
        ).digest()

    @cached_property
    def rings(self) -> NDArray[np.uint32]:
        """Each vertex's neighbours, padded to MAX_RING with the vertex itself."""
        pairs = np.vstack([self.hinges[:, :2], self.hinges[:, 1::-1]])
        pairs = pairs[np.argsort(pairs[:, 0], kind="stable")]
        slots = np.arange(len(pairs)) - np.searchsorted(pairs[:, 0], pairs[:, 0])
        rings = np.repeat(np.arange(len(self.rest), dtype=np.uint32)[:, None], MAX_RING, axis=1)
        kept = slots < MAX_RING
        rings[pairs[kept, 0], slots[kept]] = pairs[kept, 1]
        return rings

    @cached_property
    def ring_width(self) -> int:
        """How many columns of `rings` are more than padding."""
        return min(int(np.bincount(self.hinges[:, :2].ravel()).max()), MAX_RING)

    @cached_property
    def rest_areas(self) -> Floats:
        return np.maximum(vertex_areas(self.rest, self.faces.astype(np.int64)), 1e-20).astype(np.float32)

    @cached_property
    def rest_edge(self) -> float:
        """In m, if the faces were equilateral."""
        return float(np.sqrt(self.rest_areas.mean() / 0.866))

    @cached_property
    def round(self) -> bool:
        volume = enclosed_volume(self.home.astype(np.float64), self.faces.astype(np.int64))
        even = np.linalg.norm(self.home, axis=1).std() < ROUND
        return bool(even and volume > 0.8 * 4 / 3 * np.pi)  # A ring's radius is even, too.

    @cached_property
    def rest_reach(self) -> float:
        """The radius that holds most of it, in m."""
        radii = np.sort(np.linalg.norm(self.home, axis=1))
        return self.rest_radius * float(radii[int(0.85 * len(radii))])

    @cached_property
    def lobes(self) -> Indices:
        """For each vertex, which of up to LOBES compact patches it belongs to."""
        if self.round:
            return np.zeros(len(self.rest), np.int32)
        seeds = self.rest[spread_points(self.rest, LOBES)]
        return np.asarray(np.linalg.norm(self.rest - seeds[:, None], axis=2).argmin(axis=0), np.int32)

    @cached_property
    def rim(self) -> Indices:
        """The edges where the two flat sheets of a sewn skin meet, with the front one on their left."""
        if not is_flat(self.rest):
            return np.zeros((0, 2), np.int32)
        front = self.faces[self.rest[self.faces, 2].sum(axis=1) > 0]
        edges = np.stack([front, np.roll(front, -1, axis=1)], axis=2).astype(np.int32)
        return np.asarray(edges[(self.rest[edges, 2] == 0).all(axis=2)])

    @cached_property
    def seam(self) -> Floats:
        """Where foil is welded: along the rim of a sewn skin, or else round z = 0.

        For each vertex, the nearest point of the seam in x-y, and its distance from it, negative at the back.
        The unit is the greatest such distance, so that a narrow stroke has fine crinkles.
        """
        flat, side = self.home[:, :2], self.home[:, 2]
        if not len(self.rim):
            return np.column_stack([unit_rows(flat.astype(float)), side]).astype(np.float32)
        from scipy.spatial import KDTree  # Late, so that the first balloon does not wait for scipy.

        starts, ends = flat[self.rim.T]
        points = (starts + _RIM_SAMPLES * (ends - starts)).reshape(-1, 2)
        depths, nearest = KDTree(points).query(flat)
        places = np.column_stack([points[nearest], depths * np.sign(side)])
        return (places / (depths.max() or 1.0)).astype(np.float32)

    def funnel(self, neck: int) -> Floats:
        """For each vertex, the radii by which it is drawn out towards this neck, to make a ball a pear."""
        if neck not in self._funnels:
            angles = np.arccos(np.clip(self.home @ self.home[neck], -1, 1))
            near = np.maximum(1 - angles / FUNNEL_WIDTH, 0)
            self._funnels[neck] = (FUNNEL_DEPTH * (0.8 * near**2.6 + 0.2 * near**14)).astype(np.float32)
        return self._funnels[neck]

    @cached_property
    def finer(self) -> "Topology":
        """Each face split in four. The new vertices come last, in the order of `hinges`."""
        a, b, c = self.faces.T
        ab, bc, ca = self.face_hinges.T + len(self.rest)
        faces = np.stack([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca], axis=1).reshape(-1, 3)
        return Topology(self.refined(self.rest), faces)

    def refined(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each vertex to one for each of `finer`'s."""
        return np.concatenate([values, (values[self.hinges[:, 0]] + values[self.hinges[:, 1]]) / 2])


_topologies: WeakKeyDictionary[Skin, Topology] = WeakKeyDictionary()


def topology_of(skin: Skin) -> Topology:
    """Kept for as long as the skin lives."""
    if skin not in _topologies:
        _topologies[skin] = Topology(skin.vertices, skin.faces)
    return _topologies[skin]


def spread_points(points: NDArray[np.float64], count: int) -> list[int]:
    """Indices of up to `count` evenly spread points: each is the farthest from those before it."""
    picked, gaps = [0], np.full(len(points), np.inf)
    while len(picked) < min(count, len(points)):
        gaps = np.minimum(gaps, np.linalg.norm(points - points[picked[-1]], axis=1))
        picked.append(int(np.argmax(gaps)))
    return picked


def _hinges(faces: NDArray[np.uint32], vertex_count: int) -> tuple[Indices, Indices]:
    """The hinges, and each face's three."""
    hinges, face_hinges = np.empty((faces.size, 4), np.int32), np.empty(faces.shape, np.int32)
    count = _pair_edges(faces, np.full(vertex_count + faces.size, -1, np.int32), hinges, face_hinges)
    return hinges[:count].copy(), face_hinges


@lean_kernel
def _pair_edges(faces: NDArray[np.uint32], links: Indices, hinges: Indices, face_hinges: Indices) -> int:
    """Each hinge is kept in a linked list at its lower vertex. `links`, all -1, has room for the lists."""
    count, following, newest = 0, links[: faces.size], links[faces.size :]
    for face in range(len(faces)):
        for corner in range(3):
            a, b = faces[face, corner], faces[face, (corner + 1) % 3]
            hinge = newest[min(a, b)]
            while hinge >= 0 and max(hinges[hinge, 0], hinges[hinge, 1]) != max(a, b):
                hinge = following[hinge]
            if hinge >= 0:
                hinges[hinge, 3] = face
            else:
                hinge, count = count, count + 1
                hinges[hinge, 0], hinges[hinge, 1], hinges[hinge, 2], hinges[hinge, 3] = a, b, face, -1
                following[hinge], newest[min(a, b)] = newest[min(a, b)], hinge
            face_hinges[face, corner] = hinge
    return count
