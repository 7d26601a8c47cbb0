"""Plump skins that meet on a plane, balloons that are pressed together, and large islands."""

import copy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import linprog
from scipy.spatial.transform import Rotation
from support.solver_checks import LATEX, blown, overlap

from balloon_app import Plane, Skin, Spring, World

BALL = Skin.icosphere(2)


def clearance(first, second):
    """The width of the widest slab between their vertices, to within a few percent; below 0 if they cross."""
    ours, theirs, line = first.positions, second.positions, second.center - first.center
    sides = np.block(
        [[ours, -np.ones((len(ours), 1)), 0 * ours[:, :1]], [-theirs, np.ones((len(theirs), 2))]]
    )
    best = linprog((0, 0, 0, 0, -1), sides, 0 * sides[:, 0], [(*line, 0, 0)], [line @ line], (None, None))
    return best.x[4] / np.linalg.norm(best.x[:3])


def partitions(balloon):
    return np.count_nonzero(balloon._collider.storage["patches.partitions"]["other"])


def forces(world):
    return np.linalg.norm(world.state.contacts.impulses, axis=1) * 60


@pytest.mark.parametrize("subdivisions", [2, 3])
def test_two_that_are_alike_press_each_other_as_one_presses_a_wall(subdivisions):
    found = []
    for sides in ((1,), (1, -1)):
        world = World((0, 0, 0), floor=None)
        if len(sides) == 1:
            world.add_obstacle(Plane((0, 0, 0), (1, 0, 0), friction=0))  # Mirror images do not rub.
        for side in sides:
            balloon = blown(
                world, 0.485, subdivisions=subdivisions, radius=0.03, position=(0.142 * side, 0, 0)
            )
            balloon.hold((0.115 * side, 0, 0), np.eye(3), spring=Spring.of(300))
        world.step(120)
        assert partitions(world.balloons[0]) == len(sides) - 1
        found.append((forces(world)[0], balloon.overpressure))
    assert found[0][0] > 5
    # On the wall it is free to roll, which brings other vertices of a coarse skin to bear.
    assert found[1] == approx(found[0], rel=0.1 if subdivisions == 2 else 0.02)
    force, pressure = found[1]  # A vertex on the rim counts in full, and a coarse patch is mostly rim.
    assert 1 < world.state.contacts.areas[0] * pressure / force < (2 if subdivisions == 2 else 1.4)


@settings(max_examples=12)
@given(st.floats(0.13, 0.41), st.floats(0.13, 0.41), st.integers(0, 999))
def test_pears_that_are_pressed_together_touch_and_do_not_cross(width, other_width, seed):
    world, turns = World(floor=None), Rotation.random(2, seed).as_matrix()
    for side, size, turn in zip((-1, 1), (width, other_width), turns, strict=True):
        pear = world.add_latex(size, position=(0.72 * side * size, 0, 0), rotation=turn, subdivisions=2)
        pear.hold((0.35 * side * size, 0, 0), turn, spring=Spring.of(60), turn_spring=Spring.of(30))
    world.step(45)
    assert partitions(world.balloons[0]) and forces(world)[0] > 0.1
    assert 0 < clearance(*world.balloons) < 0.01 * max(width, other_width)


@settings(max_examples=12)
@given(st.floats(0.3, 3), st.floats(0, 0.26), st.floats(-10, 10), st.floats(0, 1.5))
def test_a_collision_on_a_plane_keeps_both_momenta_and_adds_no_energy(speed, aside, spin, friction):
    world, material = World((0, 0, 0), floor=None, air=False), replace(LATEX, friction=friction)
    first = world.add(BALL, material, (0, 0, 0), (speed, 0, 0))
    second = world.add(BALL, material, (0.32, aside, 0))
    first.set_state(first.positions, np.cross((0, 0, spin), first.positions) + (speed, 0, 0))

    def totals():
        x, v = (
            np.vstack([first.positions, second.positions]),
            np.vstack([first.velocities, second.velocities]),
        )
        masses = np.concatenate([first.masses, second.masses])
        return masses @ v, masses @ np.cross(x, v), masses @ np.sum(v**2, axis=1)

    before, met = totals(), 0
    for _ in range(60):
        world.step()
        met += len(world.contacts)
        assert not world.contacts or clearance(first, second) > -0.001
    after, scale = totals(), first.inertia * speed
    assert met
    assert after[0] == approx(before[0], abs=1e-5 * scale)
    assert after[1] == approx(before[1], abs=0.01 * scale * 0.3)
    assert after[2] < before[2]


def test_a_hard_balloon_cups_a_soft_one():
    world = World((0, 0, 0), floor=None)
    soft, hard = (
        world.add(Skin.icosphere(3, 0.2), position=(0, 0, 0)),
        world.add_latex(0.2, position=(0.31, 0, 0)),
    )
    soft.hold((0, 0, 0), spring=Spring.of(30))
    hard.hold((0.22, 0, 0), np.eye(3), spring=Spring.of(30))
    world.step(90)
    assert clearance(soft, hard) < -0.005 and overlap(hard, soft) < 0.002


