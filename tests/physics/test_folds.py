"""A skin against itself."""

import numpy as np
import pytest
from pytest import approx
from support.solver_checks import RADIUS, blown, crossings, extent, fastest, lumpiness, weightless

from balloon_app import Foil, Plane, Rubber, Skin, Sphere, World


def crossed(balloon):
    return crossings(balloon.positions, balloon.skin)


@pytest.mark.parametrize("subdivisions", [3, 4])
def test_a_finger_presses_one_side_onto_the_other(subdivisions):
    world = World()
    balloon = world.add(Skin.icosphere(subdivisions), position=(0, RADIUS, 0))
    finger = Sphere((0, 0.36, 0), 0.05)
    world.add_obstacle(finger)
    for height in np.linspace(0.36, 0.056, 6):
        for step in np.linspace(finger.position[1], height, 10):
            finger.position = (0, step, 0)
            world.step()
        assert crossed(balloon) == 0
    assert balloon.positions[balloon.skin.vertices[:, 1].argmax(), 1] < 0.01


def test_a_pinch_cannot_pull_one_side_through_the_other():
    world, balloon = weightless()
    grabs = [balloon.grab(vertex) for vertex in balloon.skin.region_centers[[0, 3]]]
    for share in np.linspace(1, -0.3, 40):
        for grab, side in zip(grabs, (1, -1), strict=True):
            grab.target = (side * share * RADIUS, 0, 0)
        world.step(2)
        assert crossed(balloon) == 0
    for grab in grabs:
        grab.release()
    world.step(180)
    assert lumpiness(balloon) < 0.01


@pytest.mark.parametrize("speed", [8, 12])
def test_a_hard_landing_does_not_pass_it_through_itself(speed):
    world = World()
    balloon = world.add(Skin.icosphere(3), position=(0, 0.2, 0), velocity=(0, -speed, 0))
    for _ in range(20):
        world.step()
        assert crossed(balloon) == 0


@pytest.mark.parametrize("speed", [15, 30])
def test_a_landing_that_tangles_it_is_undone(speed):
    world = World(gravity=(0, 0, 0))
    balloon = world.add(Skin.icosphere(3), position=(0, 0.2, 0), velocity=(0, -speed, 0))
    world.step(150)
    assert crossed(balloon) == 0 and lumpiness(balloon) < 0.01


@pytest.mark.parametrize("gap", [0.01, 0.015])
def test_squashed_between_plates(gap):
    world = World()
    balloon = world.add(Skin.icosphere(3), position=(0, RADIUS, 0))
    lid = Plane((0, 0.3, 0), (0, -1, 0))
    world.add_obstacle(lid)
    for height in np.linspace(0.3, gap, 30):
        lid.position = (0, height, 0)
        world.step()
    assert crossed(balloon) == 0


def soft(world):
    balloon = world.add(Skin.icosphere(3), position=(0, RADIUS, 0))
    return balloon, "fill", 0.3


def rubber(world):
    return world.add(Skin.icosphere(3, 0.025), Rubber(), (0, 0.04, 0)), "moles", 0


def foil(world):
    turns = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    disc = Skin.from_outline([0.2 * np.c_[np.cos(turns), np.sin(turns)]], vertices=1000)
    balloon = world.add(disc, Foil(), (0, 0.22, 0))
    world.step(120)
    return balloon, "moles", 0.1 * balloon.moles


@pytest.mark.parametrize("make", [soft, rubber, foil])
def test_a_limp_skin_lies_still_without_crossing_itself_and_fills_again(make):
    world = World()
    balloon, control, little = make(world)
    full, volume = getattr(balloon, control), balloon.volume
    setattr(balloon, control, little)
    world.step(300)
    while fastest(balloon) and world.time < 20:  # One that crumples on its edge sags over for a while.
        world.step(30)
    assert balloon.volume < 0.4 * volume
    assert crossed(balloon) <= 0.01 * len(balloon.skin.edges)
    assert fastest(balloon) == 0
    setattr(balloon, control, full)
    world.step(240)
    assert balloon.volume == approx(volume, rel=0.05)


@pytest.mark.parametrize("moles", [0, 0.25])
def test_emptied_rubber_lies_flat_and_asleep_with_no_edge_through_a_face(moles):
    world = World()
    balloon = blown(world, moles or 0.003, position=(0, 0.12, 0))
    world.step(20)
    balloon.moles = 0
    world.step(240)
    assert crossed(balloon) == 0 and fastest(balloon) == 0
    assert extent(balloon)[1] < 0.012


def test_emptied_foil_collapses_and_does_not_freeze_into_a_shell():
    world = World()
    square = Skin.from_outline([0.1 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])], vertices=400)
    balloon = world.add(square, Foil(), (0, 0.11, 0))
    world.step(120)
    full, balloon.moles = balloon.volume, 0
    world.step(240)
    assert balloon.volume < 0.08 * full and crossed(balloon) <= 0.01 * len(square.edges)


def test_an_emptied_soft_skin_keeps_little_in_its_folds_and_no_edge_through_a_face():
    world = World()
    balloon = soft(world)[0]
    full, balloon.fill = balloon.volume, 0
    assert max(world.step(10) or crossed(balloon) for _ in range(12)) == 0
    assert balloon.volume < 0.08 * full
