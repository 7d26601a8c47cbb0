"""Fields: grids of the distance to a surface, in cells, positive outside; and the surface as a mesh."""

import itertools

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse

from balloon_app.base.jit import kernel
from balloon_app.mesh.geometry import Floats, Indices, face_vectors

Field = NDArray[np.float32]
Mask = NDArray[np.bool_]

_PROBE = 0.3 * np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)])  # cells


def probe(field: Field, places: Floats) -> tuple[Floats, Floats]:
    """The field's value and gradient at each place, from the corners of a small tetrahedron."""
    corners = (places[:, None] + _PROBE).reshape(-1, 3)
    values = ndimage.map_coordinates(field, corners.T, float, order=1, mode="nearest").reshape(-1, 4)
    return values.mean(axis=1), np.einsum("nc,ci->ni", values, _PROBE / (_PROBE[:, 0] ** 2).sum())


def places_of(mask: Mask) -> Floats:
    return np.stack(np.unravel_index(np.flatnonzero(mask), mask.shape), axis=1).astype(float)


@kernel
def add_balls(field: Field, centres: Floats, radii: Floats, reach: float) -> None:
    """Lower the field to the distance from each ball, as far as `reach` from its surface."""
    for ball in range(len(centres)):
        x, y, z = centres[ball, 0], centres[ball, 1], centres[ball, 2]
        radius, extent = np.float32(radii[ball]), radii[ball] + reach
        first = max(int(z - extent + 1), 0)
        # Whole rows of eight let the inner loop run as vectors.
        length = min((int(2 * extent) + 8) // 8 * 8, field.shape[2] - first)
        start = np.float32(first - z)
        for i in range(max(int(x - extent + 1), 0), min(int(x + extent) + 1, field.shape[0])):
            for j in range(max(int(y - extent + 1), 0), min(int(y + extent) + 1, field.shape[1])):
                across = np.float32((i - x) ** 2 + (j - y) ** 2)
                if across > extent * extent:
                    continue
                row = field[i, j, first:]
                for k in range(length):
                    along = start + np.float32(np.int32(k))
                    distance = np.sqrt(across + along * along) - radius
                    row[k] = distance if distance < row[k] else row[k]


_CLEARANCE = 0.1  # of an edge; keeps vertices off the grid's points, so that no two coincide


def _tetrahedra() -> list[Indices]:
    """Six to a cube, round its diagonal, so that neighbouring cubes' cuts match."""
    steps = np.eye(3, dtype=np.int64)
    return [
        np.cumsum([0 * steps[0], *steps[list(order)]], axis=0) for order in itertools.permutations(range(3))
    ]


def _cut(corners: Indices, case: int) -> Indices:
    """(triangles, 3, 2): each vertex's inner and outer corner. Bit i of `case`: corner i is inside."""
    inner = [corner for corner in range(4) if case >> corner & 1]
    edges = np.array([(a, b) for a in inner for b in range(4) if b not in inner])
    triangles = edges[[[0, 1, 2]] if len(edges) == 3 else [[0, 1, 3], [0, 3, 2]]]
    a, b, c = corners[triangles[0]].mean(axis=1)
    outward = np.cross(b - a, c - a) @ (corners[edges[0, 1]] - corners[edges[0, 0]]) > 0
    return triangles if outward else triangles[:, ::-1]


def level_set(field: NDArray[np.float32]) -> tuple[Floats, Indices]:
    """The surface where a field is 0, by marching tetrahedra, which always gives a closed manifold.

    Returns vertices in cells, and outward faces. The field must be positive all round the grid's border.
    """
    inside = field < 0
    strides = np.array([field.shape[1] * field.shape[2], field.shape[2], 1])
    cubes = np.flatnonzero(
        ndimage.maximum_filter(inside, 2, origin=-1) & ~ndimage.minimum_filter(inside, 2, origin=-1)
    )
    crossings = []
    for corners in _tetrahedra():
        cells = cubes[:, None] + corners @ strides
        cases = inside.ravel()[cells] @ (1 << np.arange(4))
        for case in range(1, 15):
            ends = cells[cases == case][:, _cut(corners, case)]
            crossings.append((ends[..., 0] << 32 | ends[..., 1]).ravel())
    keys, faces = np.unique(np.concatenate(crossings), return_inverse=True)
    inner, outer = keys >> 32, keys & 0xFFFFFFFF
    below, above = field.ravel()[inner], field.ravel()[outer]
    share = np.clip(below / (below - above), _CLEARANCE, 1 - _CLEARANCE)[:, None]
    start, end = (np.stack(np.unravel_index(cells, field.shape), axis=1) for cells in (inner, outer))
    return _largest_piece(start + share * (end - start), faces.reshape(-1, 3))


def _largest_piece(vertices: Floats, faces: Indices) -> tuple[Floats, Indices]:
    """Without any bubble or crumb that the grid left."""
    links = (np.ones(faces.size, np.bool_), (faces.ravel(), np.roll(faces, 1, axis=1).ravel()))
    pieces = sparse.csgraph.connected_components(sparse.coo_array(links), directed=False)[1]
    kept = pieces == np.bincount(pieces).argmax()
    return vertices[kept], (np.cumsum(kept) - 1)[faces[kept[faces[:, 0]]]]


def surface_area(vertices: Floats, faces: Indices) -> float:
    return float(np.linalg.norm(face_vectors(vertices, faces), axis=1).sum())
