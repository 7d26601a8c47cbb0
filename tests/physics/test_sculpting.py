import numpy as np
import pytest

from balloon_app import Material, Rubber, Skin, World
from balloon_app.mesh.shapes import SHAPES, load_shape
from balloon_app.mesh.skin import REGION_WAYS, vertex_towards

BALL = Skin.icosphere(3)
TOP = vertex_towards(BALL, (0, 1, 0))


def thumb(height, skin=BALL):
    """Offsets at the top of a ball, in radii."""
    radius = np.linalg.norm(skin.vertices[TOP])
    near = np.maximum(1 - np.sum((skin.vertices - skin.vertices[TOP]) ** 2, axis=1) / (0.6 * radius) ** 2, 0)
    return np.outer(near**2, (0, height * radius, 0))


def top_height(balloon):
    radii = np.linalg.norm(balloon.positions - balloon.center, axis=1)
    return radii[TOP] / np.median(radii) - 1


@pytest.mark.parametrize("height", [-0.45, -0.15, 0.3, 1.2])
@pytest.mark.parametrize("inflation", [0.5, 1, 2])
def test_a_lump_or_a_dent_stays_as_it_was_made_and_drives_nothing(height, inflation):
    world = World(gravity=(0, 0, 0))
    balloon = world.add(BALL, position=(0, 2, 0), inflation=inflation)
    balloon.sculpt(thumb(height))
    world.step(300)
    wanted = (BALL.vertices + thumb(height)) * inflation
    found = (balloon.positions - balloon.center) @ balloon.rotation
    assert np.abs(found - found.mean(axis=0) - wanted + wanted.mean(axis=0)).max() < 0.004 * inflation
    assert np.abs(balloon.velocities).max() < 0.005


def test_a_dent_outlasts_a_fall_and_a_spike_and_smoothing_leaves_a_plain_ball():
    world = World()
    balloon, plain = (world.add(BALL, position=(x, 0.6, 0)) for x in (0, 2))
    balloon.sculpt(thumb(-0.4))
    balloon.apply_impulse((0, -4 * balloon.inertia, 0))
    balloon.set_region(0, spike=1)
    world.step(240)
    assert top_height(balloon) == pytest.approx(-0.4, abs=0.08)
    balloon.sculpt(thumb(0))
    balloon.set_region(0)
    world.step(120)
    assert np.array_equal(balloon.rest_lengths, plain.rest_lengths)
    assert (balloon.volume, balloon.substeps) == (pytest.approx(plain.volume, rel=0.002), plain.substeps)


@pytest.mark.parametrize("material", [Rubber(), Material(nrt=0.05)], ids=["rubber", "classic"])
def test_a_skin_with_no_memory_takes_a_lump_and_does_not_turn_a_dent_into_one(material):
    world = World(gravity=(0, 0, 0))
    lumpy, dented = (world.add(BALL, material, position=(x, 2, 0)) for x in (0, 2))
    for balloon, height in ((lumpy, 0.3), (dented, -0.3)):
        balloon.sculpt(thumb(height))
        balloon.finish_easing()
    world.step(40)
    assert top_height(lumpy) > 0.15 and abs(top_height(dented)) < 0.06


@pytest.mark.parametrize("name", SHAPES)
def test_each_spike_of_a_model_stands_out_of_its_outline_on_its_own_side(name):
    skin, world = load_shape(name), World(gravity=(0, 0, 0))
    balloon = world.add(skin, position=(0, 2, 0))
    for region in range(6):
        balloon.set_region(region, spike=1)
    balloon.finish_easing()
    world.step(20)
    points = (balloon.positions - balloon.center) @ balloon.rotation
    points -= np.median(points - skin.vertices, axis=0)
    tips = np.sum(points[skin.region_centers] * REGION_WAYS, axis=1)
    assert (tips - (skin.vertices @ REGION_WAYS.T).max(axis=0)).min() > 0.05
