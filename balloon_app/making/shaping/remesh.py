"""Even triangles on the surface of a field: thin out a fine mesh, then let the vertices spread."""

import numpy as np

from balloon_app.making.shaping.field import Field, probe
from balloon_app.making.shaping.halfedges import collapse, find_twins, flip
from balloon_app.mesh.geometry import Floats, Indices, edge_lengths, unit_rows, volume_gradient

_THINNING = 0.3  # the most of the vertices that one pass removes
_SETTLING_PASSES = 30
_REGULARITY = 0.45  # how far an even valence outweighs good angles, early on
_SPRING = 0.3  # of an edge's error, mended in one pass
_LONGEST_MOVE = 0.3  # edges


def remesh(field: Field, vertices: Floats, faces: Indices, count: int) -> tuple[Floats, Indices]:
    """`count` vertices, in cells, from a finer mesh of the field's surface."""
    while len(vertices) < 2 * count:
        vertices, faces = _subdivide(vertices, faces)
    vertices, starts, twins = vertices.copy(), faces.ravel().copy(), find_twins(faces)
    while len(vertices) > count:
        before = len(vertices)
        share = _THINNING if before > 2 * count else _THINNING / 3
        vertices, starts, twins = _thin_out(vertices, starts, twins, min(before - count, int(share * before)))
        if len(vertices) == before:
            break
        flip(vertices, starts, twins, np.bincount(starts), 0.0)
        if len(vertices) < 8 * count:
            for _ in range(2):
                vertices = _spread(field, vertices, starts, twins)
    for done in range(_SETTLING_PASSES):
        flip(
            vertices,
            starts,
            twins,
            np.bincount(starts),
            _REGULARITY if done < 0.7 * _SETTLING_PASSES else 0.1,
        )
        vertices = _spread(field, vertices, starts, twins)
    return _project(field, vertices), starts.reshape(-1, 3)


def _subdivide(vertices: Floats, faces: Indices) -> tuple[Floats, Indices]:
    twins, starts = find_twins(faces), faces.ravel()
    edges, middles = np.unique(np.minimum(twins, np.arange(len(twins))), return_inverse=True)
    (a, b, c), (ab, bc, ca) = faces.T, middles.reshape(-1, 3).T + len(vertices)
    return (
        np.vstack([vertices, (vertices[starts[edges]] + vertices[starts[twins[edges]]]) / 2]),
        np.stack([a, ab, ca, b, bc, ab, c, ca, bc, ab, bc, ca], axis=1).reshape(-1, 3),
    )


def _thin_out(
    vertices: Floats, starts: Indices, twins: Indices, most: int
) -> tuple[Floats, Indices, Indices]:
    edges = np.flatnonzero(twins > np.arange(len(twins)))
    lengths = edge_lengths(vertices, np.stack([starts[edges], starts[twins[edges]]], axis=1))
    shortest = edges[np.argsort(lengths)[: len(edges) // 3]]
    collapse(vertices, starts, twins, shortest, np.zeros(len(vertices), np.int64), most)
    alive = twins >= 0
    used = np.bincount(starts[alive], minlength=len(vertices)) > 0
    return vertices[used], (np.cumsum(used) - 1)[starts[alive]], (np.cumsum(alive) - 1)[twins[alive]]


def _spread(field: Field, vertices: Floats, starts: Indices, twins: Indices) -> Floats:
    """Slide the vertices over the surface, as if each edge were a spring of the mean length."""
    spans = vertices.take(starts[twins], axis=0) - vertices.take(starts, axis=0)
    lengths = np.sqrt(np.einsum("ij,ij->i", spans, spans)) + 1e-9
    pulls = _SPRING * (1 - lengths.mean() / lengths)
    moves: Floats = np.stack([np.bincount(starts, pulls * along) for along in spans.T], axis=1, dtype=float)
    normals = unit_rows(volume_gradient(vertices, starts.reshape(-1, 3)))
    moves -= normals * np.einsum("ij,ij->i", moves, normals)[:, None]
    moves /= np.maximum(np.linalg.norm(moves, axis=1, keepdims=True) / (_LONGEST_MOVE * lengths.mean()), 1)
    return _project(field, vertices + moves)


def _project(field: Field, vertices: Floats) -> Floats:
    distances, gradients = probe(field, vertices)
    return vertices - distances[:, None] * unit_rows(gradients)
