"""The long balloon, and what a player's clicks and drags do to it."""

import numpy as np
import pytest
from pytest import approx
from support.solver_checks import crossings
from support.toy_play import names, ray_to
from support.twister import Twister

from balloon_app.scene.tube import RADIUS
from balloon_app.toy.features.twisting.actions import AddLongBalloon, ChooseGuide, PumpUp
from balloon_app.toy.features.twisting.guide import guide_from
from balloon_app.toy.features.twisting.rules.ties import point_on, tube_in
from balloon_app.toy.rules.clear_view import FreeArea
from balloon_app.toy.rules.command import Command, Puff, SimpleAction
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data


def widths(bubble):
    """Each vertex's distance from the middle of the tube, in unstretched radii."""
    tube = tube_in(bubble)
    return np.linalg.norm(bubble.positions - tube.spine(bubble.positions)[tube.ring_of], axis=1) / RADIUS


def tail(bubble):
    """The m of it that are thin."""
    tube = tube_in(bubble)
    return tube.length - tube.stations[tube.ring_of[widths(bubble) > 3].max(initial=0)]


@pytest.fixture(scope="module")
def pumping():
    """The pumped balloon as it is saved; and its tail, its pressure and its bulges on the way there."""
    twister, readings = Twister(), []
    twister.do(PumpUp())
    (bubble,) = twister.bubbles
    while twister.bench.pump.working:
        twister.wait(10)
        swollen = np.unique(tube_in(bubble).ring_of[widths(bubble) > 3])
        readings.append((tail(bubble), bubble.physics.overpressure, 1 + np.sum(np.diff(swollen) > 1)))
    return to_data(twister.toy), np.array(readings)


@pytest.fixture
def twister(pumping):
    return Twister(from_data(pumping[0]))


def test_one_bulge_travels_along_it_at_a_steady_pressure(pumping, twister):
    tails, pressures, bulges = pumping[1][4:].T
    assert set(bulges) == {1} and np.all(np.diff(tails) <= 0)
    assert tails[0] > 0.33 and tails[-1] == approx(0.13, abs=0.02)
    assert pressures == approx(pressures.mean(), rel=0.05)
    assert widths(twister.bubbles[0])[-150:-50] == approx(1.17, abs=0.1)


def test_it_bends_and_kinks_in_a_pinch_and_springs_back(twister):
    def bend():
        start, middle, end = (point_on(twister.bubbles[0], station) for station in (0.02, 0.15, 0.28))
        return np.linalg.norm(middle - (start + end) / 2)

    knot = point_on(twister.bubbles[0], 0.02)
    twister.drag("pinch", knot, knot + (0.45, 0.5, 0), 40)
    assert bend() > 0.15
    twister.wait(200)
    assert bend() < 0.03


@pytest.mark.parametrize("way", [(0.02, 0.64, 0), (-0.58, -0.22, 0), (0.62, 0.11, 0)])
def test_the_tail_does_not_whip_through_itself_as_it_springs_back(twister, way):
    (bubble,) = twister.bubbles
    twister.wait(5)
    twister.throw(bubble, way)
    twister.wait(15)
    for _ in range(3):
        twister.wait(15)
        assert crossings(bubble.positions, bubble.physics.skin) == 0


@pytest.mark.parametrize(("held", "way"), [(True, (-0.6, -0.4, 0)), (False, (-0.3, -0.5, 0))])
def test_a_kink_does_not_fold_through_itself(twister, held, way):
    twister.wait(20)
    if not held:
        twister.bench.let_go()
    twister.throw(twister.bubbles[0], way)
    for _ in range(4):
        twister.wait(20)
        assert twister.crossings() == 0


def test_twists_squeak_and_shorten_the_tail_and_untwisting_gives_it_back(twister):
    twister.wait(30)  # The bulge is still settling as the pump stops.
    moles, before = twister.moles, tail(twister.bubbles[0])
    for _ in range(3):
        twister.twist(0.035)
        twister.wait(15)
    twister.wait(15)
    assert [tube_in(one).length for one in twister.bubbles[:3]] == approx([0.035] * 3, abs=0.002)
    assert "rub" in names(twister.events) and twister.widest_joint() < 0.005
    assert tail(twister.bubbles[-1]) < before - 0.015
    assert twister.moles == approx(moles, rel=1e-9)
    held = sum((101_325 + one.physics.overpressure) * one.physics.volume for one in twister.bubbles)
    assert held == approx(moles * 8.314 * 293.15, rel=2e-3)
    for _ in range(3):
        twister.click(twister.joint(1))
        twister.wait(25)
    twister.wait(30)
    (whole,) = twister.bubbles
    assert twister.moles == approx(moles, rel=1e-9)
    assert tail(whole) == approx(before, abs=0.01)


