"""A long balloon: rings of vertices along x, closed by two half spheres."""

import numpy as np

from balloon_app.mesh.geometry import Floats, Indices, MeshArrays

_MIN_AROUND = 6  # vertices in a ring of the straight part
_ROW_HEIGHT = np.sqrt(3) / 2  # edges


def tube(length: float, radius: float, vertices: int) -> MeshArrays:
    """Centred on the origin, `length` from tip to tip. The tips are the first and last vertices."""
    edge = np.sqrt(2 * np.pi * radius * length / (_ROW_HEIGHT * vertices))
    around = max(_MIN_AROUND, round(2 * np.pi * radius / edge))
    row = _ROW_HEIGHT * 2 * np.pi * radius / around
    straight = length - 2 * radius
    meridian = straight + np.pi * radius
    rows = max(4, round(meridian / row))
    along = np.linspace(-meridian / 2, meridian / 2, rows + 1)
    flat = along.clip(-straight / 2, straight / 2)
    latitudes = (along - flat) / radius
    counts = np.maximum(np.rint(around * np.cos(latitudes)), 5).astype(int)
    counts[[0, -1]] = 1
    turns = [(np.arange(count) + index % 2 / 2) / count for index, count in enumerate(counts)]
    angles = 2 * np.pi * np.concatenate(turns)
    x, reach = (
        np.repeat(each, counts) for each in (flat + radius * np.sin(latitudes), radius * np.cos(latitudes))
    )
    points = np.column_stack([x, reach * np.cos(angles), reach * np.sin(angles)])
    return MeshArrays(points, _bands(counts, np.concatenate(turns)))


def _bands(counts: Indices, turns: Floats) -> Indices:
    """The triangles between each ring and the next: one on each of their edges, in the order of those edges.

    `counts` has the vertices of each ring, and `turns` how far round its ring each vertex lies.
    """
    firsts, ring = counts.cumsum() - counts, np.repeat(np.arange(len(counts)), counts)
    middles, lefts, rights = turns + 0.5 / counts[ring], ring < len(counts) - 1, ring > 0
    bands = np.concatenate([ring[lefts], ring[rights] - 1])
    order = np.lexsort((np.concatenate([middles[lefts], middles[rights]]), bands))
    left, right, on_left = bands[order], bands[order] + 1, order < lefts.sum()
    # How many edges of the band's left ring, and of its right, come before each triangle.
    i = on_left.cumsum() - on_left - firsts[left]
    j = (~on_left).cumsum() - ~on_left - firsts[right] + counts[0]

    def vertex(rings: Indices, places: Indices) -> Indices:
        return firsts[rings] + places % counts[rings]

    ahead = np.where(on_left, vertex(left, i + 1), vertex(right, j + 1))
    faces = np.column_stack([vertex(left, i), ahead, vertex(right, j)])
    return faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
