"""The vector kernels against a plain float64 NumPy solver, written edge by edge from docs/physics.md."""

import numpy as np
import pytest
import trimesh
from support.solver_checks import CLASSIC

from balloon_app import Skin, World


def reference_tick(x, v, skin, rest, masses, material, gravity, substeps):
    h, (i, j), m = 1 / 60 / substeps, skin.edges.T, masses[:, None]
    beta = 0.1 * h
    arm, drift = x - masses @ x / masses.sum(), masses @ v / masses.sum()
    tensor = np.sum(m * arm**2) * np.eye(3) - (m * arm).T @ arm
    rigid = drift + np.cross(np.linalg.solve(tensor, masses @ np.cross(arm, v)), arm)
    v = rigid + (v - rigid) * np.exp(-material.damping / 60)
    for _ in range(substeps):
        ahead = x + beta * v
        span = ahead[j] - ahead[i]
        length = np.linalg.norm(span, axis=1, keepdims=True)
        pull = material.stiffness * (length - rest[:, None]) * span / length
        force, gradient = np.zeros_like(x), np.zeros_like(x)
        np.add.at(force, i, pull)
        np.add.at(force, j, -pull)
        a, b, c = ahead[skin.faces].transpose(1, 0, 2)
        np.add.at(gradient, skin.faces, np.cross(b - a, c - a)[:, None] / 6)
        volume = np.sum(a * np.cross(b, c)) / 6
        free = v + h * force / m
        predicted = volume + np.sum(gradient * (h * free - beta * v))
        give = h * h * np.sum(gradient**2 / m)
        pressure = material.nrt / ((predicted + np.sqrt(predicted**2 + 4 * give * material.nrt)) / 2)
        v = free + h * (pressure * gradient / m + gravity)
        x = x + h * v
    return x, v


def uneven(mesh):
    return Skin(mesh.vertices, mesh.faces)


SKINS = {
    "icosphere": lambda: Skin.icosphere(3, 1),
    "poles of many edges": lambda: uneven(trimesh.creation.uv_sphere(count=(8, 8))),
    "torus": lambda: uneven(trimesh.creation.torus(2, 0.7, 14, 9)),
    "one block": lambda: uneven(trimesh.creation.box((2, 2, 2))),
}


@pytest.mark.parametrize("name", SKINS)
def test_kernels_follow_the_reference(name):
    skin, gravity = SKINS[name](), np.array([0.5, -9.81, 0])
    world = World(gravity, floor=None, air=False)
    balloon = world.add(skin, CLASSIC, (3, 2, 1))
    balloon.set_state(balloon.positions, np.random.default_rng(1).normal(0, 0.3, skin.vertices.shape))
    x, v = balloon.positions, balloon.velocities
    start = x - x.mean(axis=0)
    for _ in range(12):
        x, v = reference_tick(
            x, v, skin, balloon.rest_lengths, balloon.masses, CLASSIC, gravity, balloon.substeps
        )
    world.step(12)
    assert np.abs(x - x.mean(axis=0) - start).max() > 0.01
    np.testing.assert_allclose(balloon.positions, x, atol=2e-4)
    np.testing.assert_allclose(balloon.velocities, v, atol=1e-2)
