"""Bad arguments are named and refused, and the world goes on as if they had never come."""

import copy
import pickle

import numpy as np
import pytest

from balloon_app import MATERIALS, Box, DistanceField, Material, Plane, Rubber, Skin, Sphere, Spring, World
from balloon_app.physics.material import RANGES

NAN, INF = float("nan"), float("inf")
SKIN = Skin.icosphere(2)
ZEROS = np.zeros_like(SKIN.vertices)


@pytest.mark.parametrize("name", RANGES)
def test_material_values_outside_their_range(name):
    low, high, _ = RANGES[name]
    for value in (low - 1e-6, high * 1.01, NAN, INF, -INF, "1", 10**400, 1j):
        with pytest.raises(ValueError, match=f"{name} must be a number from"):
            Material(**{name: value})


def test_materials_are_frozen_and_print_as_python():
    with pytest.raises(AttributeError):
        MATERIALS["latex"].mass = 2
    assert all(eval(repr(material)) == material for material in MATERIALS.values())
    with pytest.raises(ValueError, match="stiffness / mass"):
        Material(mass=1e-4, stiffness=1e6)


MIRROR = np.diag([1.0, 1, -1])
MISTAKES = [
    ("position", lambda w, b, g: b.hold((0, NAN, 0))),
    ("rotation", lambda w, b, g: b.hold((0, 1, 0), MIRROR)),
    ("rotation", lambda w, b, g: b.hold((0, 1, 0), np.eye(3) / 2)),
    ("turn_spring", lambda w, b, g: b.hold((0, 1, 0), turn_spring=5.0)),
    ("carries_weight", lambda w, b, g: b.hold((0, 1, 0), carries_weight="no")),
    ("limit", lambda w, b, g: b.hold((0, 1, 0), spring=Spring(1, 1, NAN))),
    ("holds", lambda w, b, g: w.move_holds([g], [(0, 1, 0)])),
    ("holds", lambda w, b, g: w.move_holds(np.array([b.id]), [(0, 1, 0)])),
    ("winds", lambda w, b, g: w.set_loads(np.ones((len(w.balloons), 3)), winds=np.ones((9, 3)))),
    ("rotation", lambda w, b, g: w.add(SKIN, rotation=MIRROR)),
    ("rotation", lambda w, b, g: b.set_pose((5, 5, 5), np.ones((3, 3)))),
    ("offsets", lambda w, b, g: b.sculpt(ZEROS[1:])),
    ("offsets", lambda w, b, g: b.sculpt(-SKIN.vertices)),
    ("offsets", lambda w, b, g: b.sculpt(ZEROS + 50)),
    ("fill", lambda w, b, g: setattr(b, "fill", 2.1)),
    ("Foil", lambda w, b, g: b.pump()),
    ("band", lambda w, b, g: b.band(0, World().add(SKIN), 0, 1, 1, 1)),
    ("stiffness", lambda w, b, g: b.band(0, b, 5, 1, 0, 1)),
    ("substeps", lambda w, b, g: Rubber(substeps=2)),
    ("inflation", lambda w, b, g: setattr(b, "inflation", NAN)),
    ("inflation", lambda w, b, g: setattr(b, "inflation", 2.6)),
    ("inflation", lambda w, b, g: w.add(SKIN, inflation=0.1)),
    ("material", lambda w, b, g: setattr(b, "material", "latex")),
    ("region", lambda w, b, g: b.set_region(6, bump=1)),
    ("region", lambda w, b, g: b.set_region(-1, bump=1)),
    ("region", lambda w, b, g: b.set_region(1.5, bump=1)),
    ("spike", lambda w, b, g: b.set_region(0, bump=1, spike=NAN)),
    ("positions", lambda w, b, g: b.set_state(ZEROS[1:], ZEROS)),
    ("positions", lambda w, b, g: b.set_state(ZEROS + NAN, ZEROS)),
    ("velocities", lambda w, b, g: b.set_state(SKIN.vertices, ZEROS + INF)),
    ("impulse", lambda w, b, g: b.apply_impulse((0, NAN, 0))),
    ("impulse", lambda w, b, g: b.apply_impulse((0, 1e30, 0))),
    ("impulse", lambda w, b, g: b.apply_impulse(1)),
    ("force", lambda w, b, g: setattr(b, "force", (0, 0))),
    ("vertex", lambda w, b, g: b.grab(162)),
    ("vertex", lambda w, b, g: b.tie(1000, None, 1)),
    ("target", lambda w, b, g: setattr(g, "target", (0, 0, NAN))),
    ("length", lambda w, b, g: b.tie(0, (0, 0, 0), 0)),
    ("anchor", lambda w, b, g: b.tie(0, "floor", 1)),
    ("gravity", lambda w, b, g: setattr(w, "gravity", (0, NAN, 0))),
    ("wind", lambda w, b, g: setattr(w, "wind", (1e9, 0, 0))),
    ("ticks", lambda w, b, g: w.step(-1)),
    ("ticks", lambda w, b, g: w.step(1 / 60)),
    ("skin", lambda w, b, g: w.add("ball")),
    ("position", lambda w, b, g: w.add(SKIN, position=(NAN, 0, 0))),
    ("velocity", lambda w, b, g: w.add(SKIN, velocity=(0, 0, INF))),
    ("in this world", lambda w, b, g: w.remove(Sphere((0, 0, 0), 1))),
    ("in a world already", lambda w, b, g: w.add_obstacle(w.obstacles[0])),
    ("radius", lambda w, b, g: w.add_obstacle(Sphere((0, 0, 0), -1))),
    ("normal", lambda w, b, g: w.add_obstacle(Plane((0, 0, 0), (0, 0, 0)))),
    ("side", lambda w, b, g: w.add_obstacle(Box((0, 0, 0), (1, 0, 1)))),
    ("rotation", lambda w, b, g: w.add_obstacle(Box((0, 0, 0), (1, 1, 1), rotation=np.ones((3, 3))))),
    ("distances", lambda w, b, g: w.add_obstacle(DistanceField(np.full((3, 3), NAN), (0, 0, 0), 1))),
    ("distances", lambda w, b, g: w.add_obstacle(DistanceField(np.ones(9), (0, 0, 0), 1))),
    ("floor", lambda w, b, g: World(floor=NAN)),
    ("subdivisions", lambda w, b, g: Skin.icosphere(12)),
    ("closed", lambda w, b, g: Skin(SKIN.vertices, SKIN.faces[1:])),
]


