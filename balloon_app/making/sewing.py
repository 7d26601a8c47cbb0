"""Two flat sheets, cut to an outline and sewn at the rim."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.errors import UserError, checked_array, checked_integer, checked_number
from balloon_app.making import outline
from balloon_app.making.outline import Shape
from balloon_app.making.sheet import FlatMesh, edge_length, triangulate
from balloon_app.mesh.checks import MAX_COORDINATE, SIZE_RANGE, VERTEX_RANGE
from balloon_app.mesh.geometry import Floats, MeshArrays

SHEET_GAP = 5e-5  # of the size: how far each sheet lies from z = 0
_MAX_RINGS = 500
_MAX_POINTS = 1_000_000
_MAX_CROSSINGS = 1000
_MAX_LENGTH = 100  # sizes, of all rings together
_TOLERANCE = 1e-4  # of the size
_FINEST = 0.4  # edges: the radius of the narrowest part or gap that is kept
_TAB_WIDTH = 1.8  # edges: room for one row of points
_MAX_PATCHINGS = 4
_MARGINS = (0, 0.01, 0.02, 0.04, 0.08, 0.2, 0.5)  # of the size, tried in turn
_SPECK = 0.01  # of the largest piece
_MAX_PARTS = 12
_STURDY_TAB = 0.06  # of the size
_MAX_CHANGE = 0.1  # of the area, in leaving out what is too fine


def sew_outline(rings: Iterable[ArrayLike], vertices: int) -> MeshArrays:
    """The skin for any rings in metres, where they lie."""
    vertices = checked_integer("vertices", vertices, *VERTEX_RANGE)
    points = _checked_rings(rings)
    low, high = outline.bounds(points)
    middle = (low + high) / 2
    size = checked_number("the outline's size", float((high - low).max()), *SIZE_RANGE, "m")
    shape = enclosed([(ring - middle) / size for ring in points])
    mesh = sew(shape, vertices)
    return mesh._replace(vertices=mesh.vertices * size + (*middle, 0))


def enclosed(rings: Shape) -> Shape:
    """What rings of about unit size enclose, however they cross."""
    if outline.perimeter(rings) > _MAX_LENGTH:
        raise UserError(f"the outline is too tangled: it is over {_MAX_LENGTH} times as long as it is wide")
    rings = [outline.simplified(ring, _TOLERANCE) for ring in rings]
    if sum(map(len, rings)) > outline.MAX_BENDS or outline.crossings(rings) > _MAX_CROSSINGS:
        raise UserError("the outline is too tangled: it bends or crosses itself too often")
    shape = outline.filled(rings)
    if outline.area(shape) < 10 * _TOLERANCE:
        raise UserError("the outline is a sliver: it encloses next to no area")
    return shape


def sew(shape: Shape, vertices: int, *, join: bool = False) -> MeshArrays:
    """The skin for a shape of about unit size. With `join`, tabs hold separate pieces together."""
    return sewn(triangulate(sewable(shape, vertices, join), vertices))


def sewn(sheet: FlatMesh) -> MeshArrays:
    points, front, rim_count = sheet.points, sheet.faces, sum(sheet.rim_sizes)
    heights = np.full(len(points), SHEET_GAP * np.ptp(points, axis=0).max())
    heights[:rim_count] = 0
    back = np.where(front < rim_count, front, front + len(points) - rim_count)[:, ::-1]
    return MeshArrays(
        both_sheets(np.column_stack([points, heights]), rim_count), np.concatenate([front, back])
    )


def both_sheets(front: Floats, rim_count: int) -> Floats:
    return np.concatenate([front, front[rim_count:] * (1, 1, -1)])


def sturdy(shape: Shape, vertices: int) -> Shape:
    """A loose shape in one sewable piece: specks go, tabs join the rest, and a margin saves thin parts."""
    low, high = outline.bounds(shape)
    size = (high - low).max()
    for margin in _MARGINS:
        parts = outline.parts(outline.grown(shape, margin * size) if margin else shape)
        kept = [part for part in parts if outline.area(part) > _SPECK * outline.area(parts[0])]
        if len(kept) <= _MAX_PARTS:
            whole = [ring for part in kept for ring in part]
            tabs = outline.stroked(outline.bridges(whole, size / 100), _STURDY_TAB * size)
            with suppress(UserError):
                return sewable(outline.union(whole, tabs), vertices, join=True)
    raise UserError(f"the outline is too intricate for {vertices} vertices")


def sewable(shape: Shape, vertices: int, join: bool) -> Shape:
    """In one piece, and with nothing so fine that it would need tiny triangles."""
    area = outline.area(shape)
    edge = edge_length(area, vertices)

    def coarse(shape: Shape) -> Shape:
        shape = [outline.simplified(ring, edge / 100) for ring in shape]
        shape = outline.rounded(shape, _FINEST * edge, _FINEST * edge, sharp=True)
        return [ring for ring in shape if abs(outline.area([ring])) > edge**2 / 2]

    kept = coarse(shape)
    changed = outline.area(outline.without(shape, kept)) + outline.area(outline.without(kept, shape))
    if changed > _MAX_CHANGE * area:
        raise UserError(f"the outline is too thin or too intricate for {vertices} vertices")
    if (count := len(outline.parts(kept))) > 1:
        lines = outline.bridges(kept, edge / 2)
        if not join and max(np.linalg.norm(end - start) for start, end in lines) > 3 * edge:
            raise UserError(
                f"the outline must be one piece, but it has {count} that are apart, "
                f"or joined too thinly for {vertices} vertices"
            )
        kept = coarse(outline.union(kept, outline.stroked(lines, _TAB_WIDTH * edge)))
    for _ in range(_MAX_PATCHINGS):
        pinches = outline.pinches(kept, 1.7 * _FINEST * edge)
        if not len(pinches) and len(outline.parts(kept)) == 1:
            return kept
        kept = coarse(outline.union(kept, outline.stroked(list(pinches[:, None]), _TAB_WIDTH * edge)))
    raise UserError(f"the outline is too intricate for {vertices} vertices")


def _checked_rings(rings: Iterable[ArrayLike]) -> list[Floats]:
    if isinstance(rings, str | bytes) or not isinstance(rings, Iterable):
        raise ValueError(f"rings must be a list of (n, 2) arrays, not {rings!r:.60}")
    rings = list(rings)
    checked_integer("the number of rings", len(rings), 1, _MAX_RINGS)
    points = [checked_array("each of the rings", ring, (-1, 2), MAX_COORDINATE, "m") for ring in rings]
    checked_integer("the number of points in a ring", min(map(len, points)), 3, _MAX_POINTS)
    checked_integer("the number of points", sum(map(len, points)), 3, _MAX_POINTS)
    return points
