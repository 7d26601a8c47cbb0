"""A model as evenly spread points. Seams, winding, slivers and the number of faces end here."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from balloon_app.base.errors import UserError
from balloon_app.base.jit import kernel
from balloon_app.making.model import Part
from balloon_app.making.paint import UNPAINTED
from balloon_app.making.shaping.field import Mask
from balloon_app.making.shaping.inside import sealed_off
from balloon_app.mesh.geometry import Floats, Indices, fitted

_RESOLUTION = 256  # cells along the longest side; each keeps one point
_MAX_POINTS = 2_000_000
_MAX_SAMPLES = 2e8  # bounds the time spent on a model with a vast hidden area
_STEP = 0.6  # cells between samples
_LEAST_POINTS = 100  # in a point cloud
_STRAY_GAP = 0.3  # of the model's size
_STRAY_SHARE = 0.002  # of its area
_CHUNK = 100_000  # triangles
_GREY = 0.03  # the most that an exporter's default material varies, in sRGB


@dataclass(frozen=True)
class Cloud:
    points: Floats  # (n, 3) about the origin; the model's longest side is 1
    faces: Indices  # (n,) where each came from, counting through the parts
    weights: Floats  # (n, 3) barycentric
    backed: Mask  # (n,) whether a sealed space lies just behind it
    spacing: float  # between neighbouring points
    gap: float  # the radius of the spaces between a scan's points; 0 for a model with faces

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.points, leafsize=32, balanced_tree=False, compact_nodes=False)

    def distances(self, places: Floats) -> Floats:
        return np.asarray(self.tree.query(places)[0])


def sample(parts: list[Part]) -> Cloud:
    corners = np.concatenate([part.corners for part in parts])
    if not np.isfinite(corners).all():
        raise UserError("some of its coordinates are not finite numbers")
    corners /= max(corners.max(), -corners.min(), np.finfo(float).tiny)
    scanned = corners.shape[1] == 1
    if scanned:
        corners = np.repeat(corners, 3, axis=1)
    kept = np.arange(len(corners))
    wanted = np.ones(len(corners), np.bool_) if scanned else _areas(corners) > 0
    if not wanted.any():
        raise UserError("none of its faces has any area")
    for _ in range(4):
        if not wanted.all():
            corners, kept = corners[wanted], kept[wanted]
        _fit(corners)
        areas = _areas(corners)
        affordable = _STEP * math.sqrt(_MAX_SAMPLES / max(areas.sum(), 1))
        cloud = _scatter_all(corners, int(np.clip(affordable, 48, _RESOLUTION)))
        wanted = ~_strays(cloud.points, corners[:, 0], areas + scanned)
        if wanted.all():
            break
    cloud = replace(cloud, faces=kept[cloud.faces])
    return _as_scan(cloud) if scanned else cloud


def _strays(points: Floats, places: Floats, areas: Floats) -> Mask:
    """The faces in specks so far from the rest that keeping them would shrink the model to a dot."""
    strays = np.zeros(len(places), np.bool_)
    for axis in range(3):
        filled = np.flatnonzero(np.histogram(points[:, axis], 100, (-0.5, 0.5))[0]) / 100 - 0.5
        for gap in np.flatnonzero(np.diff(filled) > _STRAY_GAP):
            beyond = places[:, axis] > filled[gap] + _STRAY_GAP / 2
            for side in (beyond, ~beyond):
                strays |= side & (areas[side].sum() < _STRAY_SHARE * areas.sum())
    return strays


def _as_scan(cloud: Cloud) -> Cloud:
    """Measure the spaces between bare points, and drop those that float alone."""
    if len(cloud.points) < _LEAST_POINTS:
        raise UserError("it has no faces, and too few points to show a shape")
    spaces = cloud.tree.query(cloud.points, [8])[0][:, 0]
    gap = float(np.quantile(spaces, 0.8))
    near = spaces < max(3 * gap, 0.03)
    size = float(np.ptp(cloud.points[near], axis=0).max())
    kept = (cloud.faces[near], cloud.weights[near], cloud.backed[near])
    return Cloud(fitted(cloud.points[near], 1), *kept, min(cloud.spacing / size, 0.02), gap / size)


def _areas(corners: Floats) -> Floats:
    chunks = np.split(corners, range(_CHUNK, len(corners), _CHUNK))
    doubled = (np.cross(chunk[:, 1] - chunk[:, 0], chunk[:, 2] - chunk[:, 0]) for chunk in chunks)
    return np.concatenate([np.linalg.norm(vectors, axis=1) / 2 for vectors in doubled])


def _fit(corners: Floats) -> None:
    low, high = np.array([(axis.min(), axis.max()) for axis in corners.reshape(-1, 3).T]).T
    # In this order, rounding cannot put a corner outside the grid, however far the model is from the origin.
    size = (high - low).max() or 1
    corners -= low
    corners /= size
    corners -= (high - low) / size / 2


def _scatter_all(corners: Floats, resolution: int) -> Cloud:
    faces, weights = np.empty(_MAX_POINTS, np.int64), np.empty((_MAX_POINTS, 3))
    while (count := _scatter(corners, np.zeros((resolution + 1,) * 3, np.bool_), faces, weights)) < 0:
        resolution = resolution * 2 // 3
    faces, weights = faces[:count].copy(), weights[:count].copy()
    points = np.einsum("nci,nc->ni", corners[faces], weights)
    return Cloud(
        points, faces, weights, _backed(((points + 0.5) * resolution).astype(int)), 1 / resolution, 0.0
    )


def _backed(cells: Indices) -> Mask:
    """Judged at this fine scale, because the wall of a cup may be thinner than the solid's cells."""
    cells = cells - cells.min(axis=0) + 2
    walls = np.zeros(cells.max(axis=0) + 3, np.bool_)
    walls[tuple(cells.T)] = True
    sealed = sealed_off(walls)
    steps = np.vstack([np.eye(3, dtype=int) * length for length in (-2, -1, 1, 2)])
    homes = np.ravel_multi_index(tuple(cells.T), walls.shape)
    return np.asarray(np.any([sealed.ravel()[homes + step] for step in steps @ sealed.strides], axis=0))


