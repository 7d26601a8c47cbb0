import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation
from support.solver_checks import RADIUS, momentum, weightless

from balloon_app import Box, DistanceField, Plane, Rubber, Skin, Sphere, World

TILT = Rotation.from_euler("xyz", (20, 35, 50), degrees=True).as_matrix()
SHAPES = {"box": lambda at: Box(at, (0.1, 0.12, 0.08)), "sphere": lambda at: Sphere(at, 0.05)}


def corners(body):
    signs = np.mgrid[-1:2:2, -1:2:2, -1:2:2].reshape(3, -1).T
    return body.position + signs * body.shape.size / 2 @ body.rotation.T


def test_a_body_falls_freely_and_all_of_it_can_be_set():
    world = World(floor=None)
    body = world.add_body(Box((0, 0, 0), (1, 2, 3)), mass=2)
    body.position, body.velocity, body.rotation = (1, 2, 3), (1, 0, 0), TILT
    body.angular_velocity = (0, 0, 1)
    body.apply_impulse((0, 0, 4))
    world.step(60)
    assert body.velocity == approx((1, -9.81, 2))
    assert body.position == approx((2, 2 - 9.81 / 2, 5), abs=0.02)
    assert body.rotation == approx(Rotation.from_rotvec((0, 0, 1)).as_matrix() @ TILT)
    assert (world.bodies, world.obstacles) == ((body,), ())
    world.remove(body)
    world.step()
    assert body.velocity == approx((1, -9.81, 2))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("mass", [0.002, 0.1])
@pytest.mark.parametrize("rubber", [False, True])
def test_a_blow_between_a_body_and_a_balloon_keeps_momentum(shape, mass, rubber):
    world = World((0, 0, 0), None, air=rubber)
    if rubber:
        balloon = world.add(Skin.icosphere(3, 0.025), Rubber(), (0, 0, 0))
        balloon.moles = 0.25
        balloon.finish_easing()
    else:
        balloon = world.add(Skin.icosphere(3), position=(0, 0, 0))
    body = world.add_body(SHAPES[shape]((-0.22, 0.03, 0)), mass)
    body.velocity = (2, 0, 0)
    world.step(8)
    given = sum(contact.impulse for contact in world.contacts if contact.other is body)
    assert given == approx(mass * ((2, 0, 0) - body.velocity), abs=1e-7)
    assert body.velocity[0] < 1.99
    if not rubber:  # which needs air, and so feels drag
        assert momentum(balloon) == approx(given, abs=2e-3 * mass)
    assert balloon.inertia * balloon.velocity[0] == approx(given[0], rel=0.2 if rubber else 0.1)


@pytest.mark.parametrize("height", [0.36, 0.6, 1.5])
def test_a_box_dropped_on_a_balloon_never_comes_back_higher(height):
    world = World()
    balloon = world.add(Skin.icosphere(3), position=(0, RADIUS, 0))
    box = world.add_body(Box((0, height, 0), (0.2, 0.1, 0.2)), 0.1)
    heights = [world.step() or box.position[1] for _ in range(150)]
    assert max(heights) < height
    assert min(heights) > 0.0499
    assert balloon.volume == approx(4 / 3 * np.pi * RADIUS**3, rel=0.05)


def level_field():
    return DistanceField(np.mgrid[-9:9:0.1, -0.2:1:0.1, -9:9:0.1][1], (-9, -0.2, -9), 0.1)


GROUNDS = {
    "plane": lambda: Plane((0, 0, 0), (0, 1, 0)),
    "box": lambda: Box((0, -0.005, 0), (40, 0.01, 40)),
    "field": level_field,
}


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize("speed", [0, 20])
def test_a_tumbling_box_comes_to_rest_on_a_side(ground, speed):
    world = World(floor=None)
    world.add_obstacle(GROUNDS[ground]())
    box = world.add_body(Box((0, 0.3, 0), (0.1, 0.12, 0.08), rotation=TILT), 0.05)
    box.velocity = (0, -speed, 0)
    for _ in range(180):
        world.step()
        assert corners(box)[:, 1].min() > -0.003
    assert np.sort(corners(box)[:, 1])[:4] == approx(0, abs=1e-4)
    assert not box.velocity.any()


