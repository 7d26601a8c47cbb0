"""What the kernels promise about themselves."""

import numba
import numpy as np
import pytest

from balloon_app.base.jit import lean_kernel
from balloon_app.base.simd.access import gather, load3, scatter, store3
from balloon_app.base.simd.vectors import cross, dot, root


def shuffle_and_mix(points, order, rows, out):
    picked = gather(points, order, 0)
    store3(rows, 3, cross(picked, load3(rows, 0)) / root(dot(picked, picked)) - 2)
    scatter(out, 0, picked)


def test_vector_operations_match_numpy():
    random = np.random.default_rng(0)
    points, rows = (
        random.normal(size=(20, 4)).astype(np.float32),
        random.normal(size=(6, 8)).astype(np.float32),
    )
    order, out = random.integers(20, size=(1, 8), dtype=np.int32), np.zeros((8, 4), np.float32)
    numba.njit(shuffle_and_mix)(points, order, rows, out)
    picked = points[order[0], :3]
    assert np.array_equal(out[:, :3], picked)
    expected = np.cross(picked, rows[:3].T) / np.linalg.norm(picked, axis=1, keepdims=True) - 2
    np.testing.assert_allclose(rows[3:].T, expected, atol=1e-5)


def test_a_solver_kernel_that_allocates_does_not_compile():
    with pytest.raises(Exception, match="NRT"):
        lean_kernel(lambda count: np.zeros(count).sum())(3)
