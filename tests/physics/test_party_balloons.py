"""Balloons as they are sold: their sizes, how long they float, and when they burst."""

import copy
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation
from support.solver_checks import blown, disc, extent, fastest, space

from balloon_app import MATERIALS, Foil, Rubber, Skin

INCH = 0.0254


@pytest.mark.parametrize(("inches", "subdivisions"), [(5, 3), (11, 2), (11, 3), (36, 2)])
def test_a_party_balloon_is_a_pear_of_its_width_and_keeps_that_shape(inches, subdivisions):
    world = space()
    balloon = world.add_latex(inches * INCH, position=(1, 2, 3), subdivisions=subdivisions)
    start = balloon.positions
    world.step(30)
    assert balloon.center == approx((1, 2, 3), abs=1e-6)
    assert balloon.positions == approx(start, abs=0.015 * inches * INCH)
    assert extent(balloon) == approx(np.array([1, 1.27, 1]) * inches * INCH, rel=0.02)
    assert balloon.knot == start[:, 1].argmin() and fastest(balloon) < 0.1
    assert start[start[:, 0].argmax(), 1] > start[:, 1].min() + 0.53 * extent(balloon)[1]


def test_volume_and_lift_are_those_of_the_trades_chart():
    world = space()
    small, usual = (world.add_latex(inches * INCH, "helium") for inches in (5, 11))
    assert (usual.volume, -usual.apparent_mass) == approx((0.014, 0.010), rel=0.05)
    assert small.apparent_mass > 0


def test_it_can_start_turned_and_moving():
    turn = Rotation.from_euler("z", 90, degrees=True).as_matrix()
    balloon = space().add_latex(0.28, "air", (0, 0, 0), (1, 0, 0), rotation=turn)
    assert balloon.knot == balloon.positions[:, 0].argmax() and balloon.velocity == approx((1, 0, 0))


def hours_afloat(world, balloon, step):
    hours = 0
    while balloon.apparent_mass < 0:
        world.age(step)
        hours += step
    return hours


def test_latex_floats_for_a_night_and_longer_if_it_is_larger():
    hours = [
        hours_afloat(world := space(), world.add_latex(size * INCH, "helium"), 1) for size in (9, 11, 16)
    ]
    assert 16 <= hours[1] <= 20 and hours[0] < 0.75 * hours[1] and hours[2] > 1.6 * hours[1]


def test_foil_lifts_what_the_trade_says_and_is_taut_for_three_days_and_floats_for_two_weeks():
    world = space()
    balloon = world.add(disc(0.228, 300), Foil(contents="helium"))
    world.step(155)
    assert -balloon.apparent_mass == approx(0.0042, rel=0.08)
    world.age(hours=72)
    world.step(30)
    assert balloon.overpressure > 20
    assert 72 + hours_afloat(world, balloon, 12) == approx(14 * 24, rel=0.15)


def test_gas_passes_by_area_over_thickness_and_by_partial_pressure():
    world = space()
    balloons = [
        blown(world, moles, Rubber(thickness=thickness, contents=gas), radius=radius)
        for moles, radius, thickness, gas in (
            (0.2, 0.025, 2e-4, "helium"),
            (0.2, 0.025, 4e-4, "helium"),
            (1.6, 0.05, 2e-4, "helium"),
            (0.2, 0.025, 2e-4, "air"),
        )
    ]
    before, overpressure = world.state.moles, balloons[3].overpressure
    world.age(0.01)
    lost = before - world.state.moles
    assert lost[1:3] / lost[0] == approx((0.5, 4), rel=0.04)
    # Helium leaves by all of its pressure as air comes in. Air leaves by the overpressure alone.
    assert lost[3] / lost[0] == approx(0.35 * overpressure / (0.65 * 101_325 + overpressure), rel=0.05)


def test_aging_adds_up_takes_no_time_and_leaves_it_at_rest():
    world = space()
    balloon, soft = (
        world.add_latex(0.28, "helium"),
        world.add(Skin.icosphere(2), MATERIALS["helium"], (2, 0, 0)),
    )
    twin, held = copy.deepcopy(world), soft.moles
    world.age(12)
    for _ in range(24):
        twin.age(0.5)
    assert world.state.apparent_masses == approx(twin.state.apparent_masses, abs=1e-4)
    volume = balloon.volume
    assert volume < 0.0105 and world.time == 0 and soft.moles == held
    world.step(30)
    assert balloon.volume == approx(volume, rel=0.01)
    world.age(1e6)
    world.step(30)
    assert balloon.volume < 0.001 and balloon.apparent_mass == approx(0.0046, rel=0.1)
    assert balloon.undone_ticks == 0


def test_rubber_bursts_at_its_tearing_stretch_but_only_if_that_is_asked_for():
    world = space()
    balloon = blown(world, 0.25, Rubber(tearing_stretch=5))
    string = world.add(Skin.icosphere(2), position=(1, 0, 0)).tie(0, (balloon, 0), 2)
    world.bursting = True
    world.step(5)
    assert world.state.burst_risks == approx((balloon.stretches.mean() / 5, 0), rel=0.01)
    assert balloon.burst_risk == approx(world.state.burst_risks[0], rel=1e-5) and not world.bursts
    world.bursting, balloon.material = False, replace(balloon.material, tearing_stretch=4)
    world.step(5)
    assert balloon.burst_risk > 1 and balloon in world.balloons
    world.bursting = True
    world.step(5)
    (burst,) = world.bursts
    assert burst.balloon is balloon and burst.position == approx(balloon.positions[burst.vertex])
    assert balloon not in world.balloons and string.anchor is None


def test_a_foils_risk_is_its_tension_over_what_the_seam_bears():
    world = space()
    ball = world.add(Skin.icosphere(2, 0.2), Foil(overpressure=1000))
    world.step(120)
    assert (ball.burst_risk, world.state.burst_risks[0]) == approx(
        [1000 * 0.2 / 2 / (2.5e7 * 2e-5)] * 2, rel=0.05
    )


@pytest.mark.parametrize(
    ("named", "mistake"),
    [
        ("diameter", lambda world: world.add_latex(11)),
        ("contents", lambda world: world.add_latex(0.28, "water")),
        ("contents", lambda world: world.add_latex(0.28, "neon")),
        ("position", lambda world: world.add_latex(0.28, position=(0, np.nan, 0))),
        ("subdivisions", lambda world: world.add_latex(0.28, subdivisions=9)),
        ("hours", lambda world: world.age(-1)),
        ("bursting", lambda world: setattr(world, "bursting", "yes")),
    ],
)
def test_mistakes_are_refused_and_change_nothing(named, mistake):
    world = space()
    with pytest.raises(ValueError, match=named):
        mistake(world)
    assert not world.balloons and not world.bursting


def test_crease_resistance_is_stable_and_leaves_a_smooth_balloon_as_it_was():
    pressures = []
    for resistance in (0, 4):
        world = space()
        balloon = blown(world, 0.25, Rubber(crease_resistance=resistance))
        for _ in range(40):
            world.step()
        pressures.append(balloon.overpressure)
        assert np.abs(balloon.velocities).max() < 0.05
    assert pressures[1] == pytest.approx(pressures[0], rel=0.05)
