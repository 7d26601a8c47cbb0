"""Foil against the shapes that are known for a film that does not stretch."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from support.solver_checks import extent, fastest, space

from balloon_app import Foil, Plane, Skin, World

TURNS = np.linspace(0, 2 * np.pi, 200, endpoint=False)
CIRCLE = np.column_stack([np.cos(TURNS), np.sin(TURNS)])
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def filled(world, *rings, vertices=2562, foil=None, position=(0, 0, 0)):
    balloon = world.add(Skin.from_outline(rings, vertices), foil or Foil(), position)
    world.step(160)
    return balloon


def strain(balloon):
    """That 99% of the edges are under."""
    spans = np.diff(balloon.positions[balloon.skin.edges], axis=1)[:, 0]
    return np.quantile(np.linalg.norm(spans, axis=1) / balloon.rest_lengths - 1, 0.99)


@pytest.mark.parametrize("radius", [0.03, 1.0])
def test_two_discs_make_the_mylar_balloon(radius):
    balloon = filled(space(), radius * CIRCLE)
    assert balloon.volume == approx(1.2185 * radius**3, rel=0.05)
    assert extent(balloon)[:2] / 2 == approx(0.7627 * radius, rel=0.07)
    assert extent(balloon)[2] == approx(0.9139 * radius, rel=0.09)
    assert balloon.overpressure == approx(Foil().overpressure, rel=0.1)
    assert strain(balloon) < 0.04
    assert fastest(balloon) < 0.02 * radius


def test_two_squares_make_the_tea_bag():
    assert 0.2055 < filled(space(), 0.3 * SQUARE).volume / 0.3**3 < 0.217


def test_heat_raises_the_pressure_but_hardly_the_volume():
    world = space()
    balloon = filled(world, 0.2 * CIRCLE, 0.07 * CIRCLE, vertices=1000)
    volume = balloon.volume
    balloon.material = replace(balloon.material, temperature=320)
    world.step(120)
    assert balloon.overpressure > 4000
    assert balloon.volume < 1.05 * volume and strain(balloon) < 0.04


def test_it_stands_until_its_gas_is_let_out():
    world = space()
    arch = np.array([(0, 0), (1, 0), (1, 2), (3, 2), (3, 0), (4, 0), (4, 3), (0, 3)]) * 0.08
    balloon = filled(world, arch, vertices=1000)
    floor = World()
    standing = floor.add(balloon.skin, Foil(), (0, 0.01, 0))
    rails = [Plane((0, 0, side * 0.035), (0, 0, -side), friction=0) for side in (-1, 1)]
    for rail in rails:  # On two feet it would topple, as a real one does. These bear no weight.
        floor.add_obstacle(rail)
    floor.step(180)
    assert np.sort(np.linalg.eigvalsh(np.cov(standing.positions.T))) == approx(
        np.sort(np.linalg.eigvalsh(np.cov(balloon.positions.T))), rel=0.2
    )
    assert standing.center[1] > 0.13 and fastest(standing) < 0.02
    volume, height = standing.volume, standing.center[1]
    standing.moles *= 0.3
    for rail in rails:
        floor.remove(rail)
    floor.step(300)
    assert standing.volume == approx(0.3 * volume, rel=0.05)
    assert standing.center[1] < 0.6 * height and strain(standing) < 0.04


@pytest.mark.parametrize(("radius", "floats"), [(0.06, False), (0.2, True)])
def test_it_floats_if_it_holds_enough_helium(radius, floats):
    balloon = filled(World(floor=None), radius * CIRCLE, vertices=600, foil=Foil(contents="helium"))
    assert (balloon.velocity[1] > 0) == floats
    film = 2 * np.pi * radius**2 * (1150 * 2e-5 + 0.0118)
    assert balloon.apparent_mass == approx(film - 1.037 * balloon.volume, abs=0.01 * film)


def test_bumps_are_refused():
    balloon = space().add(Skin.from_outline([CIRCLE], 300), Foil())
    with pytest.raises(ValueError, match="does not stretch"):
        balloon.set_region(0, bump=1)
    balloon.set_region(0)
    assert balloon.regions[0] == (0, 0)
