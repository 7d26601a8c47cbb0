"""Plans, against geometry and the trade's rules. Nothing here is simulated."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.decor import piece, pieces_of

from balloon_app.base.errors import UserError
from balloon_app.toy.features.garlands.composing import decorate
from balloon_app.toy.features.garlands.design import KINDS, PATTERNS, Piece
from balloon_app.toy.features.garlands.lengths import FOOT, INCH
from balloon_app.toy.features.garlands.order import Order
from balloon_app.toy.features.garlands.palettes import PALETTES
from balloon_app.toy.features.garlands.rules import clusters, line, packing, plans
from balloon_app.toy.features.garlands.rules.crowding import planned
from balloon_app.toy.features.garlands.rules.plans import plan_of
from balloon_app.toy.rules.room_plan import HALL
from balloon_app.toy.rules.toy import Toy


def definitions(of):
    return [member.definition for member in plan_of(of).members.values()]


def outside(of):
    """The lowest and highest corners of the real skins, as they are planned."""
    made = definitions(of)
    points = np.vstack(
        [one.form.skin.vertices * one.inflation @ one.posture.rotation.T + one.posture.center for one in made]
    )
    return points.min(axis=0), points.max(axis=0)


def test_two_balls_stand_for_the_real_pear():
    form = plans.pear_form(11)
    points = form.skin.vertices / form.width - (0, packing.CENTRE, 0)
    gaps = [
        np.linalg.norm(points + (0, behind, 0), axis=1) - radius
        for radius, behind in zip(packing.BALL_RADII, packing.BALL_PLACES, strict=True)
    ]
    assert np.abs(np.min(gaps, axis=0)).max() < 0.07  # at the waist between them
    assert points[:, 1].min() == pytest.approx(-packing.KNOT, abs=0.01)


@pytest.mark.parametrize(("inches", "fewest", "most"), [(11, 6, 7), (5, 12, 13)])
@pytest.mark.parametrize(
    ("kind", "width", "height"),
    [
        ("column", None, 1.2),
        ("column", None, 3.0),
        ("arch", 2.4, 2.1),
        ("arch", 6.0, 3.0),
        ("garland", 6.0, None),
    ],
)
def test_counts_come_within_15_percent_of_the_trades(kind, width, height, inches, fewest, most):
    made = piece(kind, width, height, sizes=(inches,))
    feet = (height if kind == "column" else plan_of(made).line.length) / FOOT
    assert 0.85 * fewest < len(plan_of(made).members) / feet < 1.15 * most


@pytest.mark.parametrize("inches", [5, 9, 16, 24, 36])
def test_clusters_of_four_lie_about_four_fifths_of_a_width_apart(inches):
    made = definitions(piece("column", height=min(12 * inches * INCH, 7), sizes=(inches,)))
    heights = np.reshape([one.posture.center[1] for one in made], (-1, 4)).mean(axis=1)
    assert np.diff(heights) / (made[0].form.width * made[0].inflation) == pytest.approx(0.8, rel=0.15)


def test_the_count_follows_from_how_hard_they_are_pressed(monkeypatch):
    pole = line.Line([(0, 0), (0, 5)], 0.0)
    usual = len(clusters.quads(pole, (11,), False, {}).keys)
    monkeypatch.setattr(packing, "SQUEEZES", 2 * packing.SQUEEZES)
    assert len(clusters.quads(pole, (11,), False, {}).keys) > 1.05 * usual


@pytest.mark.parametrize(
    ("kind", "width", "height", "sizes"),
    [
        ("arch", 8 * FOOT, 7 * FOOT, (11,)),
        ("arch", 1.0, 1.5, (5,)),
        ("arch", 9.0, 3.0, (9, 16)),
        ("column", None, 1.8, (11,)),
        ("garland", 8 * FOOT, None, (5, 11, 16)),
        ("garland", 4.0, 2.5, (5, 11, 16)),
        ("pearls", 4.0, 2.5, (11,)),
    ],
)
def test_a_piece_has_the_outside_measurements_that_were_asked_for(kind, width, height, sizes):
    low, high = outside(piece(kind, width, height, sizes=sizes))
    slack = (1.0 if kind in ("garland", "pearls") else 0.4) * max(sizes) * INCH
    assert width is None or high[0] - low[0] == pytest.approx(width, abs=slack)
    assert height is None or high[1] == pytest.approx(height, abs=slack)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.floats(-1.5, 1.5), st.floats(0, 2.5)), min_size=2, max_size=4),
    st.sets(st.sampled_from([5, 9, 11, 12, 16, 24, 36]), min_size=1, max_size=4),
    st.floats(0, 1),
    st.integers(0, 10**9),
)
def test_any_garland_keeps_off_the_wall_and_the_floor_and_crushes_none(handles, sizes, fullness, seed):
    made = piece(handles=tuple(handles), sizes=tuple(sorted(sizes)), fullness=fullness, seed=seed)
    try:
        plans.check(made, metric=True)
    except UserError as error:
        assert "needs a line of at least" in str(error)
        return
    pears = planned(definitions(made))
    assert len(pears.widths) and np.isfinite(pears.heads).all()
    assert (pears.heads - 0.48 * pears.widths[:, None] > HALL.low).all()
    first, second = np.triu_indices(len(pears.widths), 1)
    apart = np.linalg.norm(pears.heads[first] - pears.heads[second], axis=1)
    assert (apart > 0.84 * (pears.widths[first] + pears.widths[second]) / 2).all()
    assert {round(one.form.width / INCH) for one in definitions(made)} <= sizes


def test_a_garland_uses_every_size_and_small_ones_lie_in_gaps_on_the_outside():
    made = piece(width=4.0)
    inches = np.array([round(one.form.width / INCH) for one in definitions(made)])
    counts, pears = Counter(inches.tolist()), planned(definitions(made))
    assert counts[11] > counts[16] >= 3 and counts[5] >= 15
    apart = np.linalg.norm(pears.heads[:, None] - pears.heads, axis=2) / np.add.outer(*[pears.widths / 2] * 2)
    assert np.median((apart[inches == 5] < 1.1).sum(axis=1) - 1) >= 3
    assert (pears.axes[inches == 5, 2] > -0.2).all()


def test_fullness_adds_balloons_and_bulk():
    made = [definitions(piece(width=8.0, fullness=share)) for share in (0, 0.5, 1)]
    slim, usual, full = (sum((one.form.width * one.inflation) ** 3 for one in some) for some in made)
    assert len(made[0]) < len(made[1]) < len(made[2]) and 1.05 * slim < usual < full / 1.05


def test_the_same_seed_gives_the_same_design_and_another_seed_another():
    def made(seed):
        plans._plan.cache_clear(), plans._laid_out.cache_clear()
        return definitions(piece(width=2.0, seed=seed))

    assert made(7) == made(7) != made(8)


@pytest.mark.parametrize(("kind", "pattern"), [(kind, one) for kind in PATTERNS for one in PATTERNS[kind]])
@pytest.mark.parametrize("colours", [1, 2, 3, 6])
def test_every_pattern_uses_every_colour(kind, pattern, colours):
    palette = PALETTES["carnival"][:colours]
    made = piece(kind, height=3.0 if kind == "column" else None, palette=palette, pattern=pattern, topper="")
    assert {one.colour for one in definitions(made)} == {one.colour for one in palette}


def test_blocks_keep_a_colour_together_mixed_scatters_it_and_ombre_runs_from_end_to_end():
    def places(pattern):
        made = piece(width=5.0, palette=PALETTES["carnival"][:4], pattern=pattern, sizes=(11,))
        colours = [one.colour for one in made.palette]
        return np.array([colours.index(one.colour) for one in definitions(made)])

    assert np.mean(np.diff(places("blocks")) == 0) > 0.8 and np.mean(np.diff(places("mixed")) == 0) < 0.2
    ombre = places("ombré")
    assert np.corrcoef(ombre, np.arange(len(ombre)))[0, 1] > 0.9 and (np.diff(ombre) < 0).any()


@pytest.mark.parametrize("kind", ["arch", "pearls"])
def test_an_ombre_on_a_frame_or_a_line_mixes_each_colour_into_the_next(kind):
    made = piece(kind, width=5.0, palette=PALETTES["carnival"][:3], pattern="ombré", topper="")
    colours = [one.colour for one in made.palette]
    places = np.array([colours.index(one.colour) for one in definitions(made)])
    assert places[0] == 0 and places[-1] == 2 and np.abs(np.diff(places)).max() == 1
    assert np.count_nonzero(np.diff(places) < 0) >= 2


def test_a_spirals_stripe_goes_an_eighth_of_a_turn_round_with_each_cluster():
    made = piece("column")
    stripe = [one.posture.center for one in definitions(made) if one.colour == made.palette[0].colour]
    x, _, z = (np.array(stripe) - plan_of(made).line.points[0]).T
    assert np.abs(np.diff(np.unwrap(np.arctan2(z, x)))) == pytest.approx(math.tau / 8, abs=0.15)


def test_a_bouquets_ribbons_are_all_of_different_lengths_and_its_foil_is_on_top():
    *latex, foil = definitions(piece("bouquet", topper="round"))
    lengths = np.sort([one.ties[0].length for one in latex])
    assert np.diff(lengths).min() > 0.02 and foil.ties[0].length > lengths[-1] and foil.kind == "foil"


def test_a_thousand_can_be_planned_and_too_many_are_refused():
    assert 1000 < len(definitions(piece(width=30.0, fullness=1.0))) <= 2000
    zigzag = tuple((15.0 * (-1) ** row, 1.0 + row) for row in range(5))
    with pytest.raises(UserError, match="more than 2,000 balloons"):
        plan_of(replace(piece(sizes=(5,)), handles=zigzag))


@pytest.mark.parametrize(("width", "height"), [(1.0, None), (1.0, 2.5), (3.0, 0.8), (2.44, 1.8)])
def test_a_garland_that_is_ordered_has_the_outside_measurements_that_were_asked_for(width, height):
    decorate(toy := Toy(subdivisions=3), Order("garland", width, height))
    low, high = outside(*pieces_of(toy))
    assert high[0] - low[0] == pytest.approx(width, rel=0.07)
    assert height is None or high[1] == pytest.approx(height, rel=0.07)


@pytest.mark.parametrize(("width", "height"), [(0.9, 0.9), (1.0, 2.5), (3.0, 0.8)])
def test_a_garland_that_its_balloons_would_far_outgrow_is_refused(width, height):
    with pytest.raises(UserError, match="36-inch balloons are too large"):
        decorate(Toy(subdivisions=3), Order("garland", width, height, choices={"sizes": (36,)}))


@pytest.mark.parametrize("inches", [9, 16, 17, 24, 36])
@pytest.mark.parametrize("kind", KINDS)
def test_a_piece_with_no_measurements_has_room_for_balloons_of_any_size(kind, inches):
    plans.check(made := piece(kind, sizes=(inches,)), metric=False)
    assert len(definitions(made)) >= 4


def test_a_column_that_is_one_balloon_high_is_one_cluster():
    assert len(definitions(piece("column", height=0.93, sizes=(36,)))) == clusters.CLUSTER


def test_a_scribble_is_filled_once_and_does_not_swell_far_beyond_its_line():
    handles = np.random.default_rng(0).random((30, 2)) * 1.5 + (0, 1)
    low, high = outside(Piece(handles=tuple(map(tuple, handles.tolist()))))
    assert (high - low)[:2].max() < 1.5 + 2 * 16 * INCH
