"""Bursts give warning and a reason, undo gives back what stays, and figures are kept."""

import numpy as np
import pytest
from support.toy_play import names
from support.twister import Twister

from balloon_app.scene.kinds.bubble import BURSTING_PRESSURE
from balloon_app.toy.features.twisting.actions import ChooseGuide, ShowMe
from balloon_app.toy.features.twisting.guide import guides
from balloon_app.toy.features.twisting.rules import twisting
from balloon_app.toy.features.twisting.rules.ties import point_on, tube_in
from balloon_app.toy.rules.command import SimpleAction
from balloon_app.toy.scene_file import from_data, to_data


@pytest.fixture(scope="module")
def twisted():
    """Near each end, and then in the middle."""
    twister = Twister()
    twister.pump()
    for station in (0.025, 0.26):
        twister.twist(station)
        twister.wait(25)
    twister.click(point_on(twister.bench.bubbles[twister.bench.figure.strands[0][1]], 0.13))
    twister.wait(25)
    return to_data(twister.toy)


@pytest.fixture
def twister(twisted):
    twister = Twister(from_data(twisted), watch=lambda twister: said.append(twister.toy.room.notice))
    said = twister.said = []
    return twister


def heard(twister):
    return {notice.text for notice in twister.said if notice}


def test_a_burst_strains_first_and_says_why_and_every_undo_and_redo_after_it_stays(twister):
    while not names(twister.events).count("pop"):
        count = len(twister.bubbles)
        longest = max(twister.bubbles, key=lambda one: one.inflation * tube_in(one).length)
        twister.click(point_on(longest, 0.025))
        twister.wait(25)
        assert "pop" not in names(twister.events) or "creak" in names(twister.events)
        twister.wait(45)
    assert "It burst: its air had nowhere to go" in heard(twister)
    twister.events.clear()
    for action, bubbles in (
        (SimpleAction.UNDO, count + 1),
        (SimpleAction.UNDO, None),
        (SimpleAction.REDO, count + 1),
    ):
        twister.do(action)
        twister.wait(100)
        assert "pop" not in names(twister.events) and (bubbles is None or len(twister.bubbles) >= bubbles - 1)


@pytest.mark.parametrize(("miss", "onto"), [(0.0, 3), (0.045, 2), (0.045, 3), (-0.045, 2)])
def test_a_drag_that_starts_on_a_twist_or_just_beside_it_locks_and_stays_through_undo_and_redo(
    twister, miss, onto
):
    """A new twist there would strain the loop further, to its bursting point or near it."""
    bench, moles = twister.bench, twister.moles
    straight = bench.figure
    twister.drag("twist", twister.joint(1) + (miss, 0, 0), twister.joint(onto), 4)
    locked = bench.figure
    assert locked == straight.locked(straight.joints[1][0][0], straight.joints[onto][0][0])
    for action, figure in ((None, locked), (SimpleAction.UNDO, straight), (SimpleAction.REDO, locked)):
        twister.do(*filter(None, [action]))
        twister.wait(100 if (miss, onto) == (0.045, 2) else 3)  # A burst takes 90.
        assert (bench.figure, twister.moles) == (figure, pytest.approx(moles, rel=1e-9))
    assert "pop" not in names(twister.events) and not heard(twister)


def test_a_drag_from_a_place_where_a_twist_would_burst_it_is_refused(twister):
    twister.click(twister.joint(1) + (0.045, 0, 0))  # A click there does twist.
    twister.wait(25)
    assert heard(twister) == {"That is tight: its air cannot reach a tail. Another twist may burst it"}
    twister.said.clear()
    figure = twister.bench.figure
    place = point_on(twister.bench.bubbles[figure.bubbles[2]], 0.025)
    twister.drag("twist", place, twister.joint(3), 4)
    assert twister.bench.figure == figure
    assert heard(twister) == {"A twist there would burst it. To lock, drag from a twist"}
    twister.click(place)
    twister.wait(100)
    assert "It burst: its air had nowhere to go" in heard(twister)


def test_the_tightest_ring_of_strained_bubbles_locks_far_below_the_pressure_that_bursts():
    twister, pressures = Twister(), []
    twister.pump()
    bench = twister.bench
    for number, station in ((0, 0.02), (1, 0.062), (1, 0.02), (2, 0.02)):
        bench.twist(bench.bubbles[bench.figure.strands[0][number]], station)
        twister.wait(20)
    twister.watch = lambda twister: pressures.append(twister.bubbles.state.overpressures.max())
    twister.lock(1, 4)
    twister.wait(30)
    assert len(bench.figure.joints[1]) == 2 and "pop" not in names(twister.events)
    assert max(pressures) < BURSTING_PRESSURE / 10


def test_show_me_puts_the_player_s_figure_aside_and_a_click_takes_it_up_again(twister, monkeypatch):
    rules, own = twister.toy.rules, twister.bench.figure
    twister.do(ShowMe())
    twister.wait(90)
    assert rules.display.figure == own and rules.guide == guides()["dog"] and rules.status.showing
    standing = np.vstack([one.positions for one in rules.display.bubbles.values()])
    assert standing[:, 2].max() < -0.25 and standing[:, 1].min() < 0.01

    twister.do(ChooseGuide(guides()["sword"]))
    opened = from_data(to_data(twister.toy)).rules
    assert opened.display.figure == rules.display.figure == own and len(opened.bench.bubbles) == 1

    twister.click(rules.display.bubbles[own.bubbles[1]].center)
    assert (twister.bench.figure, rules.guide, len(twister.bubbles)) == (own, None, 4)
    twister.do(SimpleAction.UNDO)
    assert rules.display.figure == own and "pop" not in names(twister.events)


def test_with_no_room_for_another_figure_the_work_is_left_alone(twister, monkeypatch):
    monkeypatch.setattr(twisting, "SPOTS", twisting.SPOTS[:0])
    figure = twister.bench.figure
    twister.do(ChooseGuide(guides()["dog"]))
    assert twister.bench.figure == figure and "full" in twister.toy.room.notice.text
