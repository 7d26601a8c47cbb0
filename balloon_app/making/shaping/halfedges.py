"""Edits to a closed mesh that keep its topology.

Half-edge h belongs to face h // 3 and starts at vertex `starts[h]`; `twins[h]` runs the other way, or is -1
once its face is gone.
"""

import math

import numpy as np

from balloon_app.base.jit import kernel, stage
from balloon_app.mesh.geometry import Floats, Indices, edge_keys


def find_twins(faces: Indices) -> Indices:
    starts, ends = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    pairs = np.argsort(edge_keys(np.minimum(starts, ends), np.maximum(starts, ends))).reshape(-1, 2)
    twins = np.empty(faces.size, np.int64)
    twins[pairs] = pairs[:, ::-1]
    return twins


@stage
def _next(half: int) -> int:
    return half - 2 if half % 3 == 2 else half + 1


@stage
def _pair(twins: Indices, one: int, other: int) -> None:
    twins[one], twins[other] = other, one


@stage
def _joined(starts: Indices, twins: Indices, leaving: int, vertex: int) -> bool:
    """Whether an edge leads to `vertex` from where `leaving` starts."""
    half = leaving
    while starts[twins[half]] != vertex:
        half = _next(twins[half])
        if half == leaving:
            return False
    return True


@stage
def _may_collapse(starts: Indices, twins: Indices, edge: int) -> bool:
    """The ends may share only the two neighbours across the edge's faces, or a handle would pinch shut."""
    shared, half = 0, _next(twins[edge])
    while half != edge:
        shared += _joined(starts, twins, twins[half], starts[twins[edge]])
        half = _next(twins[half])
    return shared == 2


@kernel
def collapse(
    vertices: Floats, starts: Indices, twins: Indices, edges: Indices, moved: Indices, most: int
) -> None:
    """Shrink up to `most` of these half-edges to their midpoints, moving no vertex twice."""
    done = 0
    for edge in edges:
        if done == most:
            break
        twin = twins[edge]
        if twin < 0:
            continue
        kept, lost = starts[edge], starts[twin]
        if moved[kept] or moved[lost] or not _may_collapse(starts, twins, edge):
            continue
        half = _next(edge)
        while half != twin:
            starts[half] = kept
            half = _next(twins[half])
        for side in (edge, twin):
            second = _next(side)
            third = _next(second)
            _pair(twins, twins[second], twins[third])
            twins[side] = twins[second] = twins[third] = -1
        for axis in range(3):
            vertices[kept, axis] = (vertices[kept, axis] + vertices[lost, axis]) / 2
        moved[kept] = 1
        done += 1


@stage
def _cosine(vertices: Floats, at: int, one: int, other: int) -> float:
    dot = first = second = 0.0
    for axis in range(3):
        u, v = vertices[one, axis] - vertices[at, axis], vertices[other, axis] - vertices[at, axis]
        dot, first, second = dot + u * v, first + u * u, second + v * v
    return dot / math.sqrt(first * second + 1e-30)


@kernel
def flip(vertices: Floats, starts: Indices, twins: Indices, valences: Indices, regularity: float) -> None:
    """Turn each edge whose opposite angles pass 180°, or sooner if that brings valences nearer to six."""
    for edge in range(len(starts)):
        twin = twins[edge]
        if twin < edge:
            continue
        edge2, twin2 = _next(edge), _next(twin)
        edge3, twin3 = _next(edge2), _next(twin2)
        a, b, c, d = starts[edge], starts[twin], starts[edge3], starts[twin3]
        evener = valences[a] + valences[b] - valences[c] - valences[d] - 2
        if _cosine(vertices, c, a, b) + _cosine(vertices, d, a, b) >= regularity * evener - 1e-9:
            continue
        if _joined(starts, twins, edge3, d):
            continue
        # Faces abc and bad become dbc and cad.
        starts[edge], starts[twin] = d, c
        beyond_ca, beyond_db = twins[edge3], twins[twin3]
        _pair(twins, edge, beyond_db)
        _pair(twins, twin, beyond_ca)
        _pair(twins, edge3, twin3)
        valences[a] -= 1
        valences[b] -= 1
        valences[c] += 1
        valences[d] += 1
