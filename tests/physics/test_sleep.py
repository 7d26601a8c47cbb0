"""Resting balloons cost nothing, and nobody can tell."""

import copy
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from support.solver_checks import LATEX

from balloon_app import Box, Plane, Rubber, Skin, Sphere, World

SKIN = Skin.icosphere(2)


def asleep(thing):
    return bool(thing._collider.record["sleep"]["asleep"])


@pytest.fixture(scope="module")
def resting():
    """A balloon on a crate on a table."""
    world = World()
    world.add_obstacle(Box((0, 0.5, 0), (2, 1, 2)))
    world.add_body(Box((0, 1.05, 0), (0.6, 0.1, 0.6)), 0.05)
    world.add(SKIN, position=(0, 1.25, 0)).tie(0, (0, 2, 0), 3)
    world.step(400)
    assert asleep(world.balloons[0]) and asleep(world.bodies[0])
    return world


def put(name, value, pick=lambda world: world.balloons[0]):
    return lambda world: setattr(pick(world), name, value)


DISTURBANCES = {
    "force": put("force", (0.01, 0, 0)),
    "torque": put("torque", (0, 0, 0.002)),
    "breeze": put("wind", (1, 0, 0)),
    "inflation": put("inflation", 1.2),
    "taper": put("taper", 1),
    "fill": put("fill", 0.7),
    "material": put("material", replace(LATEX, gas_density=0.166)),
    "region": lambda world: world.balloons[0].set_region(1, bump=1),
    "impulse": lambda world: world.balloons[0].apply_impulse((0, 0.01, 0)),
    "state": lambda world: world.balloons[0].set_state(
        world.balloons[0].positions, SKIN.vertices * (9, -9, 0)
    ),
    "grab": lambda world: setattr(world.balloons[0].grab(0), "target", (0, 2, 0)),
    "string": put("length", 0.3, lambda world: world.balloons[0].strings[0]),
    "anchor": put("anchor", (0, 5, 0), lambda world: world.balloons[0].strings[0]),
    "wind": put("wind", (1, 0, 0), lambda world: world),
    "gravity": put("gravity", (0, 9, 0), lambda world: world),
    "air": put("air_pressure", 50_000, lambda world: world),
    "table lowered": put("position", (0, 0.4, 0), lambda world: world.obstacles[1]),
    "table gone far": put("position", (50, 0.5, 0), lambda world: world.obstacles[1]),
    "table removed": lambda world: world.remove(world.obstacles[1]),
    "crate pushed": put("velocity", (1, 0, 0), lambda world: world.bodies[0]),
    "crate gone far": put("position", (9, 1, 0), lambda world: world.bodies[0]),
    "crate removed": lambda world: world.remove(world.bodies[0]),
    "new obstacle": lambda world: world.add_obstacle(Sphere((0.2, 1.25, 0), 0.1)),
    "thrown balloon": lambda world: world.add(SKIN, position=(0.5, 1.3, 0), velocity=(-2, 0, 0)),
}


@pytest.mark.parametrize("name", DISTURBANCES)
def test_a_sleeper_answers_as_if_it_had_been_awake(resting, name):
    ends = []
    for kept_awake in (False, True):
        world = copy.deepcopy(resting)
        balloon = world.balloons[0]
        start = balloon.positions
        DISTURBANCES[name](world)
        for _ in range(20):
            if kept_awake:
                balloon._collider.wake()
            world.step()
        ends.append(balloon.positions)
    moved = np.abs(ends[1] - start).max()
    assert moved > 0.002
    assert np.abs(ends[0] - ends[1]).max() < 0.05 * moved


def test_resting_contacts_are_still_reported_and_a_copy_sleeps_on(resting):
    world = copy.deepcopy(resting)
    balloon, start = world.balloons[0], world.balloons[0].positions
    world.add(SKIN, position=(5, 9, 0))
    balloon.force = world.wind = (0, 0, 0)
    world.step(3)
    assert np.array_equal(balloon.positions, start) and np.array_equal(balloon.positions_at(0.5), start)
    assert [contact.other for contact in world.contacts] == [world.bodies[0]] * 3
    assert world.contacts[-1].impulse[1] * 60 == approx(9.81 * balloon.apparent_mass, rel=0.03)


def test_what_drifts_or_is_gently_pushed_does_not_sleep():
    world = World((0, 0, 0), None, air=False)
    drifter = world.add(SKIN, velocity=(1e-4, 0, 0))
    world.step(300)
    assert drifter.center[0] == approx(5e-4, rel=0.01)

    world = World(floor=None, air=False)
    world.add_obstacle(Plane((0, 0, 0), (0, 1, 0), friction=0))
    puck = world.add_body(Box((0, 0.05, 0), (1, 0.1, 1)), 1)
    world.step(60)
    world.gravity = (1e-3, -9.81, 0)
    world.step(600)
    assert puck.position[0] == approx(1e-3 * 10**2 / 2, rel=0.02)


def test_gas_that_flows_keeps_balloons_awake():
    world = World()
    small, large = (world.add(Skin.icosphere(2, 0.025), Rubber(), (x, 0.08, 0)) for x in (0, 1))
    small.moles, large.moles = 0.012, 0.08
    pipe = world.connect(small, large, 0)
    world.step(400)
    assert asleep(small) and asleep(large)
    pipe.area = 1e-9
    world.step(120)
    first = 0.012 - small.moles
    world.step(120)
    assert first > 0 and 0.012 - small.moles == approx(2 * first, rel=0.02)


def test_a_jumbled_pile_stops_creeping_and_sleeps():
    world, random, skin = World(), np.random.default_rng(3), Skin.icosphere(2)
    for normal in np.array([(1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)]):
        world.add_obstacle(Plane(-0.5 * normal, normal))
    for cell in np.ndindex(2, 10, 2):
        world.add(skin, position=0.42 * (np.array(cell) - (0.5, -0.5, 0.5)) + random.uniform(-0.06, 0.06, 3))
    while world.time < 25 and not world.state.asleep.all():
        world.step(60)
    assert all(asleep(balloon) for balloon in world.balloons)
