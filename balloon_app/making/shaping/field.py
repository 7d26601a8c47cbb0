"""Fields: grids of the distance to a surface, in cells, positive outside."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from balloon_app.base.jit import kernel
from balloon_app.mesh.geometry import Floats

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
