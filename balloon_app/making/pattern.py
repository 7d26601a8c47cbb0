"""The flat pattern that inflates to a wanted outline.

A stroke narrows to 2/π of its cut width as it fills, and a bend in it closes. So the filled form is worked
out first, and then laid flat. Film can wrinkle but not stretch, so no line may come out shorter.
"""

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter1d
from scipy.sparse.linalg import spsolve

from balloon_app.making import outline
from balloon_app.making.outline import Shape
from balloon_app.making.sheet import FlatMesh, triangulate
from balloon_app.mesh.geometry import Floats, Indices, edge_lengths, vertex_areas

_SLACK_WEIGHT = 0.1  # how much a line that is too long counts, beside one that is too short
_STEPS = 10
_DAMPING = 1e-4


def pattern_for(shape: Shape, vertices: int) -> Shape:
    """`shape` must be sewable with so many vertices. The pattern keeps its middle and its heading."""
    sheet = triangulate(shape, vertices)
    edges = np.unique(
        np.sort(np.stack([sheet.faces, np.roll(sheet.faces, 1, axis=1)], axis=2).reshape(-1, 2)), axis=0
    )
    filled = np.column_stack([sheet.points, _heights(sheet, edges)])
    rims = np.split(np.arange(len(filled)), np.cumsum(sheet.rim_sizes))[:-1]
    # Struts across each hole keep the strokes round it from widening into it.
    holes = [rim for rim in rims if outline.area([sheet.points[rim]]) < 0]
    struts = [np.column_stack([rim, np.roll(rim, len(rim) // part)]) for rim in holes for part in (2, 3, 4)]
    edges = np.concatenate([edges, *struts])
    flat = _laid_flat(sheet.points, edges, edge_lengths(filled, edges))
    return outline.filled(
        [gaussian_filter1d(flat[rim], 0.6, axis=0, mode="wrap") for rim in rims], even_odd=False
    )


def _heights(sheet: FlatMesh, edges: Indices) -> Floats:
    """From ∇²(z²) = −2, which makes a round tube of a strip."""
    count, rim = len(sheet.points), sum(sheet.rim_sizes)
    differences = _differences(edges, np.ones((len(edges), 1)), count)[:, rim:]
    areas = vertex_areas(np.pad(sheet.points, ((0, 0), (0, 1))), sheet.faces)[rim:]
    squares = spsolve(differences.T @ differences / np.sqrt(3), 2 * areas)
    return np.concatenate([np.zeros(rim), np.sqrt(squares)])


def _laid_flat(points: Floats, edges: Indices, lengths: Floats) -> Floats:
    """Gauss-Newton on the edges' lengths."""
    for _ in range(_STEPS):
        spans = points[edges[:, 0]] - points[edges[:, 1]]
        now = np.linalg.norm(spans, axis=1)
        weights = np.where(now < lengths, 1, np.sqrt(_SLACK_WEIGHT))
        slopes = _differences(edges, spans * (weights / now)[:, None], len(points))
        normal = slopes.T @ slopes + _DAMPING * sparse.identity(points.size)
        points = points + spsolve(normal, slopes.T @ (weights * (lengths - now))).reshape(-1, 2)
    return points


def _differences(edges: Indices, factors: Floats, count: int) -> sparse.csc_matrix:
    """A row for each edge: its factors times the coordinates of its start, less those of its end."""
    axes = factors.shape[1]
    columns = edges[:, :, None] * axes + np.arange(axes)
    rows = np.repeat(np.arange(len(edges)), 2 * axes)
    values = np.hstack([factors, -factors]).ravel()
    return sparse.csc_matrix((values, (rows, columns.ravel())), shape=(len(edges), count * axes))
