"""Polygons, convex or not, as triangles."""

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.making.model import check_count
from balloon_app.mesh.geometry import Floats, Indices

_MAX_CLIPPED = 3000  # corners; clipping takes quadratic time, so a larger polygon becomes a fan
_BATCH = 200_000  # corners


def runs(firsts: Indices, lengths: Indices) -> Indices:
    """first, first + 1, ... for each run, end to end."""
    return np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def checked_indices(numbers: Floats, vertex_count: int) -> Indices:
    if not ((numbers >= 0) & (numbers < vertex_count)).all():
        raise UserError(f"it is damaged: a face uses a vertex that is not among its {vertex_count:,}")
    return numbers.astype(np.int64)


def triangulate(vertices: Floats, corners: Indices, sides: Indices) -> tuple[Indices, Indices]:
    """Each triangle's three places in `corners`, which lists the polygons' vertices, and its polygon."""
    counts = np.maximum(sides - 2, 0)
    check_count(counts.sum())
    firsts, first_triangles = np.cumsum(sides) - sides, np.cumsum(counts) - counts
    owners = np.repeat(np.arange(len(sides)), counts)
    second = runs(firsts + 1, counts)
    triangles = np.stack([firsts[owners], second, second + 1], axis=1)
    for count in np.unique(sides[(sides > 3) & (sides <= _MAX_CLIPPED)]):
        alike = np.flatnonzero(sides == count)
        for batch in np.array_split(alike, 1 + len(alike) * count // _BATCH):
            outlines = _flatten(vertices[corners[firsts[batch, None] + np.arange(count)]])
            concave = (_turns(outlines) < -1e-9).any(axis=1)
            if concave.any():
                rows = first_triangles[batch[concave], None] + np.arange(count - 2)
                triangles[rows] = firsts[batch[concave], None, None] + _clip_ears(outlines[concave])
    return triangles, owners


def _flatten(outlines: Floats) -> Floats:
    """(polygons, corners, 2), anticlockwise, and about 1 across."""
    outlines = outlines - outlines[:, :1]
    outlines /= np.abs(outlines).max(axis=(1, 2), keepdims=True) + 1e-300
    normals = np.cross(outlines, np.roll(outlines, -1, axis=1)).sum(axis=1)
    facing = np.abs(normals).argmax(axis=1)
    flat = np.take_along_axis(outlines, (facing[:, None, None] + np.array([1, 2])) % 3, axis=2)
    flat[normals[np.arange(len(facing)), facing] < 0, :, 0] *= -1
    return flat


def _left_of(start: Floats, end: Floats, point: Floats) -> Floats:
    along, to = end - start, point - start
    return along[..., 0] * to[..., 1] - along[..., 1] * to[..., 0]


def _turns(outlines: Floats) -> Floats:
    return _left_of(np.roll(outlines, 1, axis=1), outlines, np.roll(outlines, -1, axis=1))


def _clip_ears(outlines: Floats) -> Indices:
    """Go round all the polygons at once, cutting off each corner whose triangle holds no other corner."""
    polygons, count = outlines.shape[:2]
    triangles = np.empty((polygons, count - 2, 3), np.int64)
    before, after = (np.tile(np.roll(np.arange(count), turn), (polygons, 1)) for turn in (1, -1))
    at, cut, misses = np.zeros((3, polygons), np.int64)
    while len(busy := np.flatnonzero(cut < count - 2)):
        ears = np.stack([before[busy, at[busy]], at[busy], after[busy, at[busy]]], axis=1)
        a, b, c = outlines[busy[:, None], ears][:, :, None].swapaxes(0, 1)
        others = outlines[busy]
        held = (_left_of(a, b, others) > 1e-12) & (_left_of(b, c, others) > 1e-12)
        held &= _left_of(c, a, others) > -1e-12
        # An outline that crosses itself may have no ear at all: after a whole lap, cut regardless.
        good = ((_left_of(a, b, c)[:, 0] >= 0) & ~held.any(axis=1)) | (misses[busy] > count)
        at[busy] = np.where(good, ears[:, 0], ears[:, 2])  # The next ear is likeliest beside the last.
        misses[busy] = np.where(good & (misses[busy] <= count), 0, misses[busy] + 1)
        done, ears = busy[good], ears[good]
        triangles[done, cut[done]] = ears
        after[done, ears[:, 0]], before[done, ears[:, 2]] = ears[:, 2], ears[:, 0]
        cut[done] += 1
    return triangles
