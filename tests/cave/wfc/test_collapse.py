import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

from balloon_app.cave import CAVES, distance, search, wave_function_collapse
from balloon_app.cave.carve import tunnels
from balloon_app.cave.wfc import collapse
from balloon_app.cave.wfc.sample import load_sample


def windows(grid):
    return {window.tobytes() for window in sliding_window_view(grid.astype(np.int64), (3, 3)).reshape(-1, 9)}


def legal_windows(sample, symmetry):
    tiled = np.tile(sample, (3, 3))
    views = {1: [tiled], 2: [tiled, np.fliplr(tiled)]}
    views[8] = [np.rot90(view, turn) for view in views[2] for turn in range(4)]
    return set().union(*map(windows, views[symmetry]))


@pytest.mark.parametrize("name", [*CAVES, "classic"])
def test_every_window_occurs_in_the_sample(name):
    _, sample = load_sample(name)
    grid = wave_function_collapse(sample, (96, 80), seed=1, symmetry=2)
    assert grid.shape == (96, 80)
    assert windows(grid) <= legal_windows(sample, 2)
    assert abs((grid > 0).mean() - (sample > 0).mean()) < 0.15
    assert not np.array_equal(grid[: -len(sample)], grid[len(sample) :]), "it only repeated the sample"


@given(
    seed=st.integers(0, 2**64 - 1),
    shape=st.tuples(st.integers(1, 9), st.integers(1, 9)),
    size=st.tuples(st.integers(3, 30), st.integers(3, 30)),
    colours=st.integers(1, 4),
    symmetry=st.sampled_from([1, 2, 8]),
)
def test_any_sample_ends_with_legal_windows(seed, shape, size, colours, symmetry):
    sample = np.random.default_rng(seed).integers(0, colours, shape) * 70_000 - 5
    grid = wave_function_collapse(sample, size, seed=seed, symmetry=symmetry)
    assert grid.shape == size
    assert windows(grid) <= legal_windows(sample, symmetry)


def test_contradictions_are_repaired():
    # Noise has few patterns that fit together, so most choices lead to a contradiction sooner or later.
    sample = np.random.default_rng(3).integers(0, 2, (16, 16))
    grid = wave_function_collapse(sample, (60, 60), seed=0, symmetry=1)
    assert windows(grid) <= legal_windows(sample, 1)
    assert not np.array_equal(grid[16:], grid[:-16])


def test_a_sample_is_repeated_when_the_work_runs_out(monkeypatch):
    monkeypatch.setattr(collapse, "_WORK_PER_PLACE", 1)
    monkeypatch.setattr(collapse, "_LEAST_WORK", 1)
    _, sample = load_sample("classic")
    assert windows(wave_function_collapse(sample, (50, 70), symmetry=1)) <= legal_windows(sample, 1)


def test_the_seed_decides():
    _, sample = load_sample("classic")
    first, again, other = (wave_function_collapse(sample, (40, 40), seed=seed) for seed in (5, 5, 6))
    assert np.array_equal(first, again)
    assert (first != other).mean() > 0.2


def test_the_output_keeps_the_grain_of_its_sample():
    def uprightness(name):
        rock = wave_function_collapse(load_sample(name)[1], (96, 96), seed=2) > 0
        return (rock[:, 1:] != rock[:, :-1]).sum() / (rock[1:] != rock[:-1]).sum()

    assert uprightness("chasms") > 1.5
    assert uprightness("galleries") < 1 / 1.3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sample": np.zeros((4, 4))}, "2D array of integers"),
        ({"sample": np.zeros((4, 4, 3), int)}, "2D array of integers"),
        ({"sample": np.zeros((0, 4), int)}, "from 1 to 256"),
        ({"sample": np.random.default_rng(0).integers(0, 3, (99, 99))}, "speckles"),
        ({"size": (2, 10)}, "from 3 to 1024, not 2"),
        ({"size": 10}, "rows, columns"),
        ({"seed": -1}, "seed"),
        ({"symmetry": 9}, "from 1 to 8"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        wave_function_collapse(**{"sample": np.eye(4, dtype=int), "size": (10, 10)} | arguments)


def test_kernels_release_the_gil():
    modules = (collapse, distance, search, tunnels)
    kernels = [value for module in modules for value in vars(module).values() if hasattr(value, "py_func")]
    assert len(kernels) >= 8
    assert all(kernel.targetoptions["nogil"] for kernel in kernels)