@pytest.mark.parametrize(("named", "mistake"), MISTAKES, ids=[named for named, _ in MISTAKES])
def test_a_refused_call_changes_nothing(named, mistake):
    outcomes = []
    for makes_mistake in (False, True):
        world = World()
        balloon = world.add(SKIN, position=(0, 0.15, 0))
        grab = balloon.grab(0)
        world.step(2)
        if makes_mistake:
            with pytest.raises(ValueError, match=named):
                mistake(world, balloon, grab)
        world.step(5)
        outcomes.append((len(world.balloons), len(world.obstacles), balloon.positions.tobytes()))
    assert outcomes[0] == outcomes[1]


def test_adding_and_removing_others_leaves_a_balloon_alone():
    outcomes = []
    for disturbed in (False, True):
        world = World()
        visitor = world.add(Skin.icosphere(3), position=(5, 1, 0)) if disturbed else None
        balloon = world.add(SKIN, position=(0, 0.2, 0))
        balloon.tie(0, (0, 0, 0), 0.3)
        world.step(20)
        if disturbed:
            world.remove(visitor)
            last_seen = visitor.positions
            world.add(SKIN, position=(-5, 1, 0))
        balloon.positions[:] = 0
        world.step(20)
        outcomes.append(balloon.positions.tobytes())
    assert outcomes[0] == outcomes[1]
    assert np.array_equal(visitor.positions, last_seen)


def test_what_cannot_change_is_refused_and_not_ignored():
    world = World()
    for thing, name in (
        (world, "floor"),
        (world.add(SKIN), "position"),
        (world.obstacles[0], "normal"),
        (Sphere((0, 0, 0), 1), "radius"),
        (Box((0, 0, 0), (1, 1, 1)), "size"),
    ):
        with pytest.raises(AttributeError, match=name):
            setattr(thing, name, 1)


def test_vectors_take_augmented_assignment_but_not_one_element():
    balloon, ball = World().add(SKIN), Sphere((1, 2, 3), 1)
    balloon.force += (1, 2, 3)
    balloon.force *= 2
    ball.position -= (1, 1, 1)
    assert (balloon.force.tolist(), ball.position.tolist()) == ([2, 4, 6], [0, 1, 2])
    assert type(balloon.force + 1) is np.ndarray and isinstance(balloon.force.sum(), float)
    with pytest.raises(ValueError, match="read-only"):
        balloon.force[0] = 1
    with pytest.raises(ValueError, match="force"):
        balloon.force += (NAN, 0, 0)


@pytest.mark.parametrize("twin_of", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copied_world_goes_on_like_the_original(twin_of):
    world = World()
    world.add_obstacle(Sphere((0.1, 0.3, 0), 0.2))
    world.add(SKIN).tie(0, (0, 1.2, 0), 0.5)
    world.add(SKIN, position=(0.1, 1.3, 0)).inflation = 1.5
    world.step(5)
    twin, start = twin_of(world), world.balloons[0].positions
    for each in (twin, world):
        assert np.array_equal(each.balloons[0].positions, start)
        each.wind, each.obstacles[1].position = (1, 0, 0), (0.1, 0.35, 0)
        each.balloons[0].apply_impulse((0, -0.01, 0))
        each.step(60)
    assert not np.allclose(world.balloons[0].positions, start, atol=0.05)
    for one, other in zip(world.balloons, twin.balloons, strict=True):
        assert np.array_equal(one.positions, other.positions)
