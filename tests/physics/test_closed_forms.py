"""The solver against results that can be worked out on paper."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import brentq
from support.solver_checks import (
    CLASSIC,
    LATEX,
    RADIUS,
    angular_momentum,
    fastest,
    frequency,
    momentum,
    radii,
    weightless,
    wobble,
)

from balloon_app import MATERIALS, Foil, Plane, Skin, World


@pytest.mark.parametrize("subdivisions", [0, 3])
def test_a_sphere_settles_and_breathes_as_one_spring_would(subdivisions):
    world, balloon = weightless(CLASSIC, 1.0, air=False, subdivisions=subdivisions)
    springs = CLASSIC.stiffness * np.sum(balloon.rest_lengths**2)
    size = brentq(lambda s: springs * (s - 1) - 3 * CLASSIC.nrt / s, 1, 2)
    world.step(300)
    assert radii(balloon).mean() == approx(size, rel=2e-3)
    if subdivisions:  # The bare icosahedron takes too few substeps to keep time.
        balloon.set_state(balloon.positions, 0.1 * balloon.positions)
        sizes = [world.step() or radii(balloon).mean() for _ in range(60)]
        omega = np.sqrt((springs + 3 * CLASSIC.nrt / size**2) / CLASSIC.mass)
        assert frequency(np.array(sizes)) == approx(omega / (2 * np.pi), rel=0.01)


def test_classic_sphere_obeys_the_gas_law_and_the_virial_theorem():
    world, balloon = weightless(CLASSIC, 1.0, air=False, subdivisions=4)
    before = balloon.volume
    world.step(240)
    mesh = trimesh.Trimesh(balloon.positions, balloon.skin.faces, process=False)
    lengths = np.linalg.norm(np.diff(balloon.positions[balloon.skin.edges], axis=1)[:, 0], axis=1)
    assert balloon.volume == approx(mesh.volume, rel=1e-9)
    assert balloon.overpressure * mesh.volume == approx(CLASSIC.nrt, rel=1e-3)
    assert balloon.pressure == approx(balloon.overpressure, rel=1e-3)
    assert np.sum(CLASSIC.stiffness * (lengths - balloon.rest_lengths) * lengths) == approx(
        3 * CLASSIC.nrt, rel=1e-3
    )
    assert balloon.volume / before == approx(1.335, rel=2e-3)
    assert balloon.masses == approx(1 / 2562)


@pytest.mark.parametrize("name", MATERIALS)
@pytest.mark.parametrize("air", [True, False])
def test_each_material_settles_at_the_skins_size_under_laplace_pressure(name, air):
    material = MATERIALS[name]
    world, balloon = weightless(material, air=air)
    world.step(180)
    tension = np.sqrt(3) * material.stiffness * material.stretch / (1 + material.stretch)
    assert radii(balloon) == approx(RADIUS, rel=0.005)
    assert balloon.overpressure == approx(2 * tension / RADIUS, rel=0.02)


def test_default_balloon_wobbles_visibly_and_comes_to_rest():
    world, balloon = weightless(subdivisions=4)
    assert 2 < wobble(world, balloon) < 8
    world.step(180)
    assert fastest(balloon) < 1e-3


@pytest.mark.parametrize("air", [True, False])
@pytest.mark.parametrize("scale", [0.4, 0.5, 2.0, 2.5])
def test_inflation_scales_rest_lengths_and_keeps_the_feel(scale, air):
    world, balloon = weightless(*((LATEX, RADIUS) if air else (CLASSIC, 1.0)), air=air)
    world.step(150)
    size, rest, pitch = radii(balloon).mean(), balloon.rest_lengths, wobble(world, balloon)
    balloon.inflation = scale
    world.step(240)
    assert balloon.rest_lengths == approx(rest * scale)
    assert radii(balloon).mean() == approx(size * scale, rel=0.003)
    assert wobble(world, balloon) == approx(pitch, rel=0.005)


@pytest.mark.parametrize(("material", "radius", "air"), [(LATEX, RADIUS, True), (CLASSIC, 1.0, False)])
def test_size_and_wobble_do_not_depend_on_the_mesh(material, radius, air):
    sizes, pitches = [], []
    for subdivisions in (3, 4, 5):
        world, balloon = weightless(material, radius, air, subdivisions)
        world.step(120)
        sizes.append(radii(balloon).mean())
        pitches.append(wobble(world, balloon))
    assert max(sizes) / min(sizes) < 1.01
    assert max(pitches) / min(pitches) < 1.05


def test_free_fall_in_a_vacuum():
    world = World(floor=None, air=False)
    balloon = world.add(Skin.icosphere(3, 1), CLASSIC, (0, 0, 0), (2, 0, 0))
    world.step(120)
    assert balloon.velocity == approx((2, -9.81 * 2, 0), abs=1e-9)
    assert balloon.center == approx((4, -9.81 * 2, 0), abs=0.02)


def test_party_balloon_falls_at_walking_pace():
    world = World(floor=None)
    balloon = world.add(Skin.icosphere(3, 0.11), replace(LATEX, mass=0.0013))
    world.step(1)
    displaced = 1.204 * balloon.volume
    assert balloon.masses.sum() == approx(0.0013 + 1.5 * displaced, rel=1e-3)
    assert balloon.velocity[1] == approx(-9.81 / 60 * 0.0013 / (0.0013 + 1.5 * displaced), rel=0.01)
    world.step(360)
    assert balloon.velocity == approx((0, -1.2, 0), abs=0.04)


def test_helium_lifts_a_gram_a_litre():
    world = World(floor=None)
    balloon = world.add(Skin.icosphere(3), MATERIALS["helium"])
    world.step()
    lifted = momentum(balloon)[1] * 60 / 9.81 + balloon.material.mass
    assert lifted / balloon.volume == approx(1.04, rel=0.02)
    assert balloon.apparent_mass == approx(balloon.material.mass - lifted, rel=0.02)


def test_heated_gas_follows_charles_law_and_rises():
    world = World(floor=None)
    balloon = world.add(Skin.icosphere(3))
    cool = balloon.volume
    balloon.material = replace(LATEX, temperature=1.3 * LATEX.temperature)
    world.step(120)
    assert balloon.volume == approx(1.3 * cool, rel=0.002)
    assert balloon.pressure == approx(101_325, rel=0.001)
    assert balloon.velocity[1] > 0.5


def test_wind_carries_a_balloon_only_in_air():
    for air in (True, False):
        world, balloon = weightless(air=air, subdivisions=2)
        world.wind, balloon.wind = (2, 0, 0), (0, 0, 1)
        world.step(1200)
        assert balloon.velocity == approx(np.array([2, 0, 1]) * air, abs=0.04)


def test_drag_never_throws_a_fast_balloon_back():
    world, balloon = weightless()
    balloon.apply_impulse((900 * balloon.inertia, 0, 0))
    speeds = [world.step() or balloon.velocity[0] for _ in range(60)]
    assert np.all(np.diff(speeds) < 0)
    assert speeds[-1] > 0


@given(st.tuples(*[st.floats(-0.5, 0.5)] * 3))
def test_an_impulse_changes_momentum_by_that_impulse(impulse):
    world, balloon = weightless(air=True, subdivisions=2)
    world.step()
    before = momentum(balloon)
    balloon.apply_impulse(impulse)
    assert momentum(balloon) - before == approx(impulse, abs=1e-12)


def test_force_and_torque_add_their_momenta_and_a_vacuum_keeps_them():
    world, balloon = weightless(CLASSIC, 1.0, air=False)
    balloon.force, balloon.torque = (1, 0, 2), (0, 0.5, 0)
    world.step(60)
    balloon.force = balloon.torque = (0, 0, 0)
    balloon.set_region(1, spike=1)
    world.step(600)
    assert momentum(balloon) == approx((1, 0, 2), abs=1e-6)
    assert angular_momentum(balloon) == approx((0, 0.5, 0), abs=1e-4)


def test_a_balloon_without_its_gas_goes_limp_and_fills_again():
    world, balloon = weightless()
    full = balloon.volume
    balloon.fill = 0.3
    world.step(180)
    assert balloon.volume == approx(0.3 * full, rel=0.01)
    balloon.fill = 1
    world.step(300)
    assert radii(balloon) == approx(RADIUS, rel=0.01)


@pytest.mark.parametrize("gap", [0.1, 0.04])
def test_squashed_it_reads_the_pressure_that_its_gas_has(gap):
    world, lid = World(gravity=(0, 0, 0)), Plane((0, 0.2, 0), (0, -1, 0))
    balloon = world.add(Skin.icosphere(3, 0.1), position=(0, 0.1, 0))
    world.add_obstacle(lid)
    for height in np.linspace(0.2, gap, 120):
        lid.position = (0, height, 0)
        world.step()
    world.step(120)
    gas_law = balloon.moles * 8.314462618 * 293.15 / balloon.volume - 101_325
    assert (balloon.overpressure, balloon.pressure - 101_325) == approx((gas_law, gas_law), rel=0.03)
    assert balloon.positions[:, 1].max() < gap + 1e-4


def test_emptied_it_has_the_inertia_of_its_skin():
    world, balloon = weightless()
    balloon.fill = 0
    world.step(120)
    assert balloon.apparent_mass == approx(LATEX.mass)
    assert LATEX.mass <= balloon.inertia < 1.05 * LATEX.mass  # Even crumpled, it stirs a little air.


def test_a_spin_does_not_fling_a_stiff_skin_apart():
    world = World(gravity=(0, 0, 0), floor=None, air=False)
    balloon = world.add(Skin.from_outline([[(0, 0), (0.4, 0), (0.4, 0.08), (0, 0.08)]], 600), Foil())
    world.step(120)
    still, offsets = radii(balloon), balloon.positions - balloon.center
    balloon.set_state(balloon.positions, np.cross((3, 10, 20), offsets))
    before = angular_momentum(balloon)
    world.step(60)
    assert radii(balloon) == approx(still, abs=0.002)
    assert angular_momentum(balloon) == approx(before, rel=0.01)
