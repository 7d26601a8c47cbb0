"""A level's triangles as a grid of signed distances.

Closed pieces are solid. Whatever would otherwise let things through, because it is open, inside out or
thinner than the grid, becomes a shell that is about one spacing thick on each side.
"""

import math

import numpy as np
import trimesh
from scipy import ndimage

from balloon_app.base.jit import kernel
from balloon_app.mesh.geometry import Floats, Indices, unit_rows

BAND = 3  # cells from a face within which distances are exact; also the grid's margin
SHELL = 0.9  # cells: any less, and the samples on the two sides of a sheet could not tell which is which
LONGEST_EDGE = 12.0  # cells. A face is compared with its whole bounding box, so long ones are cut up.
OFF_GRID = np.array([1.1e-4, 2.3e-4, 0.0])  # cells: keeps the columns of samples off a tidy level's edges


def grid_shape(vertices: Floats, spacing: float) -> tuple[int, ...]:
    return tuple(math.ceil(side / spacing) + 2 * BAND + 1 for side in np.ptp(vertices, axis=0))


def distance_grid(vertices: Floats, faces: Indices, spacing: float) -> tuple[Floats, Floats]:
    """The distances in metres, and the position of the first."""
    origin, shape = vertices.min(axis=0) - BAND * spacing, grid_shape(vertices, spacing)
    mesh = trimesh.Trimesh((vertices - origin) / spacing, faces)  # which welds its seams
    closed = _closed_faces(mesh)
    corners = _cut_up(mesh.triangles[closed])
    crossings = np.zeros(shape, np.int16)
    _cross_columns(corners + OFF_GRID, crossings)
    field = np.where(np.cumsum(crossings, axis=2, dtype=np.int16) > 0, -1, 1) * _distances(corners, shape)

    behind = corners.mean(axis=1) - 0.5 * unit_rows(np.cross(*np.diff(corners, axis=1).transpose(1, 0, 2)))
    hollow = ndimage.map_coordinates(field, behind.T, order=1) > 0
    sheets = np.concatenate([corners[hollow], _cut_up(mesh.triangles[~closed])])
    if len(sheets):
        field = np.minimum(field, _distances(sheets, shape) - SHELL)
    return field * spacing, origin


def _closed_faces(mesh: trimesh.Trimesh) -> np.typing.NDArray[np.bool_]:
    """Those of pieces in which every edge is walked as often one way as the other."""
    pieces = trimesh.graph.connected_component_labels(mesh.edges, len(mesh.vertices))
    balance = np.bincount(mesh.edges_unique_inverse, np.sign(mesh.edges[:, 0] - mesh.edges[:, 1]))
    return ~np.isin(pieces[mesh.faces[:, 0]], pieces[mesh.edges_unique[balance != 0, 0]])


def _cut_up(corners: Floats) -> Floats:
    """Halve each triangle across its longest edge until none is too long."""
    done = []
    while True:
        sides = np.linalg.norm(np.roll(corners, -1, axis=1) - corners, axis=2)
        long = sides.max(axis=1) > LONGEST_EDGE
        done.append(corners[~long])
        if not long.any():
            return np.concatenate(done)
        order = (sides[long].argmax(axis=1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(corners[long], order[..., None], axis=1).transpose(1, 0, 2)
        corners = np.concatenate(
            [np.stack([a, (a + b) / 2, c], axis=1), np.stack([(a + b) / 2, b, c], axis=1)]
        )


def _distances(corners: Floats, shape: tuple[int, ...]) -> Floats:
    if not len(corners):
        return np.full(shape, float(sum(shape)))
    near = np.full(shape, float(BAND))
    _measure_band(corners, near)
    far = near >= BAND
    return np.where(far, BAND - 0.5 + ndimage.distance_transform_edt(far), near)


@kernel
def _cross_columns(corners: Floats, crossings: np.typing.NDArray[np.int16]) -> None:
    """Where a column of samples along z enters a solid, add 1 to the next sample; where it leaves, take 1."""
    for face in range(len(corners)):
        (ax, ay, az), (bx, by, bz), (cx, cy, cz) = corners[face, 0], corners[face, 1], corners[face, 2]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        for i in range(math.ceil(min(ax, bx, cx)), int(max(ax, bx, cx)) + 1):
            for j in range(math.ceil(min(ay, by, cy)), int(max(ay, by, cy)) + 1):
                u = ((i - ax) * (cy - ay) - (j - ay) * (cx - ax)) / area
                v = ((bx - ax) * (j - ay) - (by - ay) * (i - ax)) / area
                if u >= 0 and v >= 0 and u + v <= 1:
                    crossings[i, j, math.ceil(az + u * (bz - az) + v * (cz - az))] += -1 if area > 0 else 1


@kernel
def _measure_band(corners: Floats, near: Floats) -> None:
    for face in range(len(corners)):
        a = corners[face, 0]
        (ex, ey, ez), (fx, fy, fz) = corners[face, 1] - a, corners[face, 2] - a
        ee, ef, ff = ex * ex + ey * ey + ez * ez, ex * fx + ey * fy + ez * fz, fx * fx + fy * fy + fz * fz
        xs, ys, zs = corners[face, :, 0], corners[face, :, 1], corners[face, :, 2]
        for i in range(int(xs.min()) - BAND + 1, math.ceil(xs.max()) + BAND):
            for j in range(int(ys.min()) - BAND + 1, math.ceil(ys.max()) + BAND):
                for k in range(int(zs.min()) - BAND + 1, math.ceil(zs.max()) + BAND):
                    x, y, z = i - a[0], j - a[1], k - a[2]
                    saved = _projection(ee, ef, ff, x * ex + y * ey + z * ez, x * fx + y * fy + z * fz)
                    near[i, j, k] = min(near[i, j, k], math.sqrt(max(x * x + y * y + z * z - saved, 0.0)))


@kernel
def _projection(ee: float, ef: float, ff: float, pe: float, pf: float) -> float:
    """The most by which |p − u·e − v·f|² is less than |p|² on the triangle, from the dot products."""
    determinant = ee * ff - ef * ef
    u, v = (ff * pe - ef * pf) / determinant, (ee * pf - ef * pe) / determinant
    if determinant > 1e-12 and u >= 0 and v >= 0 and u + v <= 1:
        return u * pe + v * pf
    best = 0.0
    for start, squared, along in (
        (0.0, ee, pe),
        (0.0, ff, pf),
        (2 * pe - ee, ee - 2 * ef + ff, pf - pe - ef + ee),
    ):
        share = min(max(along / (squared + 1e-30), 0.0), 1.0)
        best = max(best, start + share * (2 * along - share * squared))
    return best
