"""What the kernels promise about themselves."""

import numba
import numpy as np
import pytest

from balloon_app.base.jit import lean_kernel
from balloon_app.base.simd.access import gather, load3, scatter, store3
from balloon_app.base.simd.spans import SPAN, WIDTH, gather_span, load3_rows, load_span, store3_rows
from balloon_app.base.simd.vectors import cross, dot, root, total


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


def mix_a_span(points, offsets, weights, rows):
    mixed = gather_span(points, offsets, 1) * load_span(weights, 1) + load3_rows(rows, 0, 6)
    store3_rows(rows, 3, 9, mixed)
    return total(dot(mixed, mixed))


def test_a_span_is_rows_side_by_side():
    random = np.random.default_rng(0)
    points, weights, rows = (random.random(shape, np.float32) for shape in ((40, 4), (2, WIDTH), (12, 8)))
    order = random.integers(40, size=(2, WIDTH), dtype=np.int32)
    summed = numba.njit(mix_a_span)(points, 16 * order, weights, rows)
    expected = points[order[1], :3].T * weights[1] + np.hstack([rows[:3], rows[6:9]][:SPAN])
    np.testing.assert_allclose(np.hstack([rows[3:6], rows[9:]][:SPAN]), expected, atol=1e-6)
    assert summed == pytest.approx(np.sum(expected**2))


def test_a_solver_kernel_that_allocates_does_not_compile():
    with pytest.raises(Exception, match="NRT"):
        lean_kernel(lambda count: np.zeros(count).sum())(3)
