import numba
import numpy as np
import pytest

from balloon_app.base.jit import inline, lean_kernel, stage


@inline
def scaled(value, factor):
    return value * factor


@stage
def checked(values, index):
    if index >= len(values):
        raise IndexError("past the end")
    return scaled(values[index], 2) + scaled(values[index], 3)


@lean_kernel
def five_times(values, index):
    return checked(values, index)


def test_nested_stages_give_results_and_errors_to_their_kernel():
    assert five_times(np.array([1.0, 4.0]), 1) == 20
    with pytest.raises(IndexError, match="past the end"):
        five_times(np.array([1.0, 4.0]), 2)


def test_a_stage_is_compiled_once_for_all_constants():
    shifted = stage(lambda value, by: value + by)
    assert numba.njit(lambda value: shifted(value, 7) * shifted(value, 8))(1) == 72
    assert len(shifted.signatures) == 1
