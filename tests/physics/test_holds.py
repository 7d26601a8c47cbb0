"""Holds against the closed forms of a damped spring, for any material."""

import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.linalg import expm
from scipy.spatial.transform import Rotation
from support.solver_checks import blown, fastest

from balloon_app import MATERIALS, Foil, Material, Plane, Rubber, Skin, Spring, World

BALL = Skin.icosphere(2)
EGG = Skin(BALL.vertices * (1.5, 0.7, 1) + np.outer(3 * BALL.vertices[:, 0] ** 2, (0, 1, 0)), BALL.faces)
ORIGIN, UPRIGHT = np.zeros(3), np.eye(3)


def turn(*vector):
    return Rotation.from_rotvec(vector).as_matrix()


def angles(balloon):
    return Rotation.from_matrix(balloon.rotation).as_rotvec()


def in_vacuum(position=ORIGIN, rotation=UPRIGHT, velocity=ORIGIN):
    """Nothing but the hold moves it, and gravity if the hold does not carry it."""
    world = World(floor=None, air=False)
    return world, world.add(BALL, position=position, velocity=velocity, rotation=rotation)


def track(world, read, ticks):
    values = []
    for _ in range(ticks):
        world.step()
        values.append(read())
    return np.array(values)


def oscillator(rate, ratio, times):
    """Let go from 1, at rest."""
    return np.array([expm(np.array([[0, 1], [-(rate**2), -2 * ratio * rate]]) * t)[0, 0] for t in times])


@pytest.mark.parametrize("rate", [2, 8, 25])
@pytest.mark.parametrize("ratio", [0.3, 1, 2])
def test_place_and_turn_follow_a_damped_oscillator(rate, ratio):
    world, balloon = in_vacuum((0.2, 0, 0), turn(0, 0, 0.8))
    spring = Spring.of(rate, ratio)
    balloon.hold(ORIGIN, UPRIGHT, spring=spring, turn_spring=spring)
    places, turns = track(world, lambda: (balloon.center[0] / 0.2, angles(balloon)[2] / 0.8), 90).T
    times = np.arange(1, 91) / 60
    # A step's impulse comes at its start, which puts the motion ahead by half a step: a substep for the
    # place, and a tick for the turn.
    assert places == approx(oscillator(rate, ratio, times + 1 / (120 * balloon.substeps)), abs=0.005)
    assert turns == approx(oscillator(rate, ratio, times + 1 / 120), abs=0.04)


def test_each_axis_has_its_own_spring_and_none_has_no_effect():
    world, balloon = in_vacuum((1, 1, 1), velocity=(0, 0, 2))
    balloon.hold(ORIGIN, spring=Spring((9, 36, 0), (3, 12, 4)), turn_spring=None)
    world.step(30)
    expected = oscillator(3, 0.5, [0.5])[0], oscillator(6, 1, [0.5])[0], 1 + 2 * (1 - np.exp(-2)) / 4
    assert balloon.center == approx(expected, abs=0.005)
    balloon.holds[0].spring, before = None, balloon.velocity
    world.step(30)
    assert balloon.velocity == approx(before, abs=1e-9)


def test_with_no_target_it_only_damps():
    world, balloon = in_vacuum()
    balloon.set_state(balloon.positions, (1, 0, 0) + np.cross((0, 2, 0), balloon.positions))
    balloon.hold(None, None, spring=Spring(100, 3), turn_spring=Spring(100, 2))
    world.step(60)
    assert balloon.velocity == approx((np.exp(-3), 0, 0), abs=1e-4)
    assert balloon.angular_velocity == approx((0, 2 * np.exp(-2), 0), abs=1e-3)


@pytest.mark.parametrize("rate", [20, 1e4])
def test_the_limit_caps_the_acceleration(rate):
    world, balloon = in_vacuum(rotation=turn(0, 3, 0))
    balloon.hold((60, 0, 80), UPRIGHT, spring=Spring.of(rate, 1, 5), turn_spring=Spring.of(rate, 1, 2))
    world.step(30)
    assert balloon.velocity == approx((1.5, 0, 2), rel=2e-3, abs=1e-6)
    assert balloon.angular_velocity == approx((0, -1, 0), abs=2e-3)


