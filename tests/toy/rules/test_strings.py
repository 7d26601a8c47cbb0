"""Dragging a string's end to something, and its bead up and down."""

import json

import numpy as np
import pytest
from pytest import approx
from support.toy_play import do, ray_to, run

from balloon_app.scene.definition import BalloonDef, Pose, TieEnd
from balloon_app.scene.form import Form
from balloon_app.toy.rules.command import Command, SetHelium, SimpleAction
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data

EYE = np.array([0.0, 1.0, 3.5])


def drag(toy, start, end, tool="string"):
    for point in np.linspace(start, end, 12):
        toy.tick(Command(ray_to(point, EYE), tool, in_hand=tool))
        toy.frame()
    run(toy, 1)


def reopened(toy):
    return from_data(json.loads(json.dumps(to_data(toy))))


def string_of(balloon):
    return balloon.strings[0][1]


@pytest.fixture
def pair():
    toy = Toy(subdivisions=3)
    places = (-0.5, 0.6, 0), (0.5, 0.6, 0)
    toy.room.balloons.clear()
    return toy, *(toy.room.balloons.add(BalloonDef(form=Form(3), held_at=Pose(at)).at(at)) for at in places)


def test_a_drag_from_one_balloon_to_another_links_them_in_one_step(pair):
    toy, left, right = pair
    drag(toy, left.center, right.center)
    assert [tie.far for tie in left.ties] == [TieEnd(right.identity)]
    assert reopened(toy).room.balloons.find(left.identity).ties == left.ties
    left.change(held_at=None, helium=True)
    run(toy, 240)
    knots = left.positions[left.neck] - right.positions[right.neck]
    assert np.linalg.norm(knots) == approx(left.ties[0].length, rel=0.05) and knots[1] > 0.3
    do(toy, SimpleAction.UNDO)
    assert not toy.room.balloons.ties.strings


def test_an_end_that_is_let_go_gets_a_weight_which_others_can_share_and_which_tows_them_all(pair):
    toy, left, right = pair
    drag(toy, left.center, (-0.1, 0.2, 0))
    (weight,) = toy.room.balloons.ties.weights
    assert weight == approx((-0.1, 0, 0), abs=0.03)
    drag(toy, right.center, np.add(weight, (0.04, 0.03, 0)))
    assert right.string.far == weight and [prop.model for prop in toy.frame().scenery.props] == ["weight"]
    drag(toy, weight, (0.3, 0, 0))
    assert left.string.far == right.string.far == approx((0.3, 0, 0), abs=0.05)


def test_the_bead_lets_a_string_out_and_takes_it_in():
    toy = Toy(subdivisions=3)
    do(toy, SetHelium(True), SimpleAction.TOGGLE_STRING)
    balloon = toy.room.selected
    for pull in (0.25, -0.35):
        run(toy, 30)
        points, length = string_of(balloon).points, balloon.string.length
        drag(toy, bead := points[len(points) // 2], bead + (0, pull, 0))
        run(toy, 150)
        assert balloon.string.length == approx(length + 2 * pull, abs=0.04)
        assert balloon.positions[balloon.neck][1] == approx(balloon.string.length, abs=0.04)


def test_a_string_that_is_tied_to_furniture_goes_with_it_and_is_saved_so():
    toy = Toy("playroom", subdivisions=3)
    balloon, stool = toy.room.selected, toy.rules.pieces["stool"]
    drag(toy, balloon.center, stool.position + (0.15, 0.21, 0.1))
    assert balloon.string.far == "stool 1"
    stool.goal = stool.position + (-0.2, 0, -0.3)
    run(toy, 20)
    for one in (toy, reopened(toy)):
        end = string_of(one.room.balloons.find(balloon.identity)).anchor
        assert end == approx(stool.goal + (0, stool.height, 0))


def test_the_end_of_a_link_can_be_moved_on_and_a_pop_during_the_drag_does_no_harm(pair):
    toy, left, right = pair
    drag(toy, left.center, right.center)
    drag(toy, string_of(left).points[-1], (0.1, 0.1, 0))
    assert left.string.far == approx((0.1, 0, 0), abs=0.06) and len(left.ties) == 1
    for point in np.linspace(left.center, right.center, 5):
        toy.tick(Command(ray_to(point, EYE), "string"))
    toy.room.pop(right)
    run(toy, 2)
    assert not isinstance(left.ties[0].far, TieEnd)


def test_a_third_balloon_that_is_dragged_to_the_bear_lifts_it():
    toy = Toy("playroom", subdivisions=3)
    drag(toy, toy.room.balloons[2].center, toy.rules.basket.body.position)
    run(toy, 300)
    assert toy.rules.basket.aloft