@pytest.mark.parametrize(("degrees", "slides"), [(25, False), (36, True)])
def test_a_box_on_a_slope_follows_coulombs_law(degrees, slides):
    angle, world = np.radians(degrees), World()
    world.gravity = 9.81 * np.array([np.sin(angle), -np.cos(angle), 0])
    box = world.add_body(Box((0, 0.02, 0), (0.2, 0.04, 0.2)), 1)
    world.step(60)
    assert box.velocity[0] == approx(slides * 9.81 * (np.sin(angle) - 0.6 * np.cos(angle)), abs=0.01)


def test_a_sliding_ball_ends_by_rolling_at_five_sevenths_of_its_speed():
    world = World()
    ball = world.add_body(Sphere((0, 0.1, 0), 0.1), 1)
    ball.velocity = (3, 0, 0)
    world.step(12)
    assert ball.velocity[0] == approx(3 * 5 / 7, rel=0.02)
    assert ball.angular_velocity[2] == approx(-ball.velocity[0] / 0.1, rel=0.01)


@pytest.mark.parametrize("masses", [(1, 1, 1), (0.005, 0.1, 2), (2, 0.1, 0.005)])
@pytest.mark.parametrize("turn", [0, 45])
def test_a_short_stack_stands_whatever_its_masses(masses, turn):
    world = World()
    boxes = [
        world.add_body(
            Box(
                (0, 0.06 + 0.11 * level, 0),
                (0.2, 0.1, 0.2),
                rotation=Rotation.from_euler("y", turn * level, degrees=True).as_matrix(),
            ),
            mass,
        )
        for level, mass in enumerate(masses)
    ]
    world.step(180)
    for level, box in enumerate(boxes):
        assert box.position[1] == approx(0.05 + 0.1 * level, abs=0.002)
        assert np.abs(box.position[::2]).max() < 0.01 and np.abs(box.velocity).max() < 0.01


@pytest.mark.parametrize("first", SHAPES)
@pytest.mark.parametrize("second", SHAPES)
@pytest.mark.parametrize("speed", [1, 40])
def test_bodies_do_not_pass_through_each_other(first, second, speed):
    world = World((0, 0, 0), None)
    one, other = world.add_body(SHAPES[first]((-0.2, 0, 0)), 1), world.add_body(SHAPES[second]((0, 0, 0)), 3)
    one.rotation, other.rotation, one.velocity = TILT, TILT.T, (speed, 0, 0)
    for _ in range(20):
        world.step()
        assert np.linalg.norm(one.position - other.position) > 0.079
    assert one.velocity + 3 * other.velocity == approx((speed, 0, 0), abs=1e-9)
    assert other.velocity[0] > 0.15 * speed


def test_bad_bodies_are_refused_and_change_nothing():
    world, balloon = weightless()
    box = Box((1, 0, 0), (1, 1, 1))
    for named, shape, mass in (
        ("mass", box, 0),
        ("mass", box, np.nan),
        ("shape", Plane((0, 0, 0), (0, 1, 0)), 1),
    ):
        with pytest.raises(ValueError, match=named):
            world.add_body(shape, mass)
    body = world.add_body(box, 1)
    for mistake in (lambda: world.add_body(box, 1), lambda: world.add_obstacle(box)):
        with pytest.raises(ValueError, match="in a world already"):
            mistake()
    for anchor in (box, balloon, (balloon, 10**6), (body, (0, 0)), World().add_body(Sphere((0, 0, 0), 1), 1)):
        with pytest.raises(ValueError, match="anchor"):
            balloon.tie(0, anchor, 1)
    assert (world.bodies, balloon.strings) == ((body,), ())
