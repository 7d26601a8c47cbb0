"""The searches against scipy."""

import numpy as np
import pytest
from cave.grids import blobs
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import distance_matrix

from balloon_app.cave.search import distances, find_path, walking_cost


@given(st.integers(0, 10**6))
def test_searches_agree_with_scipy(seed):
    free = blobs(seed, 0.7, (12, 15))
    cells = np.argwhere(free)
    steps = distance_matrix(cells, cells)
    corners_free = free[cells[:, :1], cells[:, 1]] & free[cells[:, 0], cells[:, 1:]]
    expected = dijkstra(np.where((steps < 1.5) & corners_free, steps, 0), indices=0)
    start, goal = tuple(cells[0]), tuple(cells[-1])
    assert np.allclose(distances(walking_cost(free), start)[free], expected, atol=1e-4)
    path = find_path(walking_cost(free), start, goal)
    length = np.linalg.norm(np.diff(path, axis=0), axis=1).sum() if len(path) else np.inf
    assert length == pytest.approx(expected[-1], abs=1e-4)
    assert free[tuple(path.T)].all()
