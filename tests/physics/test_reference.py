"""The vector kernels against the plain NumPy solver."""

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from support.reference import blown_rubber, classic, film, gent, soft
from support.solver_checks import CLASSIC

from balloon_app import MATERIALS, Foil, Rubber, Skin, World
from balloon_app.physics.kernels import state
from balloon_app.physics.kernels.laws.foil import BUCKLING, COARSENING, FINE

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
    follow(
        world,
        balloon,
        soft(balloon.skin, MATERIALS[name]),
        stir=0.45 if name == "helium" else 0.3,
        tolerance=8e-5,
    )


def test_rubber_in_motion():
    world, rubber = World((0, 0, 0), floor=None, air=False), Rubber(2e4, 0.01)
    balloon = world.add(Skin.icosphere(2, 0.5), rubber)
    balloon.moles = 0.8
    balloon.finish_easing()
    world.step(60)
    follow(world, balloon, blown_rubber(balloon.skin, rubber, 0.8), stir=1.0, tolerance=1e-4)


def skin_forces(skin, material, positions):
    """What the material's kernel makes of these positions, and the coefficients that it was given."""
    balloon = World().add(skin, material)
    balloon.set_state(positions, 0 * positions)
    collider = balloon._collider
    ahead = np.zeros((collider.layout.block_count * 8, 4), np.float32)
    ahead[collider.layout.slot_of, :3] = collider.read(state.POSITION)
    type(material)._kernel(collider.record, ahead.ctypes.data)
    return collider.read(state.FORCE), collider.record["membrane"]


def mangled(skin, axes, noise, seed):
    edge = np.linalg.norm(np.diff(skin.vertices[skin.edges], axis=1), axis=2).min()
    return (skin.vertices + np.random.default_rng(seed).normal(0, noise * edge, skin.vertices.shape)) * axes


SHAPES = st.sampled_from(sorted(SKINS)).map(lambda name: SKINS[name]())
SEEDS = st.integers(0, 99)


@given(SHAPES, st.tuples(*[st.floats(0.3, 5)] * 3), st.floats(0.01, 0.08), SEEDS)
def test_rubbers_forces_taut_or_wrinkled(skin, axes, noise, seed):
    positions = mangled(skin, axes, noise, seed)
    forces, made = skin_forces(skin, Rubber(), positions)
    expected = gent(skin, Rubber(), made["stiffness"] * made["firmness"], made["wrinkling"])(positions)
    np.testing.assert_allclose(forces, expected, atol=2e-3 * np.abs(expected).max())


@given(SHAPES, st.tuples(*[st.floats(0.8, 1.05)] * 3), st.floats(0.01, 0.2), SEEDS)
def test_foils_forces_taut_or_buckled(skin, axes, noise, seed):
    positions = mangled(skin, axes, noise, seed)
    forces, made = skin_forces(skin, Foil(), positions)
    buckling = BUCKLING * (len(positions) / FINE) ** COARSENING
    expected = film(skin, made["stiffness"] * made["firmness"], buckling)(positions)
    np.testing.assert_allclose(forces, expected, atol=2e-3 * np.abs(expected).max())
