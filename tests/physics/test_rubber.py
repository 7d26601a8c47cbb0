"""Rubber, gas and water against what a teacher would work out on paper."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pytest import approx
from support.reference import gent_pressure
from support.solver_checks import blown, extent, fastest, frequency, lumpiness, momentum, radii, space

from balloon_app import Rubber, Skin, World
from balloon_app.mesh.shapes import load_shape

R, AIR, ROOM = 8.314462618, 101_325, 293.15


def blow_to(world, balloon, stretch, radius):
    """Returns the stretch that it reached, and the overpressure over the closed form's."""
    volume = balloon.skin_volume
    balloon.moles = (
        (AIR + gent_pressure(stretch, balloon.material, radius)) * volume * stretch**3 / (R * ROOM)
    )
    world.step(60)
    reached = (balloon.volume / volume) ** (1 / 3)
    return reached, balloon.overpressure / gent_pressure(reached, balloon.material, radius)


@pytest.mark.parametrize("subdivisions", [3, 4])
def test_the_rubber_curve_up_and_down(subdivisions):
    world = space()
    balloon = world.add(Skin.icosphere(subdivisions, 0.025), Rubber())
    balloon.skin_volume = balloon.volume
    assert (balloon.overpressure, balloon.pressure) == approx((0, AIR), abs=0.1)
    for stretch in (1.1, 1.38, 2, 3.5, 6, 6.95, 1.2):
        assert blow_to(world, balloon, stretch, 0.025) == approx((stretch, 1), rel=0.01)
        assert balloon.stretches == approx(stretch, rel=0.01)


@settings(max_examples=12)
@given(st.floats(4.5, 6.5), st.floats(-4.3, -3), st.floats(20, 300), st.floats(-2, 0), st.floats(0, 1))
@example(4.5, -3.7, 212, -0.21, 0.147)  # These two are so large and soft that filling flings them outwards.
@example(5.44, -3.88, 225.6, -0.31, 0.323)
def test_the_curve_for_any_rubber_and_size(modulus, thickness, limit, size, share):
    world, radius = space(), 10**size
    balloon = world.add(Skin.icosphere(3, radius), Rubber(10**modulus, 10**thickness, limit))
    balloon.skin_volume, stretch = balloon.volume, 1.1 + share * (0.8 * np.sqrt(limit / 2) - 1.1)
    blow_to(world, balloon, stretch, radius)
    world.step(60 + round(300 * radius))  # One of 12 m takes seconds to stop wobbling.
    assert blow_to(world, balloon, stretch, radius) == approx((stretch, 1), rel=0.02)


def test_the_gas_law_through_heat_cold_and_a_vacuum():
    world = World()
    balloon = blown(world, 0.1, position=(0, 0.1, 0))
    volumes = []
    for pressure, temperature in ((AIR, 200), (AIR, 450), (50_000, ROOM), (0, ROOM), (3 * AIR, ROOM)):
        world.air_pressure, balloon.material = pressure, replace(balloon.material, temperature=temperature)
        world.step(75)
        assert balloon.moles == 0.1
        assert (pressure + balloon.overpressure) * balloon.volume == approx(0.1 * R * temperature, rel=2e-3)
        assert balloon.pressure == approx(pressure + balloon.overpressure)
        volumes.append(balloon.volume)
    assert np.argsort(volumes).tolist() == [4, 0, 1, 2, 3]


@pytest.mark.parametrize(("contents", "molar_mass"), [("air", 0.02896), ("helium", 0.0040)])
@pytest.mark.parametrize("pressure", [AIR, 40_000])
def test_weight_lift_and_inertia_follow_the_contents(contents, molar_mass, pressure):
    world = World(gravity=(0, 0, 0), floor=None)
    world.air_pressure = pressure
    balloon = blown(world, 0.2, Rubber(contents=contents))
    world.step(30)
    mass, displaced = 0.0018 + 0.2 * molar_mass, 1.204 * pressure / AIR * balloon.volume
    assert balloon.inertia == approx(mass + displaced / 2, rel=0.005)
    assert balloon.apparent_mass == approx(mass - displaced, rel=0.01)
    world.gravity = (0, -9.81, 0)
    world.step()
    assert momentum(balloon)[1] * 60 == approx(-9.81 * (mass - displaced), rel=0.01)


def test_a_stiff_skin_turns_with_its_true_inertia():
    world = World(gravity=(0, 0, 0), floor=None, air=False)
    balloon = blown(world, 0.1)
    world.step(30)
    balloon.torque = (0, 1e-4, 0)
    world.step(30)
    assert balloon.angular_velocity[1] == approx(
        5e-5 / (2 / 3 * (0.0018 + 0.1 * 0.028962 / 2) * radii(balloon).mean() ** 2), rel=0.01
    )


