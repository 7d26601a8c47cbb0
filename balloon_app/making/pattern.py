"""The flat pattern that inflates to a wanted outline.

A stroke narrows to 2/π of its cut width as it fills, and a bend in it closes. So the filled form is worked
out first, and laid flat. Then, as a tailor would, that draft is filled and altered where it is off.
"""

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter1d
from scipy.sparse.linalg import splu, spsolve
from scipy.spatial import KDTree

from balloon_app.making import outline
from balloon_app.making.fitting import fill
from balloon_app.making.outline import Shape
from balloon_app.making.sewing import sewable
from balloon_app.making.sheet import FlatMesh, triangulate, vertex_count
from balloon_app.mesh.geometry import Floats, Indices, edge_lengths, vertex_areas

_SLACK_WEIGHT = 0.1  # Film can wrinkle, so a line that is too long counts less than one that is too short.
_FLATTENINGS = 4
_DAMPING = 1e-4
_FILL_STEPS = (1000, *4 * [450])  # before each alteration
_PRESSURE = 0.008  # strains a letter's film by about 1%
_FACING = np.radians(35)
_NARROW, _SLIT = 0.75, 1.15  # edges: a gap that sewing would close, and what it is cut to
_GAIN = 0.7  # of the error, at each fitting
_SPREAD = 8.0  # edges², over which an alteration is eased in


def pattern_for(shape: Shape, edge: float) -> Shape:
    """Filled where it lies, the pattern takes the place of `shape`. It is worked out on edges this long."""
    wanted = _meshed(shape, 0.8 * edge)
    filled = np.column_stack([wanted.points, _heights(wanted)])
    flat = _laid_flat(wanted, filled)
    draft = _meshed(_cut(wanted, flat, edge), edge)
    gaps, near = KDTree(flat).query(draft.points, 4)
    weights = 1 / (gaps + 0.05 * edge) ** 2
    aims = np.einsum("nk,nka->na", weights / weights.sum(axis=1, keepdims=True), wanted.points[near])
    return _cut(draft, _fitted(draft, aims), edge)


def _meshed(shape: Shape, edge: float) -> FlatMesh:
    count = max(vertex_count(outline.area(shape), edge), 100)
    return triangulate(sewable(shape, count, join=True), count, rounds=1)


def _cut(mesh: FlatMesh, points: Floats, edge: float) -> Shape:
    """The outline of a mesh that has been moved to `points`. Rims that faced each other stay apart."""
    rims = [gaussian_filter1d(points[rim], 0.6, axis=0, mode="wrap") for rim in mesh.rims]
    before = mesh.points @ (1, 1j)
    outward = np.concatenate([1j * (before[np.roll(rim, 1)] - before[np.roll(rim, -1)]) for rim in mesh.rims])
    pairs = KDTree(mesh.points[: len(outward)]).query_pairs(3 * edge, output_type="ndarray")
    across = (before[pairs[:, ::-1]] - before[pairs]) / outward[pairs]
    pairs = pairs[(abs(np.angle(across)) < _FACING).all(axis=1)]
    was, now = (np.diff(each[pairs]).ravel() for each in (before, points @ (1, 1j)))
    middles = points[pairs[(now / was).real * abs(was) < _NARROW * edge]].mean(axis=1)
    middles = middles[np.unique(np.rint(3 * middles / edge), axis=0, return_index=True)[1]]
    return outline.without(
        outline.filled(rims, even_odd=False), outline.stroked(list(middles[:, None]), _SLIT * edge)
    )


def _heights(mesh: FlatMesh) -> Floats:
    """From ∇²(z²) = −2, which makes a round tube of a strip."""
    rim = sum(mesh.rim_sizes)
    areas = vertex_areas(np.pad(mesh.points, ((0, 0), (0, 1))), mesh.faces)[rim:]
    squares = spsolve(_laplacian(mesh)[rim:, rim:] / np.sqrt(3), 2 * areas)
    return np.concatenate([np.zeros(rim), np.sqrt(squares)])


def _laid_flat(mesh: FlatMesh, filled: Floats) -> Floats:
    """Gauss-Newton on the edges' lengths. Struts keep the strokes round a hole from widening into it."""
    holes = [rim for rim in mesh.rims if outline.area([mesh.points[rim]]) < 0]
    struts = [np.column_stack([rim, np.roll(rim, len(rim) // part)]) for rim in holes for part in (2, 3)]
    edges, points = np.concatenate([mesh.edges, *struts]), mesh.points
    lengths = edge_lengths(filled, edges)
    for _ in range(_FLATTENINGS):
        spans = points[edges[:, 0]] - points[edges[:, 1]]
        now = np.linalg.norm(spans, axis=1)
        weights = np.where(now < lengths, 1, np.sqrt(_SLACK_WEIGHT))
        slopes = _differences(edges, spans * (weights / now)[:, None], len(points))
        normal = slopes.T @ slopes + _DAMPING * sparse.identity(points.size)
        points = points + spsolve(normal, slopes.T @ (weights * (lengths - now))).reshape(-1, 2)
    return points


def _fitted(mesh: FlatMesh, aims: Floats) -> Floats:
    """The mesh's points, moved so that filling takes them to `aims`."""
    edges, rim = mesh.edges, sum(mesh.rim_sizes)
    eased = splu(sparse.identity(len(aims), format="csc") + _SPREAD * _laplacian(mesh)).solve
    points, filled = mesh.points.copy(), np.pad(mesh.points, ((0, 0), (0, 1)))
    for steps in _FILL_STEPS:
        fill(filled, edges, edge_lengths(points, edges), mesh.faces, rim, _PRESSURE, steps)
        filled[:, :2] = _aligned(filled[:, :2], aims)
        points += _GAIN * eased(aims - filled[:, :2])
    return _aligned(points, filled[:, :2])


def _aligned(points: Floats, others: Floats) -> Floats:
    """Moved and turned to lie closest to the others."""
    ours, theirs = points @ (1, 1j), others @ (1, 1j)
    ours -= ours.mean()
    ours = ours * np.exp(1j * np.angle(np.vdot(ours, theirs))) + theirs.mean()
    return np.column_stack([ours.real, ours.imag])


def _laplacian(mesh: FlatMesh) -> sparse.csc_matrix:
    edges = mesh.edges
    differences = _differences(edges, np.ones((len(edges), 1)), len(mesh.points))
    return (differences.T @ differences).tocsc()


def _differences(edges: Indices, factors: Floats, count: int) -> sparse.csc_matrix:
    """A row for each edge: its factors times the coordinates of its start, less those of its end."""
    axes = factors.shape[1]
    columns = edges[:, :, None] * axes + np.arange(axes)
    rows = np.repeat(np.arange(len(edges)), 2 * axes)
    values = np.hstack([factors, -factors]).ravel()
    return sparse.csc_matrix((values, (rows, columns.ravel())), shape=(len(edges), count * axes))
