"""The flat pattern that inflates to a wanted outline.

A stroke narrows to 2/π of its cut width as it fills, and a bend in it closes. So the filled form is worked
out first, and laid flat. The pattern is then draped over that form, to find where its film has to gather.
"""

from contextlib import suppress

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter1d
from scipy.sparse.linalg import splu, spsolve
from scipy.spatial import KDTree, Voronoi

from balloon_app.base.errors import UserError
from balloon_app.making import outline
from balloon_app.making.outline import Shape
from balloon_app.making.sewing import both_sheets, sewable, sewn
from balloon_app.making.sheet import FlatMesh, edge_length, triangulate, vertex_count
from balloon_app.mesh.geometry import Floats, Indices, MeshArrays, edge_lengths, unit_rows

_SAMPLING = 0.015  # along the outline, which is of about unit size
_BALLS_TRIED = 10


class Mould:
    """The plump form of an outline: all the balls that fit it, as one solid, pressed to this depth."""

    def __init__(self, shape: Shape, depth: float = 1.0) -> None:
        rim = outline.rim_points(shape, _SAMPLING)
        cells = Voronoi(rim, qhull_options="Qbb QJ")
        ends = np.array(cells.ridge_vertices)
        touched = np.zeros(len(cells.vertices) + 1, int)  # The last stands for infinity.
        touched[ends] = cells.ridge_points[:, :1]
        inside = outline.contains(shape, cells.vertices)
        centers, touched = cells.vertices[inside], touched[:-1][inside]
        apart = np.unique(np.rint(2 * centers / _SAMPLING), axis=0, return_index=True)[1]
        self._centers = np.pad(centers[apart], ((0, 0), (0, 1)))
        self._radii = np.linalg.norm(centers - rim[touched], axis=1)[apart]
        self._pressing, self._largest = np.array([1, 1, depth]), self._radii.max()
        # Lifted so, the nearest centre to a point of the plane is that of the ball that is highest over it.
        self._tree = KDTree(
            np.column_stack([centers[apart], np.sqrt(abs(self._largest**2 - self._radii**2))])
        )

    def heights(self, points: Floats) -> Floats:
        """Of its front, over (n, 2) points."""
        gaps = self._tree.query(np.pad(points, ((0, 0), (0, 1))))[0]
        return np.asarray(self._pressing[2] * np.sqrt((self._largest**2 - gaps**2).clip(0)))

    def nearest(self, points: Floats) -> Floats:
        """On its surface, to (n, 3) points that are near it."""
        points = points / self._pressing
        near = self._tree.query(points * (1, 1, 0), range(1, min(_BALLS_TRIED, len(self._radii)) + 1))[1]
        gaps = np.linalg.norm(points[:, None] - self._centers[near], axis=2) - self._radii[near]
        balls = near[np.arange(len(near)), gaps.argmin(axis=1)]
        centers = self._centers[balls]
        return np.asarray((centers + self._radii[balls, None] * unit_rows(points - centers)) * self._pressing)


_SLACK_WEIGHT = 0.1  # Film can wrinkle, so a line that is too long counts less than one that is too short.
_STRUT_WEIGHT = 0.01
_FLATTENINGS = 3
_DAMPING, _DENSE_DAMPING = 1e-4, 3e-3
_SPREAD = 1.22  # about how much larger a word lies flat
_ALLOWANCE = 1.05  # The pattern is cut this much too large, so that no line of it falls short.
_WIDEST_GAP = 0.2
_FACING = np.radians(35)
_NARROW, _SLIT = 0.7, 0.95  # edges: a gap that sewing would close, and what it is cut to
_DRAFT_EDGE = 0.05  # of the mesh that is laid flat
_DRAPINGS, _TUGS = 12, 4  # times that the film is put back on the mould, and evened out in between
_FINENESSES = (1.0, 0.85, 0.7)
_FEWEST_VERTICES = 200
PILLOW_WIDTH = 0.8  # of its width as cut: what a pillow of the depth below comes to
_PILLOW_DEPTH = 0.52  # of its width, for a round one
_SLIDINGS, _CLING = 16, 0.15