@kernel
def _scatter(corners: Floats, taken: Mask, faces: Indices, weights: Floats) -> int:
    """Walk each triangle in rows, and keep the first sample in each cell. -1 if there are too many."""
    cells = len(taken) - 1
    count = 0
    for face in range(len(corners)):
        p = corners[face]
        # Rows run parallel to the shortest side, so that a sliver costs only its length.
        apex, shortest, longest = 0, math.inf, 0.0
        for corner in range(3):
            b, c = (corner + 1) % 3, (corner + 2) % 3
            side = math.sqrt((p[b, 0] - p[c, 0]) ** 2 + (p[b, 1] - p[c, 1]) ** 2 + (p[b, 2] - p[c, 2]) ** 2)
            longest = max(longest, side)
            if side < shortest:
                apex, shortest = corner, side
        b, c = (apex + 1) % 3, (apex + 2) % 3
        rows = int(longest * cells / _STEP) + 1
        for row in range(rows):
            down = (row + 0.5) / rows
            columns = int(down * shortest * cells / _STEP) + 1
            for column in range(columns):
                on_c = down * (column + 0.5) / columns
                on_apex, on_b = 1 - down, down - on_c
                x = int((on_apex * p[apex, 0] + on_b * p[b, 0] + on_c * p[c, 0] + 0.5) * cells)
                y = int((on_apex * p[apex, 1] + on_b * p[b, 1] + on_c * p[c, 1] + 0.5) * cells)
                z = int((on_apex * p[apex, 2] + on_b * p[b, 2] + on_c * p[c, 2] + 0.5) * cells)
                if taken[x, y, z]:
                    continue
                if count == len(faces):
                    return -1
                taken[x, y, z] = True
                faces[count] = face
                weights[count, apex], weights[count, b], weights[count, c] = on_apex, on_b, on_c
                count += 1
    return count


def colours_near(cloud: Cloud, parts: list[Part], places: Floats) -> Floats | None:
    """The model's paint nearest to each place, or None if it is bare or one plain grey."""
    if all(part.colours is None and part.texture is None for part in parts):
        return None
    blended = 1 if cloud.gap else min(6, len(cloud.points))
    nearest = np.ravel(cloud.tree.query(places, blended)[1])
    colours = paint_on(parts, cloud.faces[nearest], cloud.weights[nearest])
    return None if np.ptp(colours) < _GREY else colours.reshape(-1, blended, 3).mean(axis=1)


def paint_on(parts: list[Part], faces: Indices, weights: Floats) -> Floats:
    """`faces` count through the parts."""
    firsts = np.cumsum([0, *(len(part.corners) for part in parts)])
    owners = np.searchsorted(firsts, faces, side="right") - 1
    colours = np.full((len(faces), 3), UNPAINTED)
    for owner in np.unique(owners):
        mine = owners == owner
        paint = parts[owner].paint_at(faces[mine] - firsts[owner], weights[mine])
        if paint is not None:
            colours[mine] = paint
    return colours
