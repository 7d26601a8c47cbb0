import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation
from support.solver_checks import RADIUS, momentum, weightless

from balloon_app import Box, Capsule, DistanceField, Plane, Rubber, Skin, Sphere, World

TILT = Rotation.from_euler("xyz", (20, 35, 50), degrees=True).as_matrix()
SHAPES = {
    "capsule": lambda at: Capsule(at, 0.04, 0.12),
    "box": lambda at: Box(at, (0.1, 0.12, 0.08)),
    "sphere": lambda at: Sphere(at, 0.05),
}


def corners(body):
    signs = np.mgrid[-1:2:2, -1:2:2, -1:2:2].reshape(3, -1).T
    return body.position + signs * body.shape.size / 2 @ body.rotation.T


def test_a_body_falls_freely_and_all_of_it_can_be_set():
    world = World(floor=None, air=False)
    body = world.add_body(Box((0, 0, 0), (2, 2, 2)), mass=2)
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
    drag = 8 / 60 * 0.5 * 1.204 * 1.1 * 0.012 * 2**2 * rubber  # N·s, at the most
    assert given == approx(mass * ((2, 0, 0) - body.velocity), abs=1e-7 + drag)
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
    world = World((0, 0, 0), None, air=False)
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


@pytest.mark.parametrize("drop", [0, 0.01])
def test_ten_cubes_stand(drop):
    world, random = World(), np.random.default_rng(0)
    for level in range(10):
        turn = Rotation.from_euler("y", random.normal(0, 20 * drop)).as_matrix()
        at = (random.normal(0, 0.3 * drop), 0.05 + (0.1 + drop) * level, 0)
        top = world.add_body(Box(at, (0.1, 0.1, 0.1), rotation=turn), 1)
    world.step(300)
    assert top.position == approx((at[0], 0.95, 0), abs=0.003) and not top.velocity.any()


@pytest.mark.parametrize("load", [0, 3, 100])
@pytest.mark.parametrize("share", [0.9, 1.1])
def test_friction_follows_the_whole_load(load, share):
    world = World(air=False)
    crate = world.add_body(Box((0, 0.05, 0), (0.4, 0.1, 0.4)), 1)
    if load:
        world.add_body(Box((0, 0.15, 0), (0.3, 0.1, 0.3)), load)
    world.step(60)
    crate.force = (share * 0.6 * (1 + load) * 9.81, 0, 0)
    world.step(60)
    assert crate.velocity[0] == approx(max(share - 1, 0) * 0.6 * 9.81, abs=0.005)
    assert share > 1 or abs(crate.position[0]) < 1e-4


def test_a_ping_pong_ball_falls_at_its_terminal_speed_and_goes_with_the_wind():
    world = World(floor=None)
    ball = world.add_body(Sphere((0, 0, 0), 0.02), 0.0027)
    world.wind = (2, 0, 0)
    world.step(420)
    terminal = np.sqrt(0.0027 * 9.81 / (0.5 * 1.204 * 0.47 * np.pi * 0.02**2))
    assert ball.velocity == approx((2, -terminal, 0), abs=0.03)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("bounce", [0, 0.5, 0.9])
def test_a_body_bounces_as_it_is_told(shape, bounce):
    world = World((0, 0, 0), air=False)
    body = world.add_body(SHAPES[shape]((0, 0.2, 0)), 1, bounce=bounce)
    body.velocity = (0, -3, 0)
    world.step(20)
    assert body.velocity == approx((0, 3 * bounce, 0), abs=1e-3)


def tensor_of(body):
    """From points all through it."""
    points = np.mgrid[-1:1:61j, -1:1:61j, -1:1:61j].reshape(3, -1).T * 60 / 61
    if isinstance(body.shape, Box):
        points *= body.shape.size / 2
    else:
        radius, half = body.shape.radius, getattr(body.shape, "length", 2 * body.shape.radius) / 2
        points *= (radius, half, radius)
        spine = np.clip(points[:, 1:2], radius - half, half - radius) * (0, 1, 0)
        points = points[np.linalg.norm(points - spine, axis=1) < radius]
    points = points @ body.rotation.T
    return body.mass * (np.sum(points**2) * np.eye(3) - points.T @ points) / len(points)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_torque_and_a_blow_add_their_angular_momentum_and_tumbling_keeps_it(shape):
    world = World((0, 0, 0), None, air=False)
    body = world.add_body(SHAPES[shape]((0, 0, 0)), 2)
    body.rotation, body.torque = TILT, (0.02, 0, 0)
    body.apply_impulse((0, 0.2, 0), point=(0.05, 0, 0))
    world.step(60)
    body.torque = (0, 0, 0)
    world.step(120)
    assert tensor_of(body) @ body.angular_velocity == approx((0.02, 0, 0.01), abs=2e-4)
    assert body.velocity == approx((0, 0.1, 0))


LYING = Rotation.from_euler("z", 90, degrees=True).as_matrix()
ACROSS = Rotation.from_euler("x", 90, degrees=True).as_matrix()


@pytest.mark.parametrize("under", [*GROUNDS, "narrow table", "two rails"])
def test_a_rod_comes_to_rest_level(under):
    world = World(floor=None)
    if under == "two rails":
        for x in (-0.2, 0.25):
            world.add_obstacle(Capsule((x, -0.01, 0), 0.01, 1, rotation=ACROSS))
    else:
        world.add_obstacle(GROUNDS.get(under, lambda: Box((0.03, -0.1, 0), (0.2, 0.2, 1)))())
    rod = world.add_body(Capsule((0, 0.05, 0), 0.02, 0.8, rotation=LYING), 0.5)
    rod.angular_velocity = (0, 0, 0.3)
    world.step(120)
    assert rod.position[1] == approx(0.02, abs=3e-4) and abs(rod.rotation[1, 1]) < 1e-3
    assert not rod.velocity.any()


def test_a_plank_lies_on_two_rails():
    world = World(floor=None)
    for x in (-0.2, 0.25):
        world.add_obstacle(Capsule((x, -0.01, 0), 0.01, 1, rotation=ACROSS))
    plank = world.add_body(Box((0, 0.03, 0), (0.8, 0.02, 0.2)), 1)
    world.step(120)
    assert plank.position == approx((0, 0.01, 0), abs=3e-4) and not plank.velocity.any()


@pytest.mark.parametrize("radius", [0.003, 0.05])
@pytest.mark.parametrize("turn", [np.eye(3), LYING])
def test_a_balloon_does_not_pass_through_a_pole_or_its_tip(radius, turn):
    world, balloon = weightless(subdivisions=2)
    pole = Capsule(np.abs(turn[:, 1]) * (0.5, 0, 0) + (0.25, 0.003, 0.004), radius, 1, rotation=turn)
    world.add_obstacle(pole)
    balloon.apply_impulse((2 * balloon.inertia, 0, 0))
    world.step(30)
    assert balloon.velocity[0] < 0 and balloon.center[0] < 0.15
    hit = world.raycast((0.15, 0.003, 0.004), (1, 0, 0))
    assert hit.thing is pole and hit.normal == approx((-1, 0, 0), abs=1e-6)
    assert hit.position[0] == approx(0.25 - radius * turn[1, 1])