def cut_pattern(shape: Shape, edge: float, vertices: int | None = None) -> MeshArrays:
    """The skin that fills to a shape of about unit size. Its edges are this long, or it has `vertices`."""
    mould, draft = Mould(shape), _meshed(shape, _DRAFT_EDGE)
    plump = np.column_stack([draft.points, mould.heights(draft.points)])
    plump[: sum(draft.rim_sizes), 2] = 0
    flat = _laid_flat(draft, _ALLOWANCE * plump)
    sheet = _sheet(draft, flat, edge, vertices)
    gaps, near = KDTree(flat).query(sheet.points, 4)
    weights = 1 / (gaps + 0.05 * edge) ** 2
    guess = np.einsum("nk,nka->na", weights / weights.sum(axis=1, keepdims=True), plump[near])
    filled = _draped(sheet, guess, mould)
    sheet = sheet._replace(points=_aligned(sheet.points, filled[:, :2]))
    mesh, filled = sewn(sheet), both_sheets(filled, sum(sheet.rim_sizes))
    return mesh._replace(filled=filled)


def cut_dense_pattern(shape: Shape, edge: float, vertices: int | None = None) -> MeshArrays:
    """As `cut_pattern`, for a shape with so many strokes that some would overlap when it is laid flat.

    The mesh is made for the filled form and kept, so they may overlap: filling parts them again.
    """
    sheet = _meshed(shape, edge_length(outline.area(shape), vertices) if vertices else edge)
    filled = pillow(sheet, shape, 1.0)
    middle = sheet.points.mean(axis=0)
    spread = sheet._replace(points=middle + (sheet.points - middle) * _SPREAD)
    flat = _aligned(_laid_flat(spread, _ALLOWANCE * filled, _DENSE_DAMPING), filled[:, :2])
    return sewn(sheet._replace(points=flat))._replace(filled=both_sheets(filled, sum(sheet.rim_sizes)))


def pillow(sheet: FlatMesh, shape: Shape, depth: float = _PILLOW_DEPTH) -> Floats:
    """Where a sheet that is cut to a shape lies on a smooth pillow with that same outline.

    Shrunk by PILLOW_WIDTH, that is a form that its film can fill. Gathered to it, the film has nothing to
    spare for the deep fold that would otherwise run in from every notch.
    """
    mould, edges, rim = Mould(shape, depth), sheet.edges, sum(sheet.rim_sizes)
    points = np.column_stack([sheet.points, mould.heights(sheet.points)])
    points[:rim, 2] = 0
    lengths = edge_lengths(sheet.points, edges) / PILLOW_WIDTH
    spans_of = _differences(edges, np.ones((len(edges), 1)), len(points))
    cling = np.where(np.arange(len(points)) < rim, 100, _CLING)  # The rim stays where it is.
    solve = splu((spans_of.T @ spans_of + sparse.diags(cling)).tocsc()).solve
    for _ in range(_SLIDINGS):
        spans = spans_of @ points
        slid = solve(spans_of.T @ (unit_rows(spans) * lengths[:, None]) + cling[:, None] * points)[rim:]
        slid[:, 2] = np.maximum(slid[:, 2], 0.2 * lengths.mean())
        points[rim:] = mould.nearest(slid)
    return points


def _sheet(draft: FlatMesh, flat: Floats, edge: float, vertices: int | None) -> FlatMesh:
    """The pattern's mesh, which is made finer if it would lose a hole or gain one."""
    area, found = outline.area([flat[rim] for rim in draft.rims]), None
    for fineness in _FINENESSES:
        count = vertices or max(vertex_count(area, fineness * edge), _FEWEST_VERTICES)
        with suppress(UserError):
            found = (
                sewable(_cut(draft, flat, fineness * min(edge_length(area, count), edge)), count, True),
                count,
            )
            if len(found[0]) == len(draft.rims):
                break
    if found is None:
        raise UserError(f"the outline is too intricate for {count} vertices")
    return triangulate(*found, rounds=2)


def _meshed(shape: Shape, edge: float) -> FlatMesh:
    count = max(vertex_count(outline.area(shape), edge), 100)
    with suppress(UserError):
        return triangulate(sewable(shape, count, join=True), count, rounds=1)
    return triangulate(sewable(shape, 2 * count, join=True), 2 * count, rounds=1)


