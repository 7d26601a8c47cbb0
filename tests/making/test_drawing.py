import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.sewn import circle, cut_area, holes

from balloon_app import Skin
from balloon_app.making.drawing import drawn_outline

ROUND = circle(0.2)


@pytest.mark.parametrize(
    "stroke",
    [
        ROUND[:-15],
        ROUND + np.random.default_rng(0).normal(0, 0.001, ROUND.shape),
        np.vstack([(-0.1, 0.26), ROUND, (0.1, 0.26)]),
        np.vstack([ROUND, ROUND * 0.98]),
        np.vstack([ROUND[:50], circle(0.04) + (0.15, 0), ROUND[50:]]),
    ],
    ids=["open", "shaky", "overshot", "twice round", "looped"],
)
def test_a_circle_by_hand_is_a_clean_disc(stroke):
    (ring,) = drawn_outline(stroke + (3, 1))
    radii = np.linalg.norm(ring - (3, 1), axis=1)
    assert np.median(radii) == pytest.approx(0.2, rel=0.02) and radii.min() > 0.19


@pytest.mark.parametrize("half", [ROUND[3:98], ROUND[103:-2], np.roll(ROUND, 5, axis=0)[:110]])
def test_a_mirror_completes_a_half(half):
    skin = Skin.from_outline(drawn_outline(half + (3, 1), mirror=3))
    assert cut_area(skin) == pytest.approx(np.pi * 0.04, rel=0.02)
    assert skin.vertices.mean(axis=0) == pytest.approx((3, 1, 0), abs=0.002)
    assert holes(skin) == 0


@pytest.mark.parametrize("stroke", [[(0, 0)], [(0, 0), (1, 1), (2, 2)], ROUND * (1, 0.02)])
def test_a_stroke_that_encloses_nothing_is_refused(stroke):
    with pytest.raises(ValueError, match=r"encloses|thin"):
        drawn_outline(stroke)


@given(st.integers(0, 10**6), st.sampled_from([None, 0.0, 0.5]))
def test_any_doodle_that_is_accepted_can_be_sewn(seed, mirror):
    headings = np.random.default_rng(seed).normal(0.03, 0.25, 200).cumsum()
    stroke = np.column_stack([np.cos(headings), np.sin(headings)]).cumsum(axis=0) / 100
    try:
        rings = drawn_outline(stroke, mirror, 600)
    except ValueError as error:
        assert "too thin" in str(error)
    else:
        assert len(Skin.from_outline(rings, 600).vertices) == pytest.approx(600, rel=0.2)
