"""Flat shapes as rings of points, and the operations that cut a pattern from them.

In a `Shape`, no rings cross, and the inside lies to the left of each: holes run clockwise.
Coordinates are of the order of 1.
"""

from collections.abc import Sequence

import numpy as np
import pyclipper
from scipy.spatial import KDTree

from balloon_app.base.errors import UserError
from balloon_app.mesh.geometry import Floats

Shape = list[Floats]

_GRID = 2.0**26  # Clipper counts in integers: so many to the unit
_ARC_ERROR = 2e-4
_MITRE_LIMIT = 4.5  # corners down to 26° stay sharp
MAX_BENDS = 3000


def filled(rings: Sequence[Floats], *, even_odd: bool = True) -> Shape:
    """What any rings enclose, by the even-odd rule or else by non-zero winding."""
    rule = pyclipper.PFT_EVENODD if even_odd else pyclipper.PFT_NONZERO
    return _from_grid(pyclipper.SimplifyPolygons(_to_grid(rings), rule))


def union(*shapes: Shape) -> Shape:
    return filled([ring for shape in shapes for ring in shape], even_odd=False)


def without(shape: Shape, cut: Shape) -> Shape:
    """The part of `shape` outside `cut`."""
    paths = pyclipper.SimplifyPolygons(_to_grid(shape + [ring[::-1] for ring in cut]), pyclipper.PFT_POSITIVE)
    return _from_grid(paths)


def grown(shape: Shape, distance: float, *, sharp: bool = False) -> Shape:
    """Every edge moved outward, or inward for a negative distance. Corners are rounded unless `sharp`."""
    join = pyclipper.JT_MITER if sharp else pyclipper.JT_ROUND
    return _offset(shape, distance, join, pyclipper.ET_CLOSEDPOLYGON)


def stroked(lines: Sequence[Floats], width: float) -> Shape:
    """What a round pen covers along open lines."""
    return _offset(lines, width / 2, pyclipper.JT_ROUND, pyclipper.ET_OPENROUND)


def rounded(shape: Shape, convex: float, concave: float, *, sharp: bool = False) -> Shape:
    """Without the parts, and then the gaps, that a disc of each radius does not fit in."""
    for distance in (-convex, convex + concave, -concave):
        shape = grown(shape, distance, sharp=sharp)
    return shape


def area(shape: Shape) -> float:
    return float(sum(np.sum(_cross(ring, np.roll(ring, -1, axis=0))) for ring in shape) / 2)


def perimeter(shape: Shape) -> float:
    return float(sum(distances_along(ring)[-1] for ring in shape))


def stroke_width(shape: Shape) -> float:
    """The mean width of a shape that is made of long strokes."""
    return 2 * area(shape) / perimeter(shape)


def parts(shape: Shape) -> list[Shape]:
    """Each separate piece, largest first: its outer ring, then its holes."""
    rings = sorted(shape, key=lambda ring: -area([ring]))
    found = [[ring] for ring in rings if area([ring]) > 0]
    for hole in rings[len(found) :]:
        around = (part for part in found[::-1] if contains(part[:1], hole).mean() > 0.5)
        next(around, found[0]).append(hole)
    return found


def bounds(shape: Shape) -> tuple[Floats, Floats]:
    points = np.concatenate(shape)
    return points.min(axis=0), points.max(axis=0)


def bridges(shape: Shape, spacing: float) -> list[Floats]:
    """The shortest lines, true to `spacing`, that make one piece of a shape."""
    rims = [rim_points(part, spacing) for part in parts(shape)]
    labels, points = np.repeat(np.arange(len(rims)), [len(rim) for rim in rims]), np.concatenate(rims)
    reached, lines = labels == 0, []
    while not reached.all():
        here, there = points[reached], points[~reached]
        gaps, nearest = KDTree(here).query(there)
        # Of lines about as short, take the middle one: a dot then sits squarely on its stem.
        label = labels[~reached][gaps.argmin()]
        short = np.flatnonzero((gaps <= gaps.min() + spacing / 4) & (labels[~reached] == label))
        best = short[np.linalg.norm(there[short] - there[short].mean(axis=0), axis=1).argmin()]
        lines.append(np.array([here[nearest[best]], there[best]]))
        reached |= labels == label
    return lines