def test_empty_it_lies_flat_and_it_fills_again():
    world = World()
    balloon = blown(world, 0.25, position=(0, 0.12, 0))
    world.step(30)
    full, balloon.moles = balloon.volume, 0
    world.step(210)
    assert balloon.mass_matrix[0, 0] == approx(0.0018, rel=0.01)  # Face on, it would carry some air.
    assert extent(balloon)[1] < 0.012 and extent(balloon).max() > 0.045
    assert fastest(balloon) < 0.03
    balloon.moles = 0.25
    world.step(120)
    assert balloon.volume == approx(full, rel=0.005)
    assert lumpiness(balloon) < 0.01


def test_two_metres_of_helium_on_a_string_stays_round():
    world = World()
    balloon = blown(world, 174, Rubber(contents="helium"), radius=0.25, position=(0, 3, 0))
    balloon.tie(balloon.positions[:, 1].argmin(), (0, 0, 0), 2)
    world.step(420)
    assert extent(balloon) == approx(2, rel=0.07)
    assert lumpiness(balloon) < 0.02


def test_a_model_inflates_and_rests():
    world = space()
    balloon = world.add(load_shape("heart"), Rubber())
    before = balloon.volume
    balloon.moles *= 3
    world.step(150)
    assert balloon.volume == approx(3 * before * AIR / balloon.pressure, rel=1e-3)
    assert balloon.overpressure > 500 and fastest(balloon) < 0.01


def test_one_bulge_travels_along_a_tube_at_steady_pressure():
    world = space()
    balloon = world.add(Skin.tube(vertices=800), Rubber())
    just_full, pressures, bulging = balloon.moles, [], []
    for times in (25, 45):
        balloon.moles = times * just_full
        world.step(120)
        pressures.append(balloon.overpressure)
        bulging.append(np.mean(balloon.stretches > 4))
        assert np.mean(balloon.stretches < 1.4) > 0.2
    assert pressures[1] == approx(pressures[0], rel=0.03)
    assert bulging[1] > 1.5 * bulging[0]


def test_bumps_and_spikes_stand_out_of_rubber():
    world = space()
    balloon = blown(world, 0.03)
    balloon.set_region(0, bump=1)
    balloon.set_region(3, spike=1)
    world.step(120)
    bump, spike = radii(balloon)[balloon.skin.region_centers[[0, 3]]] / np.median(radii(balloon))
    assert bump > 1.15 and spike > 1.5


def water(world, stretch, position=(0, 0, 0)):
    moles = 998.2 * 4 / 3 * np.pi * (0.025 * stretch) ** 3 / 0.018015
    return blown(world, moles, Rubber(contents="water"), position=position)


@pytest.mark.parametrize("stretch", [1.3, 2, 4])
def test_water_wobbles_at_rayleighs_frequency(stretch):
    world = space()
    balloon = water(world, stretch)
    world.step(90)
    radius = 0.025 * stretch
    rayleigh = np.sqrt(8 * (balloon.overpressure * radius / 2) / (998.2 * radius**3)) / (2 * np.pi)
    balloon.set_state(balloon.positions, balloon.positions * (-0.25, 0.5, -0.25))
    tallness = [world.step() or np.mean(balloon.positions**2 @ (-0.5, 1, -0.5)) for _ in range(120)]
    assert frequency(np.array(tallness)) == approx(rayleigh, rel=0.1)


def test_water_sags_under_its_own_head_and_does_not_compress():
    world = World()
    balloon = water(world, 3, (0, 0.08, 0))
    world.air_pressure = 10 * AIR
    world.step(300)
    world.step()
    width, height, _ = extent(balloon)
    assert balloon.volume == approx(4 / 3 * np.pi * 0.075**3, rel=1e-3)
    assert height < 0.85 * width
    assert world.contacts[0].impulse[1] * 60 == approx(9.81 * balloon.apparent_mass, rel=0.02)
    # Laplace's law at the top, where the skin is round, with the pressure that is left at that height.
    points = balloon.positions - balloon.center
    cap = points[points[:, 1] > 0.9 * points[:, 1].max()]
    bend = -2 * np.polyfit(np.sum(cap[:, [0, 2]] ** 2, axis=1), cap[:, 1], 1)[0]
    stretch = balloon.stretches[points[balloon.skin.faces, 1].mean(axis=1).argmax()]
    tension = gent_pressure(stretch, balloon.material, 0.025) * 0.025 * stretch / 2
    assert 2 * tension * bend == approx(balloon.overpressure - 9800 * points[:, 1].max(), rel=0.06)


def test_water_hangs_as_a_drop_and_falls_as_a_ball():
    world = World(floor=None)
    balloon = water(world, 3)
    string = balloon.tie(balloon.positions[:, 1].argmax(), (0, 0.3, 0), 0.22)
    world.step(300)
    heights = balloon.positions[:, 1]
    widest = heights[np.hypot(*(balloon.positions - balloon.center)[:, [0, 2]].T).argmax()]
    assert extent(balloon)[1] > 1.2 * extent(balloon)[0]
    assert widest < heights.min() + 0.45 * np.ptp(heights)
    string.release()
    world.air_pressure = 0
    world.step(180)
    assert lumpiness(balloon) < 0.005
