import numpy as np
import pytest
from cave.level_check import along
from scipy.spatial import KDTree

from balloon_app.cave import generate_level


@pytest.mark.parametrize("seed", range(4))
def test_the_distance_field_matches_the_outlines_and_the_walls(seed):
    level = generate_level(seed, (60, 72))
    values, scale = level.distance.values, level.distance.samples_per_cell
    assert np.array_equal(values[::scale, ::scale] < 0, level.walls)
    outline = KDTree(np.concatenate([along(loop, 0.03) for loop in level.outlines]))
    points = np.indices(values.shape).reshape(2, -1).T / scale
    assert np.abs(np.abs(level.distance.at(points)) - outline.query(points)[0]).max() < 0.12
    assert level.distance.at((-50, 1e6)) < 0

    for loop in level.outlines:
        assert np.array_equal(loop[0], loop[-1])
        step = np.diff(loop, axis=0)
        right = np.column_stack([step[:, 1], -step[:, 0]]) / np.linalg.norm(step, axis=1, keepdims=True)
        assert (level.distance.at(loop[:-1] + step / 2 + 0.25 * right) < 0).mean() > 0.98
