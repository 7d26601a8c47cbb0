"""Nothing that is left alone gains energy."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq
from scipy.spatial.transform import Rotation
from support.energy import energy
from support.solver_checks import disc

from balloon_app import MATERIALS, Box, Capsule, Foil, Skin, Sphere, Spring, World

BALL = Skin.icosphere(2, 0.14)
PILLOW = disc(0.17, 200)


def pearls(count, real, link=0.4):
    """Helium balloons, tied knot to knot in a half circle."""
    world, turn = World(floor=None), np.linspace(0, np.pi, count + 2)
    points = link / 2 / np.sin(turn[1] / 2) * np.c_[np.cos(turn), np.sin(turn), 0 * turn]
    anchor, strings = tuple(points[0]), []
    for point in points[1:-1]:
        balloon = (
            world.add_latex(0.28, "helium", subdivisions=2) if real else world.add(BALL, MATERIALS["helium"])
        )
        balloon.set_pose(balloon.center + point - balloon.positions[balloon.knot])
        strings.append(balloon.tie(balloon.knot, anchor, link))
        anchor = (balloon, balloon.knot)
    return world, [*strings, balloon.tie(balloon.knot, tuple(points[-1]), link)], 2 * points[0, 0]


@pytest.mark.parametrize(("count", "real"), [(3, False), (11, False), (40, False), (5, True)])
def test_a_chain_comes_to_rest_as_a_catenary(count, real):
    world, strings, span = pearls(count, real)
    world.step(25 * 60)
    lifts = -9.81 * world.balloons[0].apparent_mass * (count / 2 - np.arange(count + 1))
    pull = brentq(lambda pull: np.sum(0.4 * pull / np.hypot(pull, lifts)) - span, 1e-6, 1e3)
    heights = np.cumsum(0.4 * lifts / np.hypot(pull, lifts))[:-1]
    assert [balloon.positions[balloon.knot, 1] for balloon in world.balloons] == approx(heights, abs=0.01)
    assert [string.tension for string in strings] == approx(np.hypot(pull, lifts), rel=0.03)
    assert np.abs(world.state.velocities).max() < 0.04 and np.abs(world.state.angular_velocities).max() < 0.3


@pytest.mark.parametrize(("count", "link"), [(11, 0.15), (30, 0.2), (30, 0.25)])
def test_a_chain_of_balloons_that_press_on_one_another_comes_to_rest(count, link):
    world = pearls(count, False, link)[0]
    world.step(25 * 60)
    assert len(world.contacts) >= count / 2
    assert max(world.step(30) or np.abs(world.state.velocities).max() for _ in range(6)) < 0.04


def add_balloon(world, kind, gas, at):
    if kind == "soft":
        return world.add(BALL, MATERIALS["latex" if gas == "air" else gas], at)
    if kind == "latex":
        return world.add_latex(0.26, gas, at, subdivisions=2)
    return world.add(PILLOW, Foil(contents=gas), at)


def random_world(seed, kinds):
    world, random = World(), np.random.default_rng(seed)
    places = iter(random.permutation(np.mgrid[0:3, 1:3, 0:3].reshape(3, -1).T) * 0.4)
    for _ in range(random.integers(3, 7)):
        at = next(places)
        add_balloon(world, random.choice(kinds), random.choice(["air", "helium", "helium"]), at).hold(at)
    world.step(160 if "foil" in kinds else 40)  # A pump does work.
    anchors = [((0.36, 0.0, 0.36), np.array((0.36, 0.0, 0.36)))]
    for _ in range(random.integers(1, 4)):
        at, size = next(places), random.uniform(0.08, 0.16)
        shapes = Box(at, (size, 0.1, 0.08)), Sphere(at, size / 2), Capsule(at, 0.03, size)
        mass, bounce = 10 ** random.uniform(-2.5, -1.3), random.uniform(0, 0.6)
        body = world.add_body(shapes[random.integers(3)], mass, bounce=bounce)
        body.rotation, body.angular_velocity = Rotation.random(rng=random).as_matrix(), random.normal(0, 3, 3)
        anchors.append((body, at))
    for balloon in world.balloons:
        balloon.holds[0].release()
        balloon.apply_impulse(random.normal(0, 0.5, 3) * balloon.inertia)
        knot = balloon.positions[balloon.knot]
        for number in random.permutation(len(anchors))[: random.integers(1, 3)]:
            anchor, at = anchors[number]
            balloon.tie(balloon.knot, anchor, np.linalg.norm(at - knot) * random.uniform(1, 1.2))
        anchors.append(((balloon, balloon.knot), knot))
        if random.random() < 0.2:
            spring = Spring.of(4, 0.1)
            balloon.hold(balloon.center + 0.1, spring=spring, turn_spring=None, carries_weight=False)
    return world


WORLDS = [(seed, kinds) for kinds in ("soft", "latex", "foil", "soft latex foil") for seed in range(3)]
KNOT_DRAGGED_INTO_A_NEIGHBOUR, SOFT_BESIDE_A_FINER_SKIN = (22, "soft"), (29, "soft latex foil")


@pytest.mark.parametrize(
    ("seed", "kinds"), [*WORLDS, KNOT_DRAGGED_INTO_A_NEIGHBOUR, SOFT_BESIDE_A_FINER_SKIN]
)
def test_the_energy_of_a_world_that_nothing_drives_never_rises(seed, kinds):
    world = random_world(seed, kinds.split())
    usual = world.state.overpressures
    energies = np.array([world.step(6) or energy(world, usual) for _ in range(70)])
    rise = np.max(energies - np.minimum.accumulate(energies))
    # Vertices are float32, and all but a trace of the energy is in stretched skins.
    assert rise < np.finfo(np.float32).eps * np.abs(energies).max()
    assert np.ptp(energies) > 1000 * rise + 0.01
