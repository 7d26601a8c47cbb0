"""The world as arrays, against the properties of single balloons; and setting things in plain ways."""

import copy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial.transform import Rotation
from support.solver_checks import fastest, space

from balloon_app import MATERIALS, Box, Foil, Material, Rubber, Skin, World

BALL = Skin.icosphere(2)
SKINS = [BALL, Skin.icosphere(1, 0.1), Skin(BALL.vertices * (1.4, 0.5, 1), BALL.faces)]
KINDS = [MATERIALS["latex"], MATERIALS["helium"], Rubber(), Foil()]
TURN = Rotation.from_rotvec((1, -2, 0.5)).as_matrix()
PROPERTIES = {
    "ids": "id",
    "centers": "center",
    "velocities": "velocity",
    "angular_velocities": "angular_velocity",
    "overpressures": "overpressure",
    "moles": "moles",
    "inertias": "inertia",
    "apparent_masses": "apparent_mass",
    "scales": "scale",
}


def lengths(points, skin):
    return np.linalg.norm(np.subtract(*points[skin.edges.T]), axis=1)


def check(world):
    state, balloons = world.state, world.balloons
    assert world.state is state and len(state.starts) == len(balloons) + 1
    for array, single in PROPERTIES.items():
        assert getattr(state, array).tolist() == [np.array(getattr(b, single)).tolist() for b in balloons]
    for row, balloon in enumerate(balloons):
        arms, masses = balloon.positions - balloon.center, balloon.masses
        assert state.offsets[state.starts[row] : state.starts[row + 1]] == approx(arms, abs=1e-9)
        assert state.rotations[row] == approx(balloon.rotation, abs=1e-5)
        assert state.volumes[row] == approx(balloon.volume, rel=1e-5, abs=1e-9)
        assert state.reaches[row] == approx(np.linalg.norm(arms, axis=1).max())
        tensor = np.sum(masses @ arms**2) * np.eye(3) - arms.T * masses @ arms
        tensor *= np.trace(state.inertia_tensors[row]) / np.trace(tensor)  # test_air.py has how much turns.
        assert state.inertia_tensors[row] == approx(tensor, abs=1e-5 * tensor.max())
        unscaled = lengths(balloon.rest_shape / balloon.scale, balloon.skin)
        assert unscaled * state.rest_scales[row] == approx(balloon.rest_lengths)
        now, rest = (
            np.bincount(balloon.skin.edges.ravel(), each.repeat(2))
            for each in (lengths(arms, balloon.skin), balloon.rest_lengths)
        )
        assert state.stretches[row] == approx((now / rest).max(), rel=1e-5)
    strings = sorted({string for balloon in balloons for string in balloon.strings}, key=lambda s: s.id)
    assert state.string_ids.tolist() == [string.id for string in strings]
    for row, string in enumerate(strings):
        assert np.array_equal(state.string_points[row], string.points)
        assert state.string_tied[row] == (string.anchor is not None)
        assert string in balloons[state.string_rows[row]].strings


def reshape(world, balloon, number):
    if not isinstance(balloon.material, Foil):
        balloon.set_region(number % 6, bump=1)


def swell(world, balloon, number):
    if isinstance(balloon.material, Material):
        balloon.inflation, balloon.fill = 1.3, number % 3 * 0.7 + 0.1
    else:
        balloon.moles *= 1.2


CHANGES = [
    lambda w, b, n: w.step(n % 7),
    lambda w, b, n: w.step(),
    lambda w, b, n: w.add(SKINS[n % 3], KINDS[n % 4], (0.1 * (n % 5), 0.3, 0), rotation=TURN),
    lambda w, b, n: w.add_body(Box((0, 0.6, 0), (0.1, 0.1, 0.1)), 0.01),
    lambda w, b, n: w.remove(b) if len(w.balloons) > 1 else None,
    lambda w, b, n: b.apply_impulse((0, b.inertia, 0)),
    lambda w, b, n: b.set_state(b.positions @ TURN * (1, 0.9, 1) + (0, 1, 0), b.positions),
    lambda w, b, n: b.set_pose((0, 1, 0), TURN),
    lambda w, b, n: b.finish_easing(),
    lambda w, b, n: setattr(b, "material", KINDS[n % 4]),
    lambda w, b, n: setattr(w, "air_pressure", 9e4 + 100 * n),
    lambda w, b, n: b.tie(n % 12, [None, (0, 0, 0), (w.balloons[0], 20)][n % 3], 2.0),
    lambda w, b, n: [setattr(string, "anchor", None) for string in b.strings],
    lambda w, b, n: [string.release() for string in b.strings],
    reshape,
    swell,
]


