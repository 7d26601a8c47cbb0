"""Pipes and vents."""

import copy

import numpy as np
import pytest
from pytest import approx
from support.solver_checks import blown, extent, space

from balloon_app import Rubber, Skin, World


def joined(small, large, area=2e-5, contents=("air", "air")):
    world = space()
    first = blown(world, small, Rubber(contents=contents[0]))
    second = blown(world, large, Rubber(contents=contents[1]), position=(1, 0, 0))
    world.step(10)
    return world, first, second, world.connect(first, second, area)


@pytest.mark.parametrize("area", [2e-6, 2e-5, 1e-2])
@pytest.mark.parametrize(("contents", "small", "large"), [("air", 0.012, 0.08), ("water", 15, 100)])
def test_the_small_balloon_empties_into_the_large_one(area, contents, small, large):
    world, first, second, _ = joined(small, large, area * (30 if contents == "water" else 1), (contents,) * 2)
    assert first.overpressure > second.overpressure
    world.step(200)
    assert first.moles + second.moles == approx(small + large, rel=1e-12)
    assert first.moles < small / 2.5
    assert first.overpressure == approx(second.overpressure, rel=0.02)


def test_flow_follows_bernoullis_law_until_the_pipe_is_shut():
    world, first, second, pipe = joined(0.03, 0.15, area=1e-6)
    world.step(20)
    density = 1.204 * first.pressure / 101_325
    assert pipe.flow == approx(
        1e-6 * np.sqrt(2 * (first.overpressure - second.overpressure) / density), rel=0.02
    )
    twin = copy.deepcopy(world)
    for shut in (lambda: setattr(pipe, "area", 0), pipe.release):
        pipe.area = 1e-6
        shut()
        held = first.moles
        world.step(5)
        assert first.moles == held
    twin.step(5)
    assert twin.balloons[0].moles < held
    twin.remove(twin.balloons[1])
    held = twin.balloons[0].moles
    twin.step(5)
    assert twin.balloons[0].moles == held


def test_helium_that_flows_into_air_takes_its_lift_along():
    world, first, second, _ = joined(0.012, 0.08, contents=("helium", "air"))
    weight, heavy = first.apparent_mass + second.apparent_mass, second.apparent_mass
    world.step(90)
    assert second.apparent_mass == approx(heavy - (0.012 - first.moles) * 0.025, abs=2e-5)
    assert first.apparent_mass + second.apparent_mass == approx(weight, rel=0.01)


def test_a_let_go_balloon_flies_for_two_seconds_and_ends_limp():
    world = World()
    balloon = blown(world, 0.25, position=(0, 1, 0))
    world.step(5)
    neck = balloon.vent(balloon.positions[:, 1].argmin(), 5e-5)
    world.step(15)
    assert neck.thrust == approx(2 * balloon.overpressure * 5e-5, rel=0.02)
    assert balloon.velocity[1] > 3
    ticks = 15
    while balloon.overpressure > 100:
        world.step()
        ticks += 1
    assert 1.5 < ticks / 60 < 2.2
    world.step(360)
    assert balloon.moles < 0.002 and extent(balloon)[1] < 0.025 and balloon.center[1] < 0.02


def test_a_rocket_in_a_vacuum_gains_the_momentum_of_its_thrust():
    world = World(gravity=(0, 0, 0), floor=None, air=False)
    balloon = blown(world, 0.01, Rubber(thickness=2e-4))
    world.step(30)
    neck, gained = balloon.vent(balloon.skin.region_centers[0], 1e-5), 0.0
    for _ in range(12):
        world.step()
        gained += neck.thrust / 60 / balloon.inertia
    assert balloon.velocity == approx((-gained, 0, 0), abs=0.03 * gained)
    neck.release()
    held = balloon.moles
    world.step(5)
    assert (balloon.moles, neck.thrust) == (held, 0)


def test_what_has_no_meaning_is_refused():
    world = space()
    gas, liquid = blown(world, 0.01), blown(world, 5, Rubber(contents="water"), position=(1, 0, 0))
    soft = world.add(Skin.icosphere(2))
    for named, mistake in (
        ("gas or two of water", lambda: world.connect(gas, liquid, 1e-5)),
        ("two balloons of this world", lambda: world.connect(gas, gas, 1e-5)),
        ("two balloons of this world", lambda: space().connect(gas, liquid, 1e-5)),
        ("soft Material", lambda: world.connect(gas, soft, 1e-5)),
        ("soft Material", lambda: soft.vent(0, 1e-5)),
        ("soft Material", lambda: setattr(soft, "moles", 1)),
        ("area", lambda: gas.vent(0, -1)),
        ("vertex", lambda: gas.vent(10**6, 1e-5)),
        ("moles", lambda: setattr(gas, "moles", -1)),
        ("moles", lambda: setattr(gas, "inflation", 2)),
        ("moles", lambda: setattr(gas, "fill", 0.5)),
        ("moles", lambda: world.add(gas.skin, Rubber(), inflation=2)),
        ("air_pressure", lambda: setattr(world, "air_pressure", float("nan"))),
        ("contents", lambda: Rubber(contents="custard")),
        ("thickness", lambda: Rubber(thickness=0)),
    ):
        with pytest.raises(ValueError, match=named):
            mistake()
    world.step(5)
    assert (len(world.balloons), gas.moles, world.air_pressure) == (3, 0.01, 101_325)
