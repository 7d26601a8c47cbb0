"""How pieces settle, and how they move in play."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import curve_fit
from support.decor import built, deepest_crossing, piece, pieces_of, planned
from support.decor_play import CROSSING, EYE, drag, front_balloon, scene
from support.toy_play import do, ray_to, run

from balloon_app.scene.balloon import NECK_SLACK
from balloon_app.toy.features.garlands.design import Piece
from balloon_app.toy.features.garlands.edits import (
    ChangeDesign,
    ChangePiece,
)
from balloon_app.toy.features.garlands.palettes import PALETTES
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.features.garlands.rules.clusters import FIRST_TUCKED
from balloon_app.toy.features.garlands.rules.plans import plan_of
from balloon_app.toy.features.garlands.shopping import shopping_list
from balloon_app.toy.rules.command import Command, SimpleAction
from balloon_app.toy.rules.history import take_snapshot
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data


def test_a_drawn_line_inflates_one_balloon_after_another_and_is_at_rest_in_three_seconds():
    toy = Toy(subdivisions=3)
    drag(toy, *np.linspace((-0.7, 1.2, -0.96), (0.7, 1.7, -0.96), 12))
    counts = []
    for _ in range(180):
        toy.tick(Command())
        counts.append(len(toy.room.balloons))
    balloons = toy.room.balloons
    assert np.diff(counts).max() <= 2 and counts[-1] > 35 and toy.room.hero is None
    assert np.corrcoef(balloons.state.centers[:, 0], np.arange(len(balloons)))[0, 1] > 0.9
    assert balloons.state.asleep.all()


@pytest.mark.parametrize("kind", ["garland", "column"])
def test_they_are_real_latex_tied_by_the_knot_and_flatten_without_crossing(kind):
    toy = scene(kind)
    balloons = toy.room.balloons
    assert deepest_crossing(toy) < CROSSING
    assert balloons.state.overpressures.min() > 1200 and balloons.state.burst_risks.max() < 0.85
    misses = [np.linalg.norm(one.positions[one.knot] - one.physics.grabs[0].target) for one in balloons]
    assert (misses < NECK_SLACK * balloons.column("stem") + 0.005).all()
    dents = [
        (
            np.linalg.norm(one.form.skin.vertices, axis=1) * one.inflation
            - np.linalg.norm(one.positions - one.center, axis=1)
        ).max()
        for one in balloons
    ]
    assert np.median(dents) > 0.004


@pytest.mark.parametrize(
    "crowded",
    [
        Piece(handles=((0.49, 1.44), (0.73, 0.6), (0.77, 0.63), (0.66, 0.76), (0.2, 1.1))),
        piece("arch", 1.5, 1.2).changed(5, inches=24),
    ],
    ids=["hairpin", "narrow arch with a giant"],
)
def test_no_knot_is_pulled_through_a_neighbour_in_a_tight_place(crowded):
    toy = built(crowded)
    assert len(toy.room.balloons) == len(plan_of(crowded).members) and deepest_crossing(toy) < CROSSING


def test_the_neighbours_of_a_popped_balloon_close_the_gap_and_undo_brings_it_back():
    toy = scene()
    balloons, victim = toy.room.balloons, front_balloon(toy)
    hole, count, before = victim.center, len(balloons), take_snapshot(toy.rules)
    nearest = sorted(balloons, key=lambda one: np.linalg.norm(one.center - hole))[1:6]
    was = np.mean([np.linalg.norm(one.center - hole) for one in nearest])
    drag(toy, victim.center, tool="pin")
    run(toy, 60)
    assert len(balloons) == count - 1 and deepest_crossing(toy) < CROSSING
    assert np.mean([np.linalg.norm(one.center - hole) for one in nearest]) < was - 0.015
    do(toy, SimpleAction.UNDO)
    run(toy, 10)
    assert take_snapshot(toy.rules) == before and deepest_crossing(toy) < CROSSING


def test_the_fan_sways_a_column_most_at_the_top_and_it_comes_back():
    toy = scene("column")
    balloons = toy.room.balloons
    rest, furthest = balloons.state.centers, 0
    for _ in range(40):
        toy.tick(Command(ray_to((-0.9, 0.8, -0.85), EYE), "fan"))
        furthest = np.maximum(furthest, np.linalg.norm(balloons.state.centers - rest, axis=1))
    assert furthest[-4:].mean() > max(0.015, 3 * furthest[:4].mean())
    run(toy, 260)
    assert np.abs(balloons.column("hold_position") - [one.held_at.position for one in balloons]).max() == 0
    assert np.linalg.norm(balloons.state.centers - rest, axis=1).mean() < 0.01


def test_a_pearl_that_is_let_go_leaves_the_line_whole():
    toy = scene("pearls")
    before, toy.room.selected, after = list(toy.room.balloons)[2:5]
    do(toy, SimpleAction.LET_GO)
    assert [tie.far.balloon for tie in after.ties] == [before.identity]
    assert sum(line.count for line in shopping_list(toy.room) if line.inches) == len(toy.room.balloons) - 1


def test_pearls_find_a_catenary_and_the_line_holds_when_one_is_popped():
    toy = scene("pearls")
    balloons = toy.room.balloons

    def knots():
        return np.array([one.positions[one.knot] for one in balloons])

    x, y, _ = knots().T
    (top, size), _ = curve_fit(lambda x, top, size: top - size * (np.cosh(x / size) - 1), x, y, (1.3, 0.6))
    assert np.abs(top - size * (np.cosh(x / size) - 1) - y).max() < 0.05 and len(balloons.ties.weights) == 2
    toy.room.pop(balloons[3])
    run(toy, 150)
    assert knots()[:, 1].max() == pytest.approx(y.max(), abs=0.2) and len(balloons.ties.weights) == 2


def test_a_bouquet_lifts_a_weight_just_when_that_is_lighter_than_its_lift():
    toy = scene("bouquet")
    lift = -1000 * toy.room.balloons.state.apparent_masses.sum()

    def height_with(grams):
        do(toy, ChangePiece({"weight": grams}))
        run(toy, 90)
        return toy.room.balloons.ties.place_of_end("weight 1")[1]

    assert 40 < lift < 70 and height_with(1.15 * lift) < 0.06 and height_with(0.8 * lift) > 0.4


def test_hours_later_latex_has_sunk_and_foil_has_not_and_the_slider_goes_back():
    toy = scene("bouquet")
    balloons = toy.room.balloons
    fresh, made = balloons.state.apparent_masses, [one.inflation for one in balloons]
    for hours, floats in ((8.0, True), (24.0, False)):
        do(toy, ChangeDesign({"hours": hours}))
        assert ((balloons.state.apparent_masses[:-1] < 0) == floats).all()
    run(toy, 240)
    assert balloons.state.centers[:-1, 1].max() < 0.5 and balloons.state.centers[-1, 1] > 1.2
    assert [one.inflation for one in balloons] == pytest.approx(made)
    again = from_data(to_data(toy))
    run(again, 5)
    assert again.room.balloons.state.apparent_masses[:-1] == pytest.approx(
        balloons.state.apparent_masses[:-1], abs=1e-4
    )
    do(toy, ChangeDesign({"hours": 0.0}))
    run(toy, 60)
    assert balloons.state.apparent_masses[:-1] == pytest.approx(fresh[:-1], rel=0.02)


def test_pieces_in_one_place_make_room_for_one_another():
    crossing = replace(piece(sizes=(11,)), handles=((-0.7, 0.6), (0.7, 0.6)))
    toy = built(piece("column", height=1.0), crossing, piece("column", height=0.6))
    _, garland, second = pieces_of(toy)
    assert 5 < len(garland.members) < len(plan_of(garland).members) and second.forward > 0.5
    assert deepest_crossing(toy) < CROSSING


@pytest.mark.parametrize("change", [{"palette": PALETTES["desert"]}, {"fullness": 0.6}])
def test_a_column_stays_where_it_is_when_a_garland_has_been_pressed_up_against_it(change):
    toy = planned(piece("column", height=1.0), replace(piece(), handles=((-0.9, 0.6), (0.9, 0.6))))
    assert Builder.of(toy.room).put(replace(pieces_of(toy)[0], **change)).forward == 0


@pytest.mark.parametrize("kind", ["pearls", "bouquet"])
def test_a_helium_piece_that_is_fanned_swings_and_comes_to_rest(kind):
    toy = scene(kind)
    rest = toy.room.balloons.state.centers
    run(toy, 30, Command(ray_to((-0.7, 1.1, -0.6), EYE), "fan"))
    assert np.abs(toy.room.balloons.state.centers - rest).max() > 0.08
    run(toy, 900)
    assert np.abs(toy.room.balloons.state.velocities).max() < 0.005


def test_small_balloons_fall_once_all_that_they_were_stuck_to_are_popped():
    toy = scene()
    room, (whole,) = toy.room, pieces_of(toy)
    on_line = room.balloons.found(identity for key, identity in whole.members if key < FIRST_TUCKED)
    room.pop(on_line[0])
    run(toy, 1)
    assert len(room.fixtures) > len(whole.members) - 4
    for balloon in on_line[1:]:
        room.pop(balloon)
    run(toy, 200)
    assert len(room.balloons) > 3 and not pieces_of(toy) and room.balloons.state.centers[:, 1].max() < 0.4