def _cut(mesh: FlatMesh, points: Floats, edge: float) -> Shape:
    """The outline of a mesh that has been moved to `points`. Rims that faced each other stay apart."""
    rims = [gaussian_filter1d(points[rim], 0.6, axis=0, mode="wrap") for rim in mesh.rims]
    pairs = _facing(mesh)
    was, now = (np.diff((each @ (1, 1j))[pairs]).ravel() for each in (mesh.points, points))
    middles = points[pairs[(now / was).real * abs(was) < _NARROW * edge]].mean(axis=1)
    middles = middles[np.unique(np.rint(3 * middles / edge), axis=0, return_index=True)[1]]
    return outline.without(
        outline.filled(rims, even_odd=False), outline.stroked(list(middles[:, None]), _SLIT * edge)
    )


def _facing(mesh: FlatMesh) -> Indices:
    """Pairs of the rim's points that face each other across a narrow gap."""
    points = mesh.points @ (1, 1j)
    outward = np.concatenate([1j * (points[np.roll(rim, 1)] - points[np.roll(rim, -1)]) for rim in mesh.rims])
    pairs = KDTree(mesh.points[: len(outward)]).query_pairs(_WIDEST_GAP, output_type="ndarray")
    across = (points[pairs[:, ::-1]] - points[pairs]) / outward[pairs]
    return np.asarray(pairs[(abs(np.angle(across)) < _FACING).all(axis=1)])


def _laid_flat(mesh: FlatMesh, filled: Floats, damping: float = _DAMPING) -> Floats:
    """Gauss-Newton on the edges' lengths. Struts keep strokes from widening into the gaps between them."""
    holes = [rim for rim in mesh.rims if outline.area([mesh.points[rim]]) < 0]
    struts = [np.column_stack([rim, np.roll(rim, len(rim) // part)]) for rim in holes for part in (2, 3)]
    edges, points = np.concatenate([mesh.edges, *struts, _facing(mesh)]), mesh.points
    lengths = edge_lengths(filled, edges)
    slack = np.sqrt(np.where(np.arange(len(edges)) < len(mesh.edges), _SLACK_WEIGHT, _STRUT_WEIGHT))
    for _ in range(_FLATTENINGS):
        spans = points[edges[:, 0]] - points[edges[:, 1]]
        now = np.linalg.norm(spans, axis=1)
        weights = np.where(now < lengths, 1, slack)
        slopes = _differences(edges, spans * (weights / now)[:, None], len(points))
        normal = slopes.T @ slopes + damping * sparse.identity(points.size)
        points = points + spsolve(normal, slopes.T @ (weights * (lengths - now))).reshape(-1, 2)
    return points


def _draped(sheet: FlatMesh, points: Floats, mould: Mould) -> Floats:
    """The sheet on the mould's front, slid from `points` until its slack is evenly spread."""
    edges, rim = sheet.edges, sum(sheet.rim_sizes)
    lengths, spans_of = (
        edge_lengths(sheet.points, edges),
        _differences(edges, np.ones((len(edges), 1)), len(points)),
    )
    sums_of = spans_of.T
    for _ in range(_DRAPINGS):
        for _ in range(_TUGS):
            spans = spans_of @ points
            strains = 1 - lengths / (np.linalg.norm(spans, axis=1) + 1e-9)
            tugs = np.maximum(strains, (3 * _SLACK_WEIGHT * strains).clip(-1))
            points = points - 0.3 * (sums_of @ (spans * tugs[:, None]))
            points[:rim, 2], points[rim:, 2] = 0, np.maximum(points[rim:, 2], 0.2 * lengths.mean())
        points = mould.nearest(points)
    return points


def _aligned(points: Floats, others: Floats) -> Floats:
    """Moved and turned to lie closest to the others."""
    ours, theirs = points @ (1, 1j), others @ (1, 1j)
    ours -= ours.mean()
    ours = ours * np.exp(1j * np.angle(np.vdot(ours, theirs))) + theirs.mean()
    return np.column_stack([ours.real, ours.imag])


def _differences(edges: Indices, factors: Floats, count: int) -> sparse.csc_matrix:
    """A row for each edge: its factors times the coordinates of its start, less those of its end."""
    axes = factors.shape[1]
    columns = edges[:, :, None] * axes + np.arange(axes)
    rows = np.repeat(np.arange(len(edges)), 2 * axes)
    values = np.hstack([factors, -factors]).ravel()
    return sparse.csc_matrix((values, (rows, columns.ravel())), shape=(len(edges), count * axes))