def test_no_hold_drives_a_balloon_faster_than_a_user_may_throw_it():
    world, balloon = in_vacuum()
    balloon.hold((0, 0, 500), spring=Spring.of(1e4))
    assert track(world, lambda: balloon.velocity[2], 60).max() == approx(1000)
    assert balloon.center == approx((0, 0, 500), abs=1e-6)


def test_springs_add_and_sag_by_the_weight_that_none_carries():
    world, balloon = in_vacuum()
    near = balloon.hold(ORIGIN, spring=Spring(30, 5), carries_weight=False)
    far = balloon.hold((1, 0, 0), spring=Spring(10, 8), carries_weight=False)
    world.step(240)
    assert balloon.center == approx((0.25, -9.81 / 40, 0), abs=1e-4)
    near.carries_weight = far.carries_weight = True
    world.step(240)
    assert balloon.center == approx((0.25, 0, 0), abs=1e-4)
    assert balloon.holds == (near, far)
    near.release(), far.release(), far.release()
    world.step(30)
    assert (balloon.holds, balloon.velocity[1]) == ((), approx(-9.81 / 2, rel=1e-3))


POWERS = st.floats(-1, 6).map(lambda power: 10**power)
VECTORS = st.tuples(*[st.floats(-1, 1)] * 3)


@given(
    st.floats(-1, 8).map(lambda power: 10**power), st.just(0.0) | POWERS, st.none() | POWERS, VECTORS, VECTORS
)
def test_no_spring_adds_energy(stiffness, damping, limit, place, tilt):
    world, balloon = in_vacuum(0.01 * np.array(place), turn(*(0.02 * np.array(tilt))))
    spring = Spring(stiffness, damping, limit or np.inf)
    balloon.hold(ORIGIN, UPRIGHT, spring=spring, turn_spring=spring)

    def energy(way, speed):
        """Past where the limit is reached, the potential goes on in a straight line."""
        way, knee = np.linalg.norm(way), spring.limit / stiffness
        return speed @ speed / 2 + stiffness * min(way, knee) * (way - min(way, knee) / 2)

    def energies():
        return energy(balloon.center, balloon.velocity), energy(angles(balloon), balloon.angular_velocity)

    history = np.vstack([energies(), track(world, energies, 60)])
    round_off = 1e-4 * history[0] + stiffness * 1e-11  # The vertices are float32.
    assert (np.diff(history, axis=0) <= round_off).all()


MAKERS = {
    "latex": lambda world: world.add(BALL),
    "a helium model": lambda world: world.add(EGG, MATERIALS["helium"]),
    "a blimp": lambda world: world.add(
        Skin.icosphere(2, 5), Material(20, 3000, gas_density=0.166), (0, 6, 0)
    ),
    "a tiny one": lambda world: world.add(Skin.icosphere(2, 0.01)),
    "lopsided foil": lambda world: world.add(EGG, Foil(contents="helium")),
    "rubber": lambda world: blown(world, 0.3, subdivisions=2, position=(0, 1, 0)),
    "a tube": lambda world: world.add(Skin.tube(0.3, 0.02, 200), Rubber()),
    "water": lambda world: blown(world, 200, Rubber(contents="water"), 2, 0.05, (0, 1, 0)),
}


@pytest.mark.parametrize("name", MAKERS)
@pytest.mark.parametrize("rotation", [turn(0.5, -1, 0.7), turn(0, np.pi, 0)], ids=["askew", "half a turn"])
def test_by_default_anything_goes_there_sleeps_and_gives_when_poked(name, rotation):
    world = World()
    balloon = MAKERS[name](world)
    place = balloon.center + np.array((1, 2, -1))
    balloon.hold(place, rotation)
    world.step(480)
    assert world.state.asleep[0]
    assert (balloon.center, balloon.rotation) == (approx(place, abs=2e-4), approx(rotation, abs=2e-3))
    balloon.apply_impulse(balloon.mass_matrix[0])
    strayed = track(world, lambda: balloon.center[0] - place[0], 120)
    assert 0.01 < strayed.max() <= 1 / (8 * np.e) and abs(strayed[-1]) < 1e-3