def test_with_no_tail_a_twist_strains_it_and_the_next_pops_it(twister):
    twister.do(Puff(50))
    twister.finish_moving()
    twister.twist(0.035)
    twister.wait(40)
    assert "creak" in names(twister.events) and "pop" not in names(twister.events)
    assert "Careful" in twister.toy.status().caption
    twister.twist(0.035)
    twister.wait(50)
    assert names(twister.events).count("pop") == 1
    assert [one.inflation for one in twister.bubbles] == approx([1, 1], abs=0.05)


def test_a_lock_folds_a_pair_and_undo_and_redo_retrace_every_step(twister):
    figures = []
    for _ in range(3):
        figures.append(twister.bench.figure)
        twister.twist(0.04)
    figures.append(twister.bench.figure)
    twister.lock(1, 3)
    twister.wait(30)
    left, right = (one.positions[-1] - one.positions[0] for one in twister.bubbles[1:3])
    assert left @ right < -0.95 * (left @ left)
    pair = {one.physics for one in twister.bubbles[1:3]}
    assert any({contact.balloon, contact.other} == pair for contact in twister.toy.room.world.contacts)
    locked, moles = twister.bench.figure, twister.moles
    for figure in reversed(figures):
        twister.do(SimpleAction.UNDO)
        twister.wait(2)
        assert (twister.bench.figure, twister.moles) == (figure, approx(moles))
    twister.do(*[SimpleAction.REDO] * 4)
    assert twister.bench.figure == locked and "pop" not in names(twister.events)


def test_letting_go_of_its_neck_empties_it(twister):
    twister.do(SimpleAction.LET_GO)
    twister.finish_moving()
    twister.wait(45)
    assert widths(twister.bubbles[0]).max() < 1.3


def test_a_player_takes_over_from_show_me_with_a_click():
    twister = Twister(guide=guide_from({"title": "Worm", "steps": [{"pump": 35}, {"twist": 10}]}))
    twister.show(most_ticks=30)
    twister.tick(Command(actions=(SimpleAction.PLAIN,)))
    twister.wait(120)
    assert len(twister.bubbles) == 1 and twister.toy.rules.upcoming().step.twist


def test_show_me_makes_a_loop_pops_the_rest_and_joins_a_second_balloon_all_in_plain_view():
    def watch(twister):
        twister.toy.room.free_area = FreeArea(0.01, 0.13, 0.91, 0.63, 16 / 9, (False, True))  # at 800×450
        assert twister.toy.ticks % 10 or twister.toy.ticks < 40 or twister.under_controls() < 0.02

    steps = [{"pump": 30}, {"twist": 30}, {"lock": [0, 1]}, {"pop": True}]
    steps += [{"balloon": "blue"}, {"pump": 35}, {"join": [0, 0]}]
    twister = Twister(guide=guide_from({"title": "Wand", "hold": -90, "steps": steps}), watch=watch)
    twister.show()
    twister.wait(60)
    loop, stick = twister.bubbles
    assert twister.toy.rules.finished and loop.colour != stick.colour and loop.group == stick.group
    assert twister.widest_joint() < 0.04 and twister.deepest_overlap() < 0.003


@pytest.mark.parametrize("seed", [3])
def test_random_twists_and_throws_pass_nothing_through_anything(twister, seed):
    random, deeds = np.random.default_rng(seed), []
    for _ in range(14):
        moles, pops = twister.moles, names(twister.events).count("pop")
        deeds.append(twister.play_at_random(random))
        assert twister.crossings() == 0
        assert twister.deepest_overlap() < 0.003 and twister.points[:, 1].min() > -0.001
        if deeds[-1] not in ("add", "undo") and names(twister.events).count("pop") == pops:
            assert twister.moles == approx(moles, rel=1e-9)
    assert {"twist", "lock", "throw"} <= set(deeds)


@pytest.mark.filterwarnings("error")
def test_a_pump_that_is_held_on_stops_as_the_balloon_bursts(twister):
    for _ in range(1200):
        if not twister.toy.room.balloons:
            break
        twister.tick(Command(inflate=1.0))
    assert not twister.toy.room.balloons
    assert "inflate" not in names(twister.toy.tick(Command(inflate=1.0)))


def test_a_balloon_that_is_added_too_soon_does_not_keep_the_first_from_the_pump():
    twister = Twister(Toy("twist"))
    twister.do(AddLongBalloon())
    first, second = twister.bubbles
    assert twister.toy.rules.upcoming().bubble is first is twister.bench.pump.balloon
    twister.do(ChooseGuide(None))
    for one in (second, first):
        twister.tick(Command(ray_to(one.center), "twist"))
        twister.wait(5)
        assert twister.bench.pump.balloon is one and twister.bench.pump.working
        twister.bench.pump.attach(None)
