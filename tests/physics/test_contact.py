from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation
from support.solver_checks import KINDS, LATEX, RADIUS, fastest, lumpiness, momentum, overlap, weightless

from balloon_app import Box, DistanceField, Plane, Skin, Sphere, World


def pair(offset, speed=0.0, subdivisions=(3, 3), air=True):
    world = World(gravity=(0, 0, 0), floor=None, air=air)
    first = world.add(Skin.icosphere(subdivisions[0]), position=(0, 0, 0), velocity=(speed, 0, 0))
    return world, first, world.add(Skin.icosphere(subdivisions[1]), position=offset, velocity=(-speed, 0, 0))


@pytest.mark.parametrize("subdivisions", [(3, 3), (4, 4), (3, 4)])
@pytest.mark.parametrize(("speed", "aside"), [(1.5, 0), (3, 0), (1.5, 0.12)])
def test_colliding_balloons_squash_and_part(subdivisions, speed, aside):
    world, first, second = pair((0.35, aside, 0), speed, subdivisions)
    closest = 1.0
    for _ in range(30):
        world.step()
        closest = min(closest, np.linalg.norm(first.center - second.center))
        assert max(overlap(first, second), overlap(second, first)) < 0.04 * RADIUS
    world.step(150)
    assert closest < 1.7 * RADIUS
    assert not world.contacts
    assert max(lumpiness(first), lumpiness(second)) < 0.01


def test_a_collision_keeps_momentum_and_reports_what_it_passed():
    world, first, second = pair((0.35, 0.1, 0), 1.0, air=False)
    before, together = momentum(first), momentum(first, second)
    world.step(30)
    assert {(contact.balloon, contact.other) for contact in world.contacts} == {(first, second)}
    assert momentum(first, second) == approx(together, abs=1e-7)
    assert sum(contact.impulse for contact in world.contacts) == approx(momentum(first) - before, abs=1e-7)
    assert world.contacts[0].position == approx((0.175, 0.05, 0), abs=0.02)
    assert abs(first.angular_velocity[2]) > 0.2, "friction in a glancing blow spins them"


@pytest.mark.parametrize("subdivisions", [3, 4])
@pytest.mark.parametrize("distance", [0, 0.02, 0.1, 0.16, 0.22, 0.28])
def test_balloons_made_overlapping_part_gently(subdivisions, distance):
    world, first, second = pair((distance, 0, 0), subdivisions=(subdivisions,) * 2)
    for _ in range(60):
        world.step(3)
        assert np.linalg.norm(first.velocity) < 1
    assert overlap(first, second) < 0
    assert lumpiness(first) < 0.02


@pytest.mark.parametrize("distance", [0, 0.5, 1.2, 1.8])
def test_classic_balloons_made_overlapping_part(distance):
    world, first = weightless(*KINDS["classic"])
    second = world.add(first.skin, first.material, (distance, 0, 0))
    world.step(180)
    assert overlap(first, second) < 0
    assert lumpiness(first) < 0.01


def test_a_small_balloon_made_inside_a_large_one_gets_out():
    world, large = weightless(radius=0.3)
    small = world.add(Skin.icosphere(3, 0.08), position=(0.02, 0, 0))
    world.step(300)
    assert np.linalg.norm(small.center - large.center) > 0.38


