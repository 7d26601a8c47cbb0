import numpy as np
import pytest
from pytest import approx
from support.solver_checks import KINDS, RADIUS, fastest, radii, weightless

from balloon_app import MATERIALS, Skin, World


def tips(balloon):
    return radii(balloon)[balloon.skin.region_centers]


def bluntness(balloon, region):
    """The angle between a feature's axis and the skin next to its tip, in degrees: 90 is flat."""
    tip, edges = balloon.skin.region_centers[region], balloon.skin.edges
    spokes = balloon.positions[edges[(edges == tip).any(axis=1)].sum(axis=1) - tip] - balloon.positions[tip]
    axis = balloon.center - balloon.positions[tip]
    return np.degrees(
        np.arccos(np.mean(spokes @ axis / np.linalg.norm(spokes, axis=1)) / np.linalg.norm(axis))
    )


@pytest.mark.parametrize("subdivisions", [1, 3, 4, 5])
def test_regions_form_a_hexagon_facing_the_viewer(subdivisions):
    skin, angles = Skin.icosphere(subdivisions, 1), np.radians(np.arange(6) * 60)
    expected = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
    assert skin.vertices[skin.region_centers] == approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", MATERIALS)
@pytest.mark.parametrize(("bump", "spike", "reach", "angles"), [(1, 0, 1.3, (65, 90)), (0, 1, 1.7, (0, 30))])
def test_all_six_rise_alike_and_undo_cleanly(name, bump, spike, reach, angles):
    world, balloon = weightless(MATERIALS[name], subdivisions=4)
    rest = balloon.rest_lengths
    for region in range(6):
        balloon.set_region(region, bump, spike)
        world.step(7)
    world.step(120)
    assert tips(balloon).min() > reach * RADIUS
    assert tips(balloon).max() / tips(balloon).min() < 1.02
    assert all(angles[0] < bluntness(balloon, region) < angles[1] for region in range(6))
    body = np.abs(balloon.skin.vertices[:, 2]) > 0.6 * RADIUS
    assert radii(balloon)[body].mean() == approx(RADIUS, rel=0.03)

    for region in range(6):
        balloon.set_region(region)
    world.step(180)
    assert np.array_equal(balloon.rest_lengths, rest)
    assert radii(balloon) == approx(RADIUS, rel=0.002)


@pytest.mark.parametrize("region", range(6))
def test_a_region_changes_only_its_own_rest_lengths(region):
    world, balloon = weightless()
    rest, positions = balloon.rest_lengths, balloon.positions
    balloon.set_region(region, bump=1)
    assert np.array_equal(balloon.positions, positions)
    world.step(120)
    changed = balloon.skin.vertices[balloon.skin.edges[~np.isclose(balloon.rest_lengths, rest)]]
    center = balloon.skin.vertices[balloon.skin.region_centers[region]]
    assert np.linalg.norm(changed - center, axis=2).max() < 0.7 * RADIUS
    assert list(tips(balloon) > 1.1 * RADIUS) == [index == region for index in range(6)]


@pytest.mark.parametrize("subdivisions", [3, 4])
@pytest.mark.parametrize("speed", [1, 3, 8])
def test_a_crushed_spike_does_not_stay_inside_out(subdivisions, speed):
    world = World(gravity=(0, 0, 0))
    balloon = world.add(Skin.icosphere(subdivisions), position=(0, 0.5, 0))
    for region in range(6):
        balloon.set_region(region, spike=1)
    world.step(60)
    balloon.apply_impulse(np.array([0.5, -0.87, 0]) * speed * balloon.inertia)
    world.step(240)
    assert tips(balloon).min() > 1.8 * RADIUS


@pytest.mark.parametrize("kind", KINDS)
def test_a_lopsided_balloon_neither_drifts_nor_turns(kind):
    world, balloon = weightless(*KINDS[kind])
    balloon.set_region(0, bump=1)
    balloon.set_region(2, spike=1)
    world.step(3600)
    assert np.linalg.norm(balloon.masses @ balloon.positions) / balloon.inertia < 1e-4 * KINDS[kind][1]
    assert np.degrees(np.arccos((np.trace(balloon.rotation) - 1) / 2)) < 0.5


@pytest.mark.parametrize("kind", KINDS)
def test_a_lopsided_balloon_rests_on_the_floor(kind):
    material, radius, air = KINDS[kind]
    world = World(air=air)
    balloon = world.add(Skin.icosphere(4, radius), material, (0, 1.3 * radius, 0))
    balloon.set_region(0, bump=1)
    balloon.set_region(2, spike=1)
    world.step(600)
    settled = balloon.positions
    for _ in range(30):
        world.step(10)
        assert fastest(balloon) < 0.005 * radius
    assert np.abs(balloon.positions - settled).max() < 0.003 * radius


def test_taper_draws_the_bottom_down_to_a_neck():
    world, balloon = weightless()
    balloon.taper = 1
    world.step(180)
    heights = (balloon.positions - balloon.center)[:, 1] / RADIUS
    assert heights.min() < -1.25
    assert heights.max() == approx(1, abs=0.06)
