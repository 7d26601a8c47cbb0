"""Skins that are not spheres."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from support.solver_checks import LATEX, fastest, horseshoe, normals

from balloon_app import Skin, World
from balloon_app.mesh.shapes import load_shape

SKIN = horseshoe()
SIZE = np.ptp(SKIN.vertices, axis=0).max()


def floating(material=LATEX):
    world = World(gravity=(0, 0, 0), floor=None)
    return world, world.add(SKIN, material, (0, 0, 0))


def change_of_shape(balloon):
    """RMS distance from the skin's own shape, after the best rigid fit, over its size."""
    now, then = balloon.positions / balloon.scale, SKIN.vertices - SKIN.vertices.mean(axis=0)
    now -= now.mean(axis=0)
    left, _, right = np.linalg.svd(then.T @ now)
    return np.sqrt(np.mean(np.sum((then @ left @ right - now) ** 2, axis=1))) / SIZE


@pytest.mark.parametrize("inflation", [0.5, 1, 2])
def test_a_model_keeps_its_shape_under_pressure_and_stays_put(inflation):
    world, balloon = floating()
    balloon.inflation = inflation
    center = balloon.center
    world.step(420)
    assert balloon.overpressure > 1
    assert change_of_shape(balloon) < 0.002
    assert fastest(balloon) < 2e-3
    assert balloon.center == approx(center, abs=1e-5)
    assert balloon.rotation == approx(np.eye(3), abs=0.01)


def test_less_memory_puffs_it_up_and_more_brings_it_back():
    world, balloon = floating()
    volumes = []
    for memory in (1, 0.5, 0):
        balloon.material = replace(LATEX, memory=memory)
        world.step(180)
        volumes.append(balloon.volume)
    assert volumes[0] * 1.2 < volumes[1] < volumes[2] / 1.2
    balloon.material = LATEX
    world.step(300)
    assert change_of_shape(balloon) < 0.005


@pytest.mark.parametrize("abuse", ["scrambled", "flat", "thrown"])
def test_a_model_recovers(abuse):
    world = World(gravity=(0, 0, 0))
    balloon = world.add(SKIN, position=(0, 0.5, 0), velocity=(0, -30 * (abuse == "thrown"), 0))
    if abuse != "thrown":
        points = (
            np.random.default_rng(0).permutation(balloon.positions)
            if abuse == "scrambled"
            else balloon.positions * (1, 1, 0)
        )
        balloon.set_state(points, 0 * points)
    world.step(420)
    assert change_of_shape(balloon) < 0.01


def layers_over(balloon, vertices, lift):
    """The winding number at these vertices, lifted off the skin: 0 outside, 1 inside, 2 inside two limbs."""
    points = balloon.positions
    probes = (points + lift * normals(points, SKIN.faces))[vertices]
    a, b, c = (points[SKIN.faces[:, corner]] - probes[:, None] for corner in range(3))
    a, b, c = (side / np.linalg.norm(side, axis=2, keepdims=True) for side in (a, b, c))
    angles = np.arctan2(np.sum(a * np.cross(b, c), axis=2), 1 + np.sum(a * b + b * c + c * a, axis=2))
    return np.rint(angles.sum(axis=1) / (2 * np.pi))


@pytest.mark.parametrize(("memory", "travel"), [(1.0, 1.0), (0.3, 0.8)])
def test_limbs_pressed_together_do_not_pass_through_each_other(memory, travel):
    world, balloon = floating(replace(LATEX, memory=memory))
    ends = np.flatnonzero(SKIN.vertices[:, 1] > 0.05)
    grabs = [
        balloon.grab(np.argmin(np.linalg.norm(SKIN.vertices - (x, 0.1, 0), axis=1))) for x in (-0.09, 0.09)
    ]
    starts, touching = [grab.target for grab in grabs], 0
    for step in range(1, 9):
        for grab, start in zip(grabs, starts, strict=True):
            grab.target = start * (1 - travel * step / 8, 1, 1)
        world.step(8)
        touching += layers_over(balloon, ends, 0.004).sum()
        assert layers_over(balloon, ends, -0.004).max() == 1
    assert touching > 0


def test_regions_stand_out_of_a_model():
    world, balloon = floating()
    centers = SKIN.region_centers
    assert len(set(centers.tolist())) == 6
    before = balloon.positions[centers[0]] - balloon.center
    balloon.set_region(0, spike=1)
    world.step(180)
    assert np.linalg.norm(balloon.positions[centers[0]] - balloon.center) > np.linalg.norm(before) + 0.05


@pytest.mark.parametrize("fill", [0.1, 0.25, 0.6])
def test_a_limp_model_lies_still_and_fills_again(fill):
    world = World()
    balloon = world.add(SKIN, position=(0, 0.3, 0))
    balloon.inflation, balloon.fill = 0.4, fill
    world.step(420)
    before = balloon.positions
    world.step(30)
    # About one drop in fifteen, as round-off has it, ends in folds that buzz by a quarter of a grain.
    assert fastest(balloon) < 0.02 or np.abs(balloon.positions - before).max() < 0.002
    balloon.inflation = balloon.fill = 1
    world.step(300)
    assert change_of_shape(balloon) < 0.02


def stretched_ball(*axes):
    ball = Skin.icosphere(3)
    return Skin(ball.vertices * axes, ball.faces)


@pytest.mark.parametrize("axes", [(1, 0.08, 0.9), (1, 0.2, 0.2), (0.2, 1, 0.2), (0.2, 0.2, 1)])
def test_a_thin_model_that_touches_nothing_stays_still(axes):
    world = World(gravity=(0, 0, 0), floor=None)
    balloon = world.add(stretched_ball(*axes))
    world.step(60)
    assert fastest(balloon) < 1e-3


@pytest.mark.parametrize("how", ["born", "posed", "changed"])
def test_puffing_a_thin_model_is_gentle(how):
    world, puffed = World(gravity=(0, 0, 0), floor=None), replace(LATEX, memory=0.4)
    balloon = world.add(stretched_ball(1, 0.9, 0.08), LATEX if how == "changed" else puffed)
    flat = balloon.volume
    if how == "posed":
        balloon.finish_easing()
    elif how == "changed":
        balloon.material = puffed
    for _ in range(90):
        world.step()
        assert fastest(balloon) < 1
    assert balloon.volume > 2 * flat


def test_a_skin_that_presses_on_itself_neither_spins_nor_buzzes():
    world = World(gravity=(0, 0, 0), floor=None)
    balloon = world.add(load_shape("dog"))
    for region in range(6):
        balloon.set_region(region, spike=1)
    world.step(240)
    assert np.linalg.norm(balloon.angular_velocity) < 1e-3
    assert fastest(balloon) < 0.25