def test_a_pile_comes_to_rest_and_parts_again():
    world, random = World(), np.random.default_rng(0)
    walls = [
        Plane(-0.33 * np.array(normal), normal) for normal in ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1))
    ]
    for wall in walls:
        world.add_obstacle(wall)
    for index in range(12):
        spot = np.array([index % 2 - 0.5, 0.6 + index // 4, index // 2 % 2 - 0.5]) * 0.31
        world.add(Skin.icosphere(3), position=spot + random.uniform(-0.015, 0.015, 3))
    world.step(900)
    world.step()
    balloons = world.balloons
    assert max(overlap(a, b) for a in balloons for b in balloons if a is not b) < 0.01 * RADIUS
    assert max(np.linalg.norm(balloon.velocity) for balloon in balloons) < 0.005
    carried = sum(contact.impulse[1] for contact in world.contacts if isinstance(contact.other, Plane))
    assert carried * 60 == approx(12 * LATEX.mass * 9.81, rel=0.03)

    for wall in walls:
        world.remove(wall)
    world.gravity = (0, 0, 0)
    world.step(300)
    assert max(map(lumpiness, balloons)) < 0.005


def slab_field(dimensions):
    x = np.mgrid[(slice(-0.6, 0.6, 0.01),) * dimensions][0]
    return DistanceField(np.abs(x) - 0.01, (-0.6,) * 3, 0.01)


THIN_WALLS = {
    "box": lambda: Box((0, 0, 0), (0.02, 3, 3)),
    "turned box": lambda: Box(
        (0, 0, 0), (3, 0.02, 3), rotation=Rotation.from_euler("z", 90, degrees=True).as_matrix()
    ),
    "2D field": lambda: slab_field(2),
    "3D field": lambda: slab_field(3),
}


@pytest.mark.parametrize("wall", THIN_WALLS)
@pytest.mark.parametrize("velocity", [(20, 0, 0), (20, 4, -3)])
def test_nothing_tunnels_through_a_thin_wall(wall, velocity):
    world, balloon = weightless(position=(-0.2, 0, 0), subdivisions=4)
    world.add_obstacle(THIN_WALLS[wall]())
    balloon.apply_impulse(np.array(velocity) * balloon.inertia)
    for _ in range(30):
        world.step()
        assert balloon.positions[:, 0].max() < -0.0099
    assert balloon.velocity[0] < 0


@pytest.mark.parametrize("speed", [3, 20])
def test_a_thin_wall_met_edge_on_does_not_slice(speed):
    world, balloon = weightless(position=(-0.2, 0, 0))
    world.add_obstacle(Box((1, 0, 0), (2, 0.02, 3)))
    balloon.apply_impulse((speed * balloon.inertia, 0, 0))
    world.step(240)
    assert balloon.positions[:, 0].max() < 0
    assert lumpiness(balloon) < 0.01


def test_sliding_over_seams_and_off_an_edge_does_not_snag():
    world = World(floor=None)
    for index in range(3):
        world.add_obstacle(Box((0.3 * index, -0.5, 0), (0.3, 1, 2), friction=0))
    balloon, free = (world.add(Skin.icosphere(3), position=(0, 0.145, z), velocity=(1, 0, 0)) for z in (0, 5))
    world.add_obstacle(Box((0, -0.5, 5), (50, 1, 2), friction=0))
    world.step(45)
    assert balloon.velocity[0] == approx(free.velocity[0], rel=0.05)
    world.step(180)
    assert balloon.center[1] < -0.3
    assert lumpiness(balloon) < 0.02


def test_a_field_acts_like_the_shape_that_it_samples():
    grid = np.mgrid[-0.4:0.4:0.01, -0.4:0.4:0.01, -0.4:0.4:0.01]
    ends = []
    for ball in (
        Sphere((0, 0, 0), 0.2),
        DistanceField(np.linalg.norm(grid, axis=0) - 0.2, (-0.4,) * 3, 0.01),
    ):
        world, balloon = weightless(position=(-0.7, 0.15, 0))
        world.add_obstacle(ball)
        balloon.apply_impulse((2 * balloon.inertia, 0, 0))
        for _ in range(50):
            world.step()
            assert np.linalg.norm(balloon.positions, axis=1).min() > 0.199
        ends.append(balloon.velocity)
    assert ends[0][1] > 0.3
    assert ends[1] == approx(ends[0], abs=0.03)


def test_a_moving_sphere_pushes_and_one_inside_is_not_trapped():
    world, balloon = weightless()
    ball = Sphere((-0.25, 0, 0), 0.05)
    world.add_obstacle(ball)
    for tick in range(30):
        ball.position = (-0.25 + tick / 60, 0, 0)
        world.step()
        assert np.linalg.norm(balloon.positions - ball.position, axis=1).min() > 0.049
    assert balloon.velocity[0] > 0.8

    world.add_obstacle(Sphere(balloon.center, 0.05))
    world.step(120)
    assert balloon.velocity[0] > 0.2
    assert lumpiness(balloon) < 0.01


@pytest.mark.parametrize("friction", [0.0, 0.02])
def test_sliding_follows_coulombs_law(friction):
    world = World(floor=None, air=False)
    world.add_obstacle(Plane((0, 0, 0), (0, 1, 0), friction=friction))
    balloon = world.add(Skin.icosphere(3), replace(LATEX, friction=friction, bounce=0), (0, 0.15, 0))
    world.step(120)
    balloon.apply_impulse((3 * balloon.inertia, 0, 0))
    world.step(60)
    assert 3 - balloon.velocity[0] == approx(friction * 9.81, abs=0.01)
    assert world.contacts[-1].slip > 2


def test_the_floor_reports_the_weight_that_it_carries():
    world = World()
    balloon = world.add(Skin.icosphere(3), position=(1, 0.15, 2))
    world.step(420)
    world.step(2)
    assert fastest(balloon) < 1e-3
    assert [contact.other for contact in world.contacts] == [world.obstacles[0]] * 2
    assert world.contacts[0].impulse * 60 == approx((0, LATEX.mass * 9.81, 0), abs=2e-4)
    assert world.contacts[0].position == approx((1, 0, 2), abs=0.01)


@pytest.mark.parametrize("bounce", [0.0, 0.4, 0.9])
def test_bounce_is_about_the_ratio_of_speeds(bounce):
    world = World(gravity=(0, 0, 0))
    balloon = world.add(Skin.icosphere(3), replace(LATEX, bounce=bounce), (0, 0.152, 0), (0, -0.3, 0))
    world.step(40)
    assert balloon.velocity[1] / 0.3 == approx(bounce, abs=0.17)


def test_a_balloon_made_in_the_floor_climbs_out_gently():
    world = World()
    balloon = world.add(Skin.icosphere(3), position=(0, -0.05, 0))
    for _ in range(120):
        world.step()
        assert balloon.velocity[1] < 1.5
    assert balloon.positions[:, 1].min() > -1e-4


@pytest.mark.parametrize("length", [0.01, 7])
def test_the_length_of_a_planes_normal_does_not_matter(length):
    def landed(normal):
        world = World(floor=None)
        world.add_obstacle(Plane((0, 0, 0), normal))
        balloon = world.add(Skin.icosphere(2), position=(0, 0.2, 0), velocity=(0, -2, 0))
        world.step(20)
        return balloon.positions

    np.testing.assert_allclose(landed((0, length, 0)), landed((0, 1, 0)), atol=1e-6)


@pytest.mark.parametrize(("speed", "struck"), [(45, True), (55, False)])
def test_an_obstacle_that_moves_too_fast_jumps_over_a_balloon(speed, struck):
    world = World(gravity=(0, 0, 0), floor=None)
    wall = Box((-0.3, 0, 0), (0.02, 2, 2))
    world.add_obstacle(wall)
    balloon = world.add(Skin.icosphere(2), position=(0, 0, 0))
    wall.position = (-0.3 + speed / 60, 0, 0)
    world.step()
    assert (balloon.velocity[0] > 1) == struck


def test_a_newcomer_does_not_hurry_the_balloon_beside_it():
    """A pair that asked for more substeps would change the other's wobble."""
    skin, paths = Skin.icosphere(2), []
    for places in ([(0, 0, 0)], [(0, 0, 0), (0, 0, 0.312)]):
        world = World(gravity=(0, 0, 0), floor=None, air=False)
        first, *_ = (world.add(skin, position=place) for place in places)
        first.set_state(skin.vertices * (1.1, 0.95, 0.95), np.broadcast_to((2.0, 0, 0), skin.vertices.shape))
        world.step()
        paths.append(first.positions)
    assert paths[1] == approx(paths[0], abs=1e-7)
