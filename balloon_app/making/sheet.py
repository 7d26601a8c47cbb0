"""Even triangles over a flat shape."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import Delaunay, KDTree

from balloon_app.base.errors import UserError
from balloon_app.making import outline
from balloon_app.making.outline import Shape
from balloon_app.mesh.geometry import Floats, Indices, edge_keys

_CORNER = np.radians(20)  # a sharper turn of the rim gets a vertex of its own
_CORNER_GAP = 0.55  # edges: of two corners closer than this, the sharper is kept
_MARGIN = 0.3  # edges: no inner point starts nearer to the rim
_STEPS = 8  # of relaxation, between one triangulation and the next
_MAX_REPAIRS = 12


class FlatMesh(NamedTuple):
    points: Floats  # the rim's come first
    faces: Indices  # anticlockwise; only the rim's own edges join two of its points
    rim_sizes: list[int]  # points in each ring

    @property
    def rims(self) -> list[Indices]:
        return np.split(np.arange(sum(self.rim_sizes)), np.cumsum(self.rim_sizes)[:-1])

    @property
    def edges(self) -> Indices:
        starts, ends = self.faces.ravel(), np.roll(self.faces, -1, axis=1).ravel()
        once = (starts < ends) | (starts < sum(self.rim_sizes))  # The rim is walked one way only.
        return np.column_stack([starts, ends])[once]


def edge_length(area: float, vertices: int) -> float:
    """The side of the equilateral triangles that give two sewn sheets of this area so many vertices."""
    return float(np.sqrt(4 * area / (np.sqrt(3) * vertices)))


def vertex_count(area: float, edge: float) -> int:
    return round((edge_length(area, 1) / edge) ** 2)


def triangulate(shape: Shape, vertices: int, rounds: int = 4) -> FlatMesh:
    """One of two sheets that have about `vertices` between them, counting the rim once."""
    edge = edge_length(outline.area(shape), vertices)
    rims = [_rim(outline.simplified(ring, edge / 100), edge) for ring in shape]
    inner = _lattice(rims, edge, (vertices - sum(map(len, rims))) // 2)
    sheet = _conforming(rims, inner)
    for _ in range(rounds):
        sheet = _conforming(rims, _relaxed(sheet, rims))
    return _smoothed(sheet)


def _rim(ring: Floats, edge: float) -> Floats:
    """Points about an edge apart, with one on each corner."""
    along, turns = outline.distances_along(ring), outline.turns(ring)
    length, sharpest = along[-1], np.argsort(-np.abs(turns), kind="stable")
    corners = [sharpest[0]]
    for index in sharpest[: np.count_nonzero(np.abs(turns) > _CORNER)]:
        apart = np.abs(along[index] - along[corners])
        if np.minimum(apart, length - apart).min() > _CORNER_GAP * edge:
            corners.append(index)
    corners.sort()
    # A sharp tip gets longer edges, to be an edge wide where they end.
    extra = edge * (0.55 / np.cos(turns[corners].clip(0) / 2) - 1).clip(0, 1.2)
    spans = np.diff(along[corners], append=along[corners[0]] + length)
    stops = []
    for start, span, head, tail in zip(along[corners], spans, extra, np.roll(extra, -1), strict=True):
        count = max(1, round((span - head - tail) / min(edge, length / 4)))
        stops += [start, *start + np.linspace(head, span - tail, count + 1)[1:-1]]
    return outline.points_along(ring, np.array(stops))


def _lattice(rims: Shape, edge: float, count: int) -> Floats:
    """The `count` points of a triangular lattice that lie deepest inside."""
    low, high = outline.bounds(rims)
    pitch = np.array([edge, edge * np.sqrt(3) / 2])
    columns, rows = np.ceil((high - low) / pitch / 2).astype(int) + 1
    x, y = np.meshgrid(np.arange(-columns, columns + 1), np.arange(-rows, rows + 1))
    points = np.stack([x + y % 2 / 2, y], axis=-1).reshape(-1, 2) * pitch + (low + high) / 2
    points = points[outline.contains(rims, points)]
    depths = _depths(points, rims, edge)
    deepest = np.argsort(-depths, kind="stable")[: max(count, 0)]
    return np.asarray(points[np.sort(deepest[depths[deepest] > _MARGIN * edge])])


def _depths(points: Floats, rims: Shape, edge: float) -> Floats:
    """The distance to the rim, up to two edges."""
    rim = outline.rim_points(rims, edge / 4)
    return np.asarray(np.minimum(KDTree(rim).query(points, distance_upper_bound=2 * edge)[0], 2 * edge))


def _conforming(rims: Shape, inner: Floats) -> FlatMesh:
    """Delaunay's triangles inside the rims, which gain a point wherever one of their edges is missed.

    An edge across the sheet from rim to rim would seal it there, so it gains a point too.
    """
    low, high = outline.bounds(rims)
    # A frame keeps the rim off the convex hull, where points in a line make flat triangles.
    frame = (low + high) / 2 + (high - low).max() * np.array([(-2, -2), (2, -2), (2, 2), (-2, 2)])
    for _ in range(_MAX_REPAIRS):
        sizes = [len(ring) for ring in rims]
        count, firsts = sum(sizes), np.cumsum([0, *sizes[:-1]])
        following = np.concatenate(
            [first + np.roll(np.arange(n), -1) for first, n in zip(firsts, sizes, strict=True)]
        )
        points = np.concatenate([*rims, inner])
        faces = Delaunay(np.concatenate([points, frame])).simplices.astype(np.int64)
        faces = faces[faces.max(axis=1) < len(points)]
        inside = faces.max(axis=1) >= count
        inside[~inside] = outline.contains(rims, points[faces[~inside]].mean(axis=1))
        faces = faces[inside]
        starts, ends = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
        on_rim = (starts < count) & (ends < count)
        starts, ends = starts[on_rim], ends[on_rim]
        missed = ~np.isin(edge_keys(np.arange(count), following), edge_keys(starts, ends))
        chords = (starts < ends) & (following[starts] != ends)
        if missed.any():
            for index, (ring, gaps) in enumerate(zip(rims, np.split(missed, firsts[1:]), strict=True)):
                middles = (ring + np.roll(ring, -1, axis=0))[gaps] / 2
                rims[index] = np.insert(ring, np.flatnonzero(gaps) + 1, middles, axis=0)
        elif chords.any():
            inner = np.concatenate([inner, _chord_points(points[starts[chords]], points[ends[chords]])])
        else:
            return FlatMesh(points, faces, sizes)
    raise UserError("the outline has parts too fine to sew: simplify it, or ask for more vertices")


def _chord_points(starts: Floats, ends: Floats) -> Floats:
    """The middles of chords, leaving out those that another's middle already breaks."""
    middles, radii = (starts + ends) / 2, np.linalg.norm(ends - starts, axis=1) / 2
    neighbours = KDTree(middles).query_ball_point(middles, radii)
    chosen = np.zeros(len(middles), dtype=bool)
    for index in np.argsort(-radii, kind="stable"):
        chosen[index] = not chosen[neighbours[index]].any()
    return np.asarray(middles[chosen])


