"""The lab's experiments, against laws that are written out here."""

import csv
import io

import numpy as np
import pytest
from pytest import approx
from support.toy_play import do, press, run

from balloon_app.toy.features.lab.readings import TurnControl
from balloon_app.toy.features.lab.rules import TAP
from balloon_app.toy.rules.command import SetKind, SimpleAction
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data


def exported(toy):
    """The CSV's columns: time, balloon, x, y and the theory."""
    heading, *rows = csv.reader(io.StringIO(toy.status().of_scene.as_csv().decode("utf-8-sig")))
    assert len(heading) == 5 and heading[0] == "Time (s)"
    return np.array(rows, float).T


def at_settings(name, settings, ticks):
    toy = Toy(name, subdivisions=3)
    for setting in settings:
        do(toy, TurnControl(setting))
        run(toy, ticks)
    return toy


def test_the_rubber_curve_runs_by_itself_over_a_peak_near_a_stretch_of_1_38():
    toy = Toy("rubber-curve", subdivisions=3)
    run(toy, 260)
    _, _, stretch, pressure, theory = exported(toy)
    assert stretch[pressure.argmax()] == approx(7 ** (1 / 6), abs=0.04)
    assert pressure[-1] < 0.95 * pressure.max()
    assert pressure[5:] == approx(theory[5:], rel=0.03)


def test_a_click_on_the_tap_lets_the_small_balloon_blow_the_large_one_up():
    toy = at_settings("two-balloons", [0.0], 20)
    small, large = (balloon.physics for balloon in toy.room.balloons)
    before = small.moles, large.moles
    press(toy, "poke", TAP)
    run(toy, 90)
    assert small.moles < 0.9 * before[0]
    assert small.moles + large.moles == approx(sum(before), rel=1e-6)


def test_two_balloons_that_have_settled_add_no_readings_to_push_out_their_curve():
    toy = at_settings("two-balloons", [1.0], 600)
    curve = exported(toy)
    run(toy, 120)
    assert exported(toy).shape == curve.shape and np.ptp(curve[2, curve[1] == 1]) > 0.8


def test_the_jar_shows_boyles_law():
    _, _, outside, volume, theory = exported(at_settings("vacuum-jar", [0.6], 135))
    assert outside[-1] < 30
    assert (outside[-1] + 1.4) * volume[-1] == approx((outside[0] + 1.8) * volume[0], rel=0.01)
    assert volume == approx(theory, rel=0.01)


def test_hot_and_cold_points_to_absolute_zero():
    _, _, celsius, volume, _ = exported(at_settings("hot-and-cold", [0.1], 135))
    slope, at_zero = np.polyfit(celsius, volume, 1)
    assert -at_zero / slope == approx(-273, abs=4)


@pytest.mark.parametrize(("setting", "lifted"), [(0.84, False), (0.95, True)])
def test_the_bear_takes_off_near_34_litres(setting, lifted):
    toy = at_settings("lifting", [setting], 240)
    assert toy.room.balloons[0].physics.volume == approx(0.034 + (0.003 if lifted else -0.003), abs=0.002)
    assert (toy.frame().scenery.props[0].position[1] > 0.1) == lifted


@pytest.mark.parametrize("action", [SetKind("foil"), SimpleAction.LET_GO, SimpleAction.POP])
def test_without_its_balloon_it_says_so_and_takes_no_readings(action):
    toy = Toy("rubber-curve", subdivisions=3)
    do(toy, action)
    run(toy, 17)
    assert "Start again" in toy.status().caption and not toy.status().of_scene.taken


def test_a_saved_experiment_keeps_its_setting():
    toy = from_data(to_data(at_settings("vacuum-jar", [0.5], 70)))
    assert (toy.status().of_scene.setting, toy.status().of_scene.automatic) == (0.5, False)
    assert toy.room.world.air_pressure == approx(101_325 * 0.12**0.5)


def test_by_morning_the_latex_is_down_and_the_foil_is_up_and_an_earlier_hour_undoes_it():
    toy = at_settings("morning-after", [0.0, 0.25, 1.0, 0.25], 40)
    _, _, hours, lift, theory = exported(toy)
    assert lift == approx(theory, abs=0.1) and lift[hours == 0].min() > 3 and lift[hours == 24].max() < 0
    assert lift[-1] == approx(lift[hours == 6][0], abs=0.05)
    _, latex = toy.room.balloons
    twin = from_data(to_data(toy)).room.balloons[1]
    assert twin.physics.apparent_mass == approx(latex.physics.apparent_mass, abs=5e-5)
    do(toy, TurnControl(1.0))
    run(toy, 240)
    foil, latex = toy.room.balloons
    assert latex.center[1] < 0.2 and foil.center[1] > 0.55
