"""The vector kernels against the plain NumPy solver."""

import numpy as np
import pytest
import trimesh
from support.reference import classic, soft
from support.solver_checks import CLASSIC

from balloon_app import MATERIALS, Skin, World

GRAVITY = np.array([0.5, -9.81, 0])


def uneven(mesh):
    return Skin(mesh.vertices, mesh.faces)


SKINS = {
    "icosphere": lambda: Skin.icosphere(3, 1),
    "poles of many edges": lambda: uneven(trimesh.creation.uv_sphere(count=(8, 8))),
    "torus": lambda: uneven(trimesh.creation.torus(2, 0.7, 14, 9)),
    "one block": lambda: uneven(trimesh.creation.box((2, 2, 2))),
}


def follow(world, balloon, reference, stir, tolerance):
    """Stir the skin, and let both solvers go on for a fifth of a second."""
    balloon.set_state(
        balloon.positions, np.random.default_rng(1).normal(0, stir, balloon.positions.shape) + stir
    )
    x, v = balloon.positions, balloon.velocities
    start = x - x.mean(axis=0)
    for _ in range(12):
        x, v = reference.tick(x, v, balloon.substeps, world.gravity, world.wind)
    world.step(12)
    assert np.abs(x - x.mean(axis=0) - start).max() > 50 * tolerance
    np.testing.assert_allclose(balloon.positions, x, atol=tolerance)
    np.testing.assert_allclose(balloon.velocities, v, atol=50 * tolerance)


@pytest.mark.parametrize("name", SKINS)
def test_the_classic_model_in_a_vacuum(name):
    world = World(GRAVITY, floor=None, air=False)
    balloon = world.add(SKINS[name](), CLASSIC, (3, 2, 1))
    follow(world, balloon, classic(balloon.skin, CLASSIC), stir=0.3, tolerance=2e-4)


@pytest.mark.parametrize("name", MATERIALS)
def test_the_default_materials_in_a_wind(name):
    world = World(GRAVITY, floor=None)
    world.wind = (2, 0, -1)
    balloon = world.add(Skin.icosphere(3), MATERIALS[name], (3, 2, 1))
    follow(world, balloon, soft(balloon.skin, MATERIALS[name]), stir=0.3, tolerance=8e-5)