def _relaxed(sheet: FlatMesh, rims: Shape) -> Floats:
    """The inner points, pushed apart by edges that are all a little too short, as in DistMesh."""
    starts, ends = sheet.faces.ravel(), np.roll(sheet.faces, -1, axis=1).ravel()
    points, count = sheet.points @ (1, 1j), sum(sheet.rim_sizes)
    for _ in range(_STEPS):
        spans = points[starts] - points[ends]
        lengths = abs(spans)
        push = spans * np.maximum(1.2 * np.sqrt(np.mean(lengths**2)) / lengths - 1, 0)
        points[count:] += 0.25 * _totals(starts, push)[count:]
    inner = np.stack([points.real, points.imag], axis=1)[count:]
    edge = float(lengths.mean())
    return inner[outline.contains(rims, inner) & (_depths(inner, rims, edge) > _MARGIN * edge)]


def _smoothed(sheet: FlatMesh) -> FlatMesh:
    """Inner points drawn to the middle of their neighbours, which evens out those that broke chords."""
    starts, ends = sheet.faces.ravel(), np.roll(sheet.faces, -1, axis=1).ravel()
    points, count = sheet.points @ (1, 1j), sum(sheet.rim_sizes)
    for _ in range(_STEPS // 2):
        middles = _totals(starts, points[ends]) / np.bincount(starts)
        moved = np.concatenate([points[:count], (0.3 * points + 0.7 * middles)[count:]])
        a, b, c = moved[sheet.faces].T
        if ((c - a) / (b - a)).imag.min() <= 0:
            break
        points = moved
    return sheet._replace(points=np.column_stack([points.real, points.imag]))


def _totals(indices: Indices, values: np.ndarray) -> np.ndarray:
    return np.asarray(np.bincount(indices, values.real) + 1j * np.bincount(indices, values.imag))
