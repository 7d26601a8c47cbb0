import importlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from pytest import approx
from support.solver_checks import KINDS, blown, fastest, lumpiness, radii, weightless

from balloon_app import MATERIALS, Material, Plane, Rubber, Skin, World
from balloon_app.physics.material import RANGES


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("velocity", [(0, -50, 0), (35, -35, 0), (0, -300, 0)])
def test_thrown_at_the_floor(kind, velocity):
    material, radius, air = KINDS[kind]
    world = World(air=air)
    balloon = world.add(Skin.icosphere(4, radius), material, (0, 1.2 * radius, 0))
    world.step(180)
    volume = balloon.volume
    balloon.set_state(balloon.positions + np.array([0, radius, 0]), np.tile(velocity, (2562, 1)))
    for _ in range(240):
        world.step()
        assert balloon.positions[:, 1].min() > -1e-4 * radius
    assert balloon.volume == approx(volume, rel=0.05)


ABUSES = {
    "random": lambda points, random: random.uniform(-1, 1, points.shape) * points.max(),
    "shuffled": lambda points, random: random.permutation(points),
    "scattered": lambda points, random: random.normal(0, 10, points.shape) * points.max(),
    "flat": lambda points, random: points * (1, 0, 1),
    "inside out": lambda points, random: -points,
    "a line": lambda points, random: points * (1, 0, 0),
    "a point": lambda points, random: points * 0,
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("subdivisions", [3, 4])
@pytest.mark.parametrize("abuse", ABUSES)
def test_round_again_in_five_seconds(kind, subdivisions, abuse):
    world, balloon = weightless(*KINDS[kind], subdivisions)
    world.step(120)
    volume, points = balloon.volume, balloon.positions
    balloon.set_state(ABUSES[abuse](points, np.random.default_rng(subdivisions)), 0 * points)
    world.step(300)
    assert balloon.volume == approx(volume, rel=0.01)
    assert lumpiness(balloon) < 0.01


def test_no_scramble_leaves_the_skin_thrashing():
    for seed in range(24):  # At the usual substep, about one in fifteen of these would never stop.
        world, balloon = weightless(*KINDS["classic"])
        points = np.random.default_rng(seed).uniform(-1, 1, (642, 3))
        balloon.set_state(points, 0 * points)
        world.step(300)
        assert lumpiness(balloon) < 0.005


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("distance", [1e3, 5e5])
def test_far_from_the_origin(kind, distance):
    material, radius, air = KINDS[kind]
    shapes = []
    for offset in (0.0, distance):
        world = World(floor=offset, air=air)
        balloon = world.add(Skin.icosphere(3, radius), material, np.array([0, 1.3 * radius, 0]) + offset)
        world.step(420)
        shapes.append((balloon.volume, balloon.center[1] - offset))
        assert fastest(balloon) < 0.05 * radius
    assert shapes[1] == approx(shapes[0], rel=1e-3)


@st.composite
def materials(draw):
    def pick(name):
        low, high, _ = RANGES[name]
        return (
            float(np.clip(np.exp(draw(st.floats(np.log(low), np.log(high)))), low, high))
            if low
            else draw(st.floats(low, high))
        )

    values = {name: pick(name) for name in RANGES}
    values["stiffness"] = values["mass"] * 10 ** draw(st.floats(0, 5))
    values["nrt"] = draw(st.none() | st.floats(0, 100).map(lambda area: area * values["stiffness"]))
    with suppress(ValueError):
        return Material(**values)
    assume(False)


@given(materials(), st.booleans())
def test_any_allowed_material_settles(material, air):
    world = World(air=air)
    balloon = world.add(Skin.icosphere(2), material, (0, 0.3, 0))
    world.add_obstacle(Plane((0, 80, 0), (0, -1, 0)))
    world.step(120)
    assert np.isfinite(balloon.positions).all()
    world.gravity = (0, 0, 0)
    world.step(2400)
    rigid = balloon.velocity + np.cross(balloon.angular_velocity, balloon.positions - balloon.center)
    assert np.abs(balloon.velocities - rigid).max() < 0.05 * max(radii(balloon).max(), 0.15)


FRACTION = st.floats(0, 1)
POINT = st.tuples(st.floats(-2, 2), st.floats(-1, 2), st.floats(-2, 2))
CONTROLS = st.one_of(
    st.tuples(st.just("inflation"), st.floats(0.4, 2.5)),
    st.tuples(st.just("region"), st.tuples(st.integers(0, 5), FRACTION, FRACTION)),
    st.tuples(st.just("taper"), FRACTION),
    st.tuples(st.just("fill"), FRACTION),
    st.tuples(
        st.just("material"), st.sampled_from([*MATERIALS.values(), Material(mass=1, stiffness=200, nrt=5)])
    ),
    st.tuples(st.just("kick"), POINT),
    st.tuples(st.just("grab"), st.tuples(st.integers(0, 641), POINT)),
)


def perform(balloon, control, value):
    if control == "region":
        balloon.set_region(*value)
    elif control == "kick":
        balloon.apply_impulse(np.array(value) * 10 * balloon.inertia)
    elif control == "grab":
        grab = balloon.grab(value[0])
        grab.target = value[1]
        return grab
    else:
        setattr(balloon, control, value)


@given(st.lists(st.tuples(CONTROLS, st.integers(0, 20)), min_size=3, max_size=14))
@example([(("inflation", 1.0), 11), (("inflation", 0.5), 7)])  # drifts on to the floor
@example([(("fill", 0.0), 0), (("grab", (184, (0.0, -1.0, 0.0))), 3), (("inflation", 2.0), 20)])
def test_any_sequence_of_controls_can_be_undone(script):
    world = World()
    balloon = world.add(Skin.icosphere(3))
    grabs, let_down = [], False
    for (control, value), ticks in script:
        grabs.append(perform(balloon, control, value))
        world.step(ticks)
        assert np.isfinite(balloon.velocities).all()
        let_down |= balloon.fill < 1
        dragged_under = any(grab.target[1] < 0 for grab in balloon.grabs)  # See "Limits" in docs/contact.md.
        dip = (0.05 if let_down else 0.01) if dragged_under else 1e-3
        assert balloon.positions[:, 1].min() > -dip
    for grab in filter(None, grabs):
        grab.release()
    balloon.material = replace(MATERIALS["latex"], bounce=0.3)
    balloon.inflation, balloon.taper, balloon.fill = 1, 0, 1
    for region in range(6):
        balloon.set_region(region)
    world.gravity = (0, 0, 0)
    world.step(420)
    balloon.apply_impulse(((0, 0.3, 0) - balloon.velocity) * balloon.inertia)  # The floor would flatten it.
    world.step(60)
    assert radii(balloon) == approx(0.15, rel=0.02)


def busy_world(threads):
    world = World(threads=threads)
    random = np.random.default_rng(5)
    for index in range(12):
        position = np.array([index // 2 * 2, 0.2 + 0.28 * (index % 2), 0]) + random.uniform(0, 0.05, 3)
        balloon = world.add(Skin.icosphere(3 + index % 2), position=position, velocity=random.normal(0, 1, 3))
        balloon.set_region(index % 6, bump=0.5, spike=index % 2)
    world.balloons[0].tie(3, (0, 0, 0), 0.4)
    return world


def test_same_commands_give_the_same_bits_on_any_number_of_threads():
    def outcome(threads, ticks_per_step):
        world = busy_world(threads)
        for _ in range(60 // ticks_per_step):
            world.step(ticks_per_step)
        return b"".join(
            balloon.positions.tobytes() + balloon.velocities.tobytes() for balloon in world.balloons
        )

    assert outcome(1, 1) == outcome(1, 60) == outcome(2, 4) == outcome(5, 1)


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 295, 700, 3423])
def test_random_commands_over_the_whole_permitted_range(seed, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts" / "benchmarks")
    episode = importlib.import_module("solver_abuse").Episode(seed)
    assert episode.run() is None
    assert episode.ticks > 30


@given(st.floats(-2.3, 2), st.tuples(*[st.floats(-1.7, 0)] * 3), st.sampled_from(sorted(MATERIALS)))
def test_a_skin_of_any_size_and_proportions_keeps_its_shape_and_rests(size, axes, name):
    ball, world = Skin.icosphere(2, max(10**size, 0.005)), World(gravity=(0, 0, 0), floor=None)
    balloon = world.add(Skin(ball.vertices * 10 ** np.array(axes), ball.faces), MATERIALS[name])
    start = balloon.positions
    balloon.set_state(
        start, np.random.default_rng(0).normal(0, 0.003 * np.ptp(start, axis=0).min(), start.shape)
    )
    world.step(120)
    assert np.abs(balloon.positions - start).max() < 0.01 * np.ptp(start, axis=0).max()
    assert fastest(balloon) < 0.02 * np.ptp(start, axis=0).max()


@pytest.mark.parametrize("axes", [(1, 1, 1), (1, 0.3, 0.3), (1, 0.5, 0.2)])
@pytest.mark.parametrize("radius", [2, 20, 100])
def test_a_blimp_of_party_latex_firms_under_its_own_lift(radius, axes):
    ball, world = Skin.icosphere(2, radius), World()
    balloon = world.add(Skin(ball.vertices * axes, ball.faces), MATERIALS["helium"], (0, 2 * radius, 0))
    volume = balloon.volume
    world.step(600)
    assert balloon.velocity[1] > 3
    assert balloon.volume == approx(volume, rel=0.03)
    assert radii(balloon).max() < 1.2 * radius


@pytest.mark.parametrize("force", [1, 30, 1000])
def test_a_great_force_leaves_it_a_ball(force):
    world, balloon = weightless(subdivisions=2)
    volume, balloon.force = balloon.volume, (force, 0, 0)
    world.step(120)
    assert balloon.volume == approx(volume, rel=0.08)
    assert lumpiness(balloon) < 0.1


@pytest.mark.parametrize("scrambled", [False, True])
@pytest.mark.parametrize("contents", ["air", "water"])
def test_real_rubber_survives_the_floor_and_a_scramble(contents, scrambled):
    world = World(gravity=(0, 0, 0))
    balloon = blown(world, 0.1 if contents == "air" else 30, Rubber(contents=contents), position=(0, 0.5, 0))
    world.step(30)
    volume, points = balloon.volume, balloon.positions
    if scrambled:
        balloon.set_state(np.random.default_rng(0).permutation(points), 0 * points)
    else:
        balloon.apply_impulse((0, -30 * balloon.inertia, 0))
    world.step(150)
    balloon.set_pose(balloon.center)  # It may come off spinning fast enough to flatten water.
    world.step(150)
    assert balloon.volume == approx(volume, rel=0.01)
    assert lumpiness(balloon) < 0.02 and balloon.positions[:, 1].min() > -1e-4


@pytest.mark.parametrize("air", [False, True])
def test_the_greatest_force_drives_it_at_the_top_speed_and_no_tick_is_undone(air):
    world, balloon = weightless(air=air, subdivisions=2)
    balloon.force = (1e6, 0, 0)
    world.step(5)
    assert 1e3 < balloon.velocity[0] <= 1e4 and balloon.undone_ticks == 0


def test_air_that_returns_to_a_vacuum_is_displaced_only_by_what_a_skin_could_hold():
    world = World(air=False)
    balloon = world.add(Skin.icosphere(2), position=(0, 1, 0))
    balloon.fill = 0.5
    world.step(60)
    world.air_pressure = 101_325
    assert max(world.step() or balloon.inertia for _ in range(5)) < 0.2
    assert balloon.undone_ticks == 0


def test_a_heavy_thin_skin_that_is_driven_into_the_floor_is_not_flung_off_it():
    world = World()
    balloon = world.add(Skin.tube(0.1, 0.01, 150), position=(0, 0.06, 0))
    balloon.force = (3e3, -1e4, 0)
    world.step(10)
    assert balloon.undone_ticks == 0 and balloon.center[1] < 0.5