def by_id(state, name):
    parts = np.split(state.offsets, state.starts[1:-1]) if name == "offsets" else getattr(state, name)
    return dict(zip(state.ids.tolist(), parts, strict=True))


@given(st.lists(st.tuples(st.sampled_from(CHANGES), st.integers(0, 59)), min_size=12, max_size=24))
def test_after_any_change_the_arrays_are_the_properties_and_an_old_state_is_as_it_was(changes):
    world = World()
    world.add(BALL, position=(0, 0.14, 0)).tie(0, (0, 0, 0), 1.0)
    for change, number in changes:
        before, kept = world.state, copy.deepcopy(vars(world.state))
        rest = {balloon.id: balloon.rest_shape / balloon.scale for balloon in world.balloons}
        change(world, world.balloons[number % len(world.balloons)], number)
        check(world)
        assert all(np.array_equal(array, vars(before)[name]) for name, array in kept.items())
        for balloon in (balloon for balloon in world.balloons if balloon.id in rest):
            old, new = (
                {name: by_id(state, name)[balloon.id] for name in ("revisions", "shape_revisions", "offsets")}
                for state in (before, world.state)
            )
            assert old["revisions"] != new["revisions"] or np.array_equal(old["offsets"], new["offsets"])
            shapes = (
                lengths(s, balloon.skin) for s in (rest[balloon.id], balloon.rest_shape / balloon.scale)
            )
            assert (old["shape_revisions"] == new["shape_revisions"]) == np.allclose(*shapes, 1e-12, 0)


def pile():
    world = World()
    world.add_body(Box((0.15, 0.05, 0), (0.1, 0.1, 0.1)), 0.1)
    for index in range(4):
        world.add(BALL, position=(0.1 * (index % 2), 0.15 + 0.25 * index, 0.02 * index))
    return world


def test_contacts_are_those_of_the_last_tick():
    world, others = pile(), set()
    for _ in range(60):
        world.step()
        arrays, rows = world.state.contacts, {balloon: row for row, balloon in enumerate(world.balloons)}
        assert arrays.rows.tolist() == [rows[contact.balloon] for contact in world.contacts]
        assert arrays.other_rows.tolist() == [rows.get(contact.other, -1) for contact in world.contacts]
        assert arrays.other_ids.tolist() == [contact.other.id for contact in world.contacts]
        for name in ("position", "impulse", "slip", "normal"):
            singles = [np.array(getattr(contact, name)).tolist() for contact in world.contacts]
            assert getattr(arrays, name + "s").tolist() == singles
        others |= {type(contact.other).__name__ for contact in world.contacts}
    assert others == {"Balloon", "Body", "Plane"}
    gone = world.contacts[0].balloon
    world.remove(gone)
    left = [contact.balloon for contact in world.contacts if gone not in (contact.balloon, contact.other)]
    assert [world.balloons[row] for row in world.state.contacts.rows] == left


def test_reading_changes_nothing_and_nothing_can_be_written():
    watched, unwatched = pile(), pile()
    for world in (watched, unwatched):
        world.balloons[3].hold((1, 1, 0), TURN)
    for _ in range(30):
        check(watched)
        watched.step()
    unwatched.step(30)
    assert np.array_equal(watched.state.offsets, unwatched.state.offsets)
    arrays = [*vars(watched.state.contacts).values()]
    arrays += [getattr(watched.state, name) for name in type(watched.state).__annotations__ if name[0] != "_"]
    assert all(array.flags.c_contiguous and not array.flags.writeable for array in arrays)
    with pytest.raises(AttributeError, match="centers"):
        watched.state.centers = 0


def test_an_empty_world_has_empty_arrays():
    world = World()
    world.set_loads(np.zeros((0, 3)))
    world.move_holds([])
    world.step()
    state = world.state
    assert (state.rotations.shape, state.offsets.shape, state.contacts.rows.shape) == (
        (0, 3, 3),
        (0, 3),
        (0,),
    )


@pytest.mark.parametrize("squash", [(1, 1, 0), (1, 0, 0), (1, -0.5, 1)], ids=["flat", "a line", "inside out"])
def test_a_mangled_skin_still_has_the_best_rotation(squash):
    world = space()
    balloon = world.add(SKINS[2])
    balloon.set_state(balloon.skin.vertices * squash @ TURN.T, 0 * balloon.positions)
    found, arms = world.state.rotations[0], world.state.offsets
    assert (found @ found.T, np.linalg.det(found)) == (approx(np.eye(3)), approx(1))
    ours, best = (
        balloon.masses @ (arms * (balloon.rest_shape @ r.T)).sum(1) for r in (found, balloon.rotation)
    )
    assert ours == approx(best, rel=1e-6)


