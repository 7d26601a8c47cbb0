"""A long balloon: rings of vertices along x, closed by two half spheres."""

from itertools import pairwise

import numpy as np

from balloon_app.mesh.geometry import Indices, MeshArrays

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
    rings = np.split(np.arange(len(points)), counts.cumsum()[:-1])
    bands = [_band(*pair, *turn) for pair, turn in zip(pairwise(rings), pairwise(turns), strict=True)]
    return MeshArrays(points, np.concatenate(bands))


def _band(left: Indices, right: Indices, left_turns: np.ndarray, right_turns: np.ndarray) -> Indices:
    """The triangles between two rings: one on each of their edges, in the order of those edges."""
    middles = [turns + 0.5 / len(turns) for turns in (left_turns, right_turns)]
    on_left = np.argsort(np.concatenate(middles), kind="stable") < len(left)
    i, j = on_left.cumsum() - on_left, (~on_left).cumsum() - ~on_left
    ahead = np.where(on_left, left[(i + 1) % len(left)], right[(j + 1) % len(right)])
    faces = np.column_stack([left[i % len(left)], ahead, right[j % len(right)]])
    return faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