def test_the_stiffest_hold_cannot_pull_a_balloon_through_a_wall():
    world = World()
    world.add_obstacle(Plane((0.5, 0, 0), (-1, 0, 0)))
    balloon = world.add(BALL)
    hold = balloon.hold(
        (2, 1, 0), turn(0, 0, 2), spring=Spring.of(1e4, 0, 100), turn_spring=Spring.of(1e4, 0)
    )
    world.step(120)
    assert 0.45 < balloon.positions[:, 0].max() < 0.501 and fastest(balloon) < 1
    hold.position, hold.spring = (0, 1, 0), Spring.of(1e4, 50)
    world.step(120)
    assert balloon.center == approx((0, 1, 0), abs=1e-3) and balloon.undone_ticks == 0


def huddle(threads=1):
    world = World(threads=threads)
    places = [(0.25 * (index % 2) + index // 2, 1, 0.01 * index) for index in range(12)]
    holds = [world.add(Skin.icosphere(3), position=place).hold(place, UPRIGHT) for place in places]
    return world, holds


def test_moving_many_is_moving_each_on_any_threads_and_in_a_copy():
    (world, holds), (other, theirs) = huddle(), huddle(threads=4)
    world.step(5), other.step(5)
    twins = [copy.deepcopy(world), pickle.loads(pickle.dumps(world))]
    places, turns = world.state.centers + 0.3, Rotation.random(12, 1).as_matrix()
    for hold, place, rotation in zip(holds, places, turns, strict=True):
        hold.position, hold.rotation = place, rotation
    other.move_holds(theirs, places, turns)
    for twin in twins:
        twin.move_holds(np.array([hold.id for hold in holds])[::-1], places[::-1], turns[::-1])
    for each in (world, other, *twins):
        each.step(20)
        assert np.array_equal(each.state.offsets, world.state.offsets)
        assert np.array_equal(each.state.centers, world.state.centers)
    assert (world.state.centers[:, 1] > 1.2).all()


def test_moving_many_grabs_is_moving_each():
    worlds = World(), World()
    grabs = [[world.add(BALL, position=(x, 1, 0)).grab(0) for x in (0, 1, 2)] for world in worlds]
    targets = np.array([grab.target for grab in grabs[0]]) + (0, 0.3, 0.1)
    for grab, target in zip(grabs[0], targets, strict=True):
        grab.target = target
    worlds[1].move_grabs([grab.id for grab in grabs[1]][::-1], targets[::-1])
    for world in worlds:
        world.step(20)
    assert np.array_equal(*(world.state.centers for world in worlds))
    assert worlds[1].balloons[2].positions[0] == pytest.approx(targets[2], abs=0.02)
    grabs[1][0].release()
    with pytest.raises(ValueError, match="not released"):
        worlds[1].move_grabs([grabs[1][0].id], targets[:1])


def test_only_a_change_wakes_it():
    world = World()
    hold = world.add(BALL).hold((0, 1, 0), UPRIGHT)
    changes = [
        lambda x: setattr(hold, "position", (x, 1, 0)),
        lambda x: setattr(hold, "rotation", turn(x, 0, 0)),
        lambda x: setattr(hold, "spring", Spring.of(8 + x, 1, 50)),
        lambda x: world.move_holds([hold], positions=[(0.1, 1, x)]),
        lambda x: world.move_holds([hold], rotations=[turn(0.1, x, 0)]),
    ]
    for change in changes:
        world.step(180)
        for value in (0.0, 0.1):
            change(value)
            world.step()
            assert world.state.asleep[0] == (value == 0)


def test_a_hold_ends_with_its_balloon_and_belongs_to_one_world():
    (world, holds), (other, _) = huddle(), huddle()
    world.remove(balloon := world.balloons[0])
    assert balloon.holds == ()
    for mover, named in ((world, holds[:2]), (world, np.array([holds[0].id])), (other, holds[1:2])):
        with pytest.raises(ValueError, match="of this world and not released"):
            mover.move_holds(named, np.zeros((len(named), 3)))
    assert holds[1].position[1] == 1


@pytest.mark.parametrize("value", [-1, np.nan, np.inf, 1e9, "1", (1, 2), (1, 2, -3), None, [[1, 2, 3]]])
def test_springs_refuse_what_is_out_of_range(value):
    for name, make in {
        "stiffness": lambda: Spring(value, 1),
        "damping": lambda: Spring(1, value),
        "rate": lambda: Spring.of(value),
        "damping_ratio": lambda: Spring.of(1, value),
    }.items():
        with pytest.raises(ValueError, match=name):
            make()