def pinches(shape: Shape, width: float) -> Floats:
    """Points where the rim comes within `width` of another part of it, other than at a corner."""
    rims = [evenly(ring, width / 3) for ring in shape]
    sizes = np.array([len(rim) for rim in rims])
    labels, points = np.repeat(np.arange(len(rims)), sizes), np.concatenate(rims)
    first, second = KDTree(points).query_pairs(width, output_type="ndarray").T
    steps = np.minimum(second - first, sizes[labels[first]] - (second - first))
    far = (labels[first] != labels[second]) | (steps > 3 * _MITRE_LIMIT + 4)
    middles = (points[first[far]] + points[second[far]]) / 2
    return np.asarray(middles[np.unique(np.rint(middles / width), axis=0, return_index=True)[1]])


def contains(shape: Shape, points: Floats) -> np.ndarray:
    """Which points lie inside, by the even-odd rule."""
    starts, ends = np.concatenate(shape), np.concatenate([np.roll(ring, -1, axis=0) for ring in shape])
    low, high = np.minimum(starts[:, 1], ends[:, 1]), np.maximum(starts[:, 1], ends[:, 1])
    inside = np.zeros(len(points), dtype=bool)
    order = np.argsort(points[:, 1], kind="stable")
    for first in range(0, len(order), 256):
        band = order[first : first + 256]
        y = points[band, 1:]
        near = (high > y[0]) & (low <= y[-1])
        a, b = starts[near], ends[near]
        left = _cross(b - a, points[band, None] - a) > 0
        inside[band] = ((low[near] <= y) & (y < high[near]) & (left == (b[:, 1] > a[:, 1]))).sum(axis=1) % 2
    return inside


def crossings(rings: Shape) -> int:
    """How often the rings cross themselves and each other. The cost grows as the square of their points."""
    starts, ends = np.concatenate(rings), np.concatenate([np.roll(ring, -1, axis=0) for ring in rings])
    spans = ends - starts
    normals, offsets = spans[:, ::-1] * (1, -1), _cross(starts, spans)[:, None]
    straddles = (normals @ starts.T - offsets) * (normals @ ends.T - offsets) < -1e-18
    return int(np.count_nonzero(straddles & straddles.T)) // 2


def distances_along(ring: Floats) -> Floats:
    """From the first point to each, and round to the first again."""
    return np.concatenate([[0], np.linalg.norm(np.roll(ring, -1, axis=0) - ring, axis=1).cumsum()])


def points_along(ring: Floats, distances: Floats) -> Floats:
    along = distances_along(ring)
    return np.stack([np.interp(distances, along[:-1], axis, period=along[-1]) for axis in ring.T], axis=1)


def evenly(ring: Floats, spacing: float) -> Floats:
    length = distances_along(ring)[-1]
    return points_along(ring, np.linspace(0, length, max(3, round(length / spacing)), endpoint=False))


def rim_points(shape: Shape, spacing: float) -> Floats:
    return np.concatenate([evenly(ring, spacing) for ring in shape])


def turns(ring: Floats) -> Floats:
    """The angle turned to the left at each point."""
    before, after = ring - np.roll(ring, 1, axis=0), np.roll(ring, -1, axis=0) - ring
    return np.asarray(np.arctan2(_cross(before, after), np.sum(before * after, axis=1)))


def simplified(ring: Floats, tolerance: float) -> Floats:
    """Douglas and Peucker's few points that stay within `tolerance` of a ring."""
    start = int(np.linalg.norm(ring - ring.mean(axis=0), axis=1).argmax())
    points = np.concatenate([ring[start:], ring[: start + 1]]) @ (1, 1j)
    kept, spans = [0], [(0, len(ring))]
    while spans:
        first, last = spans.pop()
        if last - first < 2:
            continue
        offsets, chord = points[first + 1 : last] - points[first], points[last] - points[first]
        gaps = abs(offsets - chord * (offsets / chord).real.clip(0, 1) if chord else offsets)
        if gaps.max() > tolerance:
            kept.append(first + 1 + int(gaps.argmax()))
            spans += [(first, kept[-1]), (kept[-1], last)]
        if len(kept) > MAX_BENDS:
            raise UserError(f"the outline is too ragged: it has more than {MAX_BENDS} bends")
    return ring[(np.sort(kept) + start) % len(ring)]


def _cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _offset(rings: Sequence[Floats], distance: float, join: int, end: int) -> Shape:
    offset = pyclipper.PyclipperOffset(_MITRE_LIMIT, _ARC_ERROR * _GRID)
    offset.AddPaths(_to_grid(rings), join, end)
    return _from_grid(offset.Execute(distance * _GRID))


def _to_grid(rings: Sequence[Floats]) -> list[list[list[int]]]:
    return [np.rint(ring * _GRID).astype(np.int64).tolist() for ring in rings]


def _from_grid(paths: list[list[list[int]]]) -> Shape:
    return [np.array(path) / _GRID for path in paths]
