import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.sewn import angles, circle, cut_area, holes, rim_of

from balloon_app import Skin
from balloon_app.mesh.geometry import edge_lengths

SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * 0.3
STAR = circle(1, 10) * np.tile([0.2, 0.08], 5)[:, None]
ELL = np.array([(0, 0), (3, 0), (3, 1), (1, 1), (1, 4), (0, 4)]) * 0.1 + (5, -2)


def shoelace(ring):
    x, y = ring.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def assert_sewn(skin):
    """Flat, one piece, and open to the gas everywhere but along the rim."""
    z, rim = skin.vertices[:, 2], rim_of(skin)
    assert np.abs(z[~rim]) == pytest.approx(5e-5 * np.ptp(skin.vertices, axis=0).max(), rel=0.1)
    assert not rim[skin.faces].all(axis=1).any()
    seam = skin.edges[rim[skin.edges].all(axis=1)]
    assert (np.bincount(seam.ravel())[rim.nonzero()] == 2).all()
    a, b, c = skin.vertices[skin.faces].transpose(1, 0, 2)
    assert (np.cross(b - a, c - a)[:, 2] * z[skin.faces].sum(axis=1) > 0).all()
    assert holes(skin) >= 0


@pytest.mark.parametrize("vertices", [642, 2562, 10_000])
@pytest.mark.parametrize("rings", [[circle(0.2)], [SQUARE], [STAR], [ELL], [circle(0.2), circle(0.08)]])
def test_sheets_are_cut_true_and_even(rings, vertices):
    skin = Skin.from_outline(rings, vertices)
    assert_sewn(skin)
    assert len(skin.vertices) == pytest.approx(vertices, rel=0.05)
    assert cut_area(skin) == pytest.approx(shoelace(rings[0]) - sum(map(shoelace, rings[1:])), rel=0.004)
    assert holes(skin) == len(rings) - 1
    lengths = edge_lengths(skin.vertices, skin.edges)
    assert lengths.min() > 0.45 * lengths.mean()
    assert lengths.std() < 0.12 * lengths.mean()
    assert angles(skin).min() > 14


@pytest.mark.parametrize("ring", [SQUARE, STAR, ELL])
def test_corners_stay_where_they_were_cut(ring):
    points = Skin.from_outline([ring]).vertices[:, :2]
    assert np.linalg.norm(points - ring[:, None], axis=2).min(axis=1).max() < 1e-6


def test_the_same_outline_gives_the_same_skin():
    first, second = (Skin.from_outline([STAR]) for _ in range(2))
    assert np.array_equal(first.vertices, second.vertices) and np.array_equal(first.faces, second.faces)


@pytest.mark.parametrize(
    ("rings", "area"),
    [
        ([SQUARE[[0, 1, 2, 3, 0]]], 0.09),
        ([SQUARE[::-1].repeat(3, axis=0).tolist()], 0.09),
        ([SQUARE[[0, 2, 1, 3]]], 0.045),
        ([circle(0.2, 100_000)], np.pi * 0.04),
        ([circle(0.05), circle(0.2)], np.pi * 0.0375),
        ([SQUARE, circle(1e-4) + 0.1, circle(1e-3) - 0.1], 0.09),
    ],
    ids=["closed", "repeated", "crossed", "dense", "hole first", "specks"],
)
def test_untidy_outlines_are_repaired(rings, area):
    skin = Skin.from_outline(rings)
    assert_sewn(skin)
    assert cut_area(skin) == pytest.approx(area, rel=0.01)


@pytest.mark.parametrize(
    ("rings", "cause"),
    [
        ([SQUARE * (1, 1e-5)], "sliver"),
        ([SQUARE, SQUARE], "sliver"),
        ([[(0, 0), (1, 1), (2, 2)]], "sliver"),
        ([SQUARE, SQUARE + 1], "one piece"),
        ([np.random.default_rng(0).random((100_000, 2))], "tangled"),
        ([np.random.default_rng(0).random((60, 2))], "intricate"),
        ([np.concatenate([SQUARE, np.random.default_rng(0).random((2900, 2)) * 0.01])], "tangled"),
        ([SQUARE * 0], "size"),
        ([SQUARE * np.nan], "numbers"),
        ([SQUARE[:2]], "points"),
        (SQUARE, "shape"),
        ([], "rings"),
        (None, "rings"),
    ],
)
def test_hopeless_outlines_are_refused_by_cause(rings, cause):
    with pytest.raises(ValueError, match=cause):
        Skin.from_outline(rings)


POINTS = st.tuples(*[st.integers(0, 40).map(lambda step: step / 100) | st.floats(0, 0.4)] * 2)


@settings(max_examples=40)
@given(st.lists(st.lists(POINTS, min_size=3, max_size=9), min_size=1, max_size=2), st.integers(100, 1500))
def test_any_outline_is_sewn_well_or_refused(rings, vertices):
    try:
        skin = Skin.from_outline(rings, vertices)
    except ValueError as error:
        assert "the outline" in str(error)
        return
    assert_sewn(skin)
    lengths = edge_lengths(skin.vertices, skin.edges)
    assert lengths.min() > 0.2 * lengths.mean()
    assert len(skin.vertices) == pytest.approx(vertices, rel=0.3, abs=60)