def garland(count, knots, friction=0.6, threads=1):
    """Clusters of four on a line, of three sizes, each pulled towards the line by its neck."""
    world, random = World(floor=None, threads=threads), np.random.default_rng(1)
    along = width = 0.0
    for number in range(count):
        if number % 4 == 0:
            width, last = random.choice([0.2, 0.28, 0.36]), width
            along += 0.39 * (width + last)
        turn = Rotation.from_euler("x", (number + number // 4 / 2) * np.pi / 2).as_matrix()
        place = (along, 0, 0) + 0.62 * width * turn[:, 1]
        pear = world.add_latex(width, position=place, rotation=turn, subdivisions=2)
        pear.material = replace(pear.material, substeps=14, friction=friction)
        pear.hold(place - 0.1 * width * turn[:, 1], turn, spring=Spring.of(100, 0.7))
        if knots:
            pear.grab(pear.knot)
    return world


def until_asleep(world, ticks):
    """Returns the most that were awake."""
    most = 0
    for _ in range(ticks):
        world.step()
        most = max(most, np.count_nonzero(~world.state.asleep))
        if world.state.asleep.all():
            return most
    raise AssertionError(f"{np.count_nonzero(~world.state.asleep)} are still awake")


@pytest.mark.parametrize("knots", [False, True])
def test_a_pressed_garland_sleeps_soon_and_a_poke_wakes_little_of_it(knots):
    world = garland(60, knots)
    until_asleep(world, 150)
    contacts, balloons = world.state.contacts, world.balloons
    assert np.percentile(forces(world), 80) > 5
    for row, other in list(zip(contacts.rows, contacts.other_rows, strict=True))[::8]:
        assert clearance(balloons[row], balloons[other]) > 0

    awake = copy.deepcopy(world)
    for one in (world, awake):
        one.balloons[30].apply_impulse((0, 0, 1.7 * balloons[30].inertia))
    assert until_asleep(world, 45) < 25
    while awake.time < world.time:
        for balloon in awake.balloons:
            balloon._collider.wake()
        awake.step()
    assert world.state.centers == approx(awake.state.centers, abs=1.5e-3)


def test_wedged_balloons_bear_the_true_pull_of_their_holds_and_close_a_gap():
    world = garland(20, False)
    until_asleep(world, 150)
    state, pushes = world.state, np.zeros((20, 3))
    np.add.at(pushes, state.contacts.rows, state.contacts.impulses * 60)
    np.add.at(pushes, state.contacts.other_rows, state.contacts.impulses * -60)
    targets = np.array([balloon.holds[0].position for balloon in world.balloons])
    pulls = 100**2 * state.inertias[:, None] * (targets - state.centers)
    assert pushes == approx(-pulls, abs=0.02 * np.abs(pulls).max())

    world.remove(world.balloons[9])
    world.step()
    until_asleep(world, 150)
    assert np.linalg.norm(world.state.centers - np.delete(state.centers, 9, axis=0), axis=1).max() > 0.005


def test_a_pressed_garland_that_is_kept_awake_does_not_walk():
    world, poses = garland(16, True, friction=2), []
    for _ in range(2):
        for _ in range(180):
            for balloon in world.balloons:
                balloon._collider.wake()
            world.step()
        poses.append(world.state)
    assert poses[1].centers == approx(poses[0].centers, abs=1e-3)
    assert poses[1].rotations == approx(poses[0].rotations, abs=0.03)


@pytest.mark.parametrize("distance", [0.16, 0.26])
def test_a_knot_that_is_tied_inside_a_neighbour_is_kept_out_of_it(distance):
    world, turn = World(floor=None), Rotation.from_euler("z", 0.4).as_matrix()
    for place in ((0, 0, 0), (0.03, distance, 0)):
        pear = world.add_latex(0.28, position=place, rotation=turn, subdivisions=2)
        pear.material = replace(pear.material, substeps=14)
        pear.hold(place, turn, spring=Spring.of(100, 0.7))
        pear.grab(pear.knot)
    until_asleep(world, 240)
    assert clearance(*world.balloons) > -5e-4


def test_a_wedged_skin_takes_few_substeps_by_default():
    world = garland(8, False)
    for balloon in world.balloons:
        balloon.material = replace(balloon.material, substeps=None)
    until_asleep(world, 180)
    assert {balloon.substeps for balloon in world.balloons} == {13}


def test_a_large_tied_island_is_shared_among_threads_and_goes_on_alike():
    worlds = [World(floor=None, threads=threads) for threads in (1, 3)]
    for world in worlds:
        random = np.random.default_rng(0)
        for number, cell in enumerate(np.ndindex(35, 2, 2)):
            balloon = world.add(BALL, position=0.29 * np.array(cell), velocity=random.normal(0, 0.4, 3))
            if number % 4 == 3:
                balloon.band(0, world.balloons[number - 1], 0, 0.2, 2.0, 0.01)
            elif number >= 4 and number % 4 == 0:  # One net from end to end.
                balloon.tie(0, (world.balloons[number - 4], 0), 0.28)
            elif number % 4 == 1:  # And small ones.
                balloon.tie(0, balloon.positions[0] + 0.05, 0.08)
                balloon.tie(1, balloon.positions[1] - 0.05, 0.08)
        world.step(10)
    assert world._solver._plan.tasks > 1
    worlds.append(copy.deepcopy(world))
    ends = [world.step(20) or world.state.centers.tolist() for world in worlds]
    assert ends[0] == ends[1] == ends[2]
    for string in world.balloons[68].strings:
        assert np.linalg.norm(string.points[0] - string.points[-1]) < 0.29