def test_loads_in_bulk_are_loads_on_each():
    one, other = pile(), pile()
    loads = np.random.default_rng(0).normal(size=(3, 4, 3)) * np.array([0.01, 1e-4, 1])[:, None, None]
    one.set_loads(forces=loads[0], winds=loads[2])
    one.set_loads(torques=loads[1])
    for balloon, own in zip(other.balloons, loads.transpose(1, 0, 2), strict=True):
        balloon.force, balloon.torque, balloon.wind = own
    one.step(20), other.step(20)
    assert np.array_equal(one.state.offsets, other.state.offsets)


def test_a_sleeper_is_not_read_again_nor_woken_by_what_it_already_has():
    world = World()
    balloons = [world.add(BALL, position=(x, 0.15, 0)) for x in (0, 1)]
    for _ in range(240):
        check(world) if world.time > 3.9 else None
        world.set_loads(-np.zeros((2, 3)), np.zeros((2, 3)), np.zeros((2, 3)))
        balloons[0].inflation = balloons[0].fill = 1
        before = world.state
        world.step()
    assert world.state.asleep.all() and world.state.offsets is before.offsets
    world.set_loads(forces=[(0, 0, 0), (0, 0.1, 0)])
    world.step()
    check(world)
    assert (
        world.state.asleep.tolist() == (world.state.revisions == before.revisions).tolist() == [True, False]
    )


def test_a_pose_is_set_rigidly_and_a_new_balloon_can_be_turned():
    world = space()
    balloon = world.add(SKINS[2], position=(1, 2, 3), rotation=TURN)
    assert balloon.positions == approx(balloon.skin.vertices @ TURN.T + (1, 2, 3), abs=1e-7)
    balloon.grab(0).target = (1, 3, 3)
    world.step(3)
    shape = (balloon.positions - balloon.center) @ balloon.rotation
    balloon.set_pose((0, 5, 0), TURN.T)
    assert balloon.positions == approx(shape @ TURN + (0, 5, 0), abs=1e-6) and fastest(balloon) < 1e-12
    balloon.set_pose((1, 1, 1), velocity=(0, 2, 0))
    assert (balloon.rotation, balloon.velocity) == (approx(TURN.T, abs=1e-6), approx((0, 2, 0)))


def test_a_fill_above_one_is_more_gas_and_swells_it_as_heat_would():
    world, latex = space(), MATERIALS["latex"]
    usual, full = (world.add(BALL, position=(x, 0, 0)) for x in (0, 1))
    hot = world.add(BALL, replace(latex, temperature=1.5 * latex.temperature), (2, 0, 0))
    full.fill = 1.5
    world.step(180)
    assert world.state.fills.tolist() == [1, 1.5, 1] and full.material == latex
    assert (full.moles, full.volume) == (approx(1.5 * usual.moles), approx(hot.volume, rel=1e-4))
    assert full.apparent_mass == approx(usual.apparent_mass, rel=0.01)


def test_an_emptied_foil_can_be_pumped_again():
    world = space()
    foil = world.add(SKINS[2], Foil())
    world.step(180)
    moles = foil.moles
    foil.moles = 0.6 * moles
    world.step(90)
    assert foil.overpressure < 10
    foil.pump()
    world.step(180)
    assert (foil.overpressure, foil.moles) == (approx(300, rel=0.05), approx(moles, rel=0.02))


def test_rubber_takes_the_substeps_and_damping_that_it_is_given():
    world = space()
    rubbers = Rubber(substeps=9, damping=1, damping_ratio=0), Rubber(substeps=9, damping=9, damping_ratio=0)
    lively, dull = (world.add(BALL, rubber, (x, 0, 0)) for x, rubber in enumerate(rubbers))
    for balloon in (lively, dull):
        balloon.moles *= 4
        balloon.finish_easing()
    world.step(120)
    for balloon in (lively, dull):
        balloon.set_state(balloon.positions, (balloon.positions - balloon.center) * (-1, 2, -1))
    world.step(30)
    speeds = [(world.step(), fastest(lively), fastest(dull))[1:] for _ in range(20)]
    assert lively.substeps == 9 and np.divide(*np.max(speeds, axis=0)) > 4
