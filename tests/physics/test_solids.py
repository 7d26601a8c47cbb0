"""Skins against solids: friction, tips, turning, bouncing and pressing."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation
from support.solver_checks import LATEX, fastest, weightless, winding

from balloon_app import Box, DistanceField, Material, Plane, Rubber, Skin, Sphere, World
from balloon_app.mesh.geometry import vertex_areas


def turn(angle):
    return Rotation.from_rotvec((0, 0, angle)).as_matrix()


@pytest.mark.parametrize(
    ("mass", "stiffness", "speed"), [(0.43, 43000, 4), (0.43, 43000, 0.7), (0.05, 400, 2)]
)
@pytest.mark.parametrize("bounce", [0.2, 0.5, 0.9])
def test_a_stiff_ball_bounces_alike_wherever_in_a_tick_it_hits(mass, stiffness, speed, bounce):
    ratios = []
    for phase in (0.05, 0.37, 0.6, 0.95):
        world, material = World((0, 0, 0)), Material(mass=mass, stiffness=stiffness, bounce=bounce)
        ball = world.add(Skin.icosphere(3, 0.11), material, (0, 0.11 + phase * speed / 60, 0), (0, -speed, 0))
        world.step(8)
        ratios.append(ball.velocity[1] / speed)
    assert ratios == approx([bounce] * 4, abs=0.1)
    assert np.ptp(ratios) < 0.05


@pytest.mark.parametrize("radius", [0.03, 0.1, 2])
def test_two_spheres_of_any_size_grip_by_friction(radius):
    drops = []
    for friction in (0, 2):
        world, balloon = weightless(replace(LATEX, friction=friction))
        jaws = {side: Sphere((side * (0.152 + radius), 0, 0), radius, friction=friction) for side in (-1, 1)}
        for jaw in jaws.values():
            world.add_obstacle(jaw)
        for tick in range(60):
            for side, jaw in jaws.items():
                jaw.position = (side * (0.152 + radius - 0.002 * min(tick, 30)), 0, 0)
            world.step()
        world.gravity = (0, -9.81, 0)
        world.step(60)
        world.step()
        drops.append(-balloon.center[1])
    held = sum(contact.impulse for contact in world.contacts) * 60
    assert drops[1] < 0.02 and held[1] > 0.3 * 9.81 * balloon.apparent_mass
    assert drops[0] > 2 * drops[1]


def cone_field():
    x, y, z = np.mgrid[-0.06:0.06:0.002, -0.03:0.2:0.002, -0.06:0.06:0.002]
    radial = np.hypot(x, z)
    along = np.maximum(0.15 * radial + y, 0) / (1 + 0.15**2)
    return np.hypot(radial - 0.15 * along, y - along) * np.where(radial < 0.15 * y, -1, 1) - 0.002


TIPS = {
    "rod": lambda at: Box(np.add(at, (0, 0.5, 0)), (0.008, 1, 0.008)),
    "needle": lambda at: Box(np.add(at, (0, 0.5, 0)), (0.0005, 1, 0.0005)),
    "bead": lambda at: Sphere(np.add(at, (0, 0.001, 0)), 0.001),
    "cone": lambda at: DistanceField(cone_field(), np.add(at, (-0.06, -0.028, -0.06)), 0.002),
}


@pytest.mark.parametrize("tip", TIPS)
@pytest.mark.parametrize(("subdivisions", "speed"), [(2, 1), (3, 0.3), (3, 2), (4, 1)])
def test_no_tip_enters_the_skin(tip, subdivisions, speed):
    world, balloon = weightless(subdivisions=subdivisions)
    point = np.array([0.021, 0.16, 0.013])
    world.add_obstacle(TIPS[tip](point))
    balloon.apply_impulse(np.array([0.2, 1, 0]) * speed * balloon.inertia)
    for _ in range(30):
        world.step()
        assert winding(point + np.array([0, 0.001, 0]), balloon) <= 0
    assert balloon.velocity[1] < 0.3 * speed


@pytest.mark.parametrize("subdivisions", [3, 4])
@pytest.mark.parametrize(("radius", "speed"), [(0.05, 20), (0.05, 8), (0.015, 10)])
def test_a_small_ball_does_not_slip_through_at_speed(subdivisions, radius, speed):
    world, balloon = weightless(position=(-0.25, 0.01, 0), subdivisions=subdivisions)
    world.add_obstacle(Sphere((0, 0, 0), radius))
    balloon.apply_impulse((speed * balloon.inertia, 0, 0))
    for _ in range(60):
        world.step()
        assert winding(np.zeros(3), balloon) <= 0
    assert balloon.velocity[0] < 0.1 * speed or np.abs(balloon.center[1:]).max() > 0.1


def test_a_paddle_bats_a_balloon_at_the_speed_of_its_blade():
    world, balloon = weightless(position=(0.6, 0.3, 0))
    paddle = Box((0, 0, 0), (2, 0.04, 0.6))
    world.add_obstacle(paddle)
    speeds = []
    for tick in range(1, 25):
        paddle.rotation = turn(tick / 10)
        world.step()
        speeds.append(np.linalg.norm(balloon.velocity))
        inside = np.abs(balloon.positions @ paddle.rotation) < paddle.size / 2 - 1e-3
        assert not inside.all(axis=1).any()
    assert 4 < max(speeds) < 9


def test_a_spinning_roller_carries_a_balloon_by_its_surface():
    world = World(floor=None)
    roller = Sphere((0, -5, 0), 5, friction=2)
    world.add_obstacle(roller)
    balloon = world.add(Skin.icosphere(3), position=(0, 0.145, 0))
    for tick in range(1, 61):
        roller.rotation = turn(-0.02 * tick / 60)
        world.step()
    contact = world.contacts[0]
    assert balloon.velocity[0] + 0.145 * balloon.angular_velocity[2] == approx(0.1, abs=0.015)
    assert contact.normal == approx((0, 1, 0), abs=0.02)


def test_all_that_an_obstacle_was_given_can_be_read():
    plane, box = Plane((0, 1, 0), (0, 2, 0), friction=0.2), Box((1, 2, 3), (4, 5, 6), rotation=turn(1))
    field = DistanceField([[1, 2], [3, 4]], (0, 0, 0), 0.5)
    plane.rotation = turn(np.pi / 2)
    assert (plane.friction, Sphere((0, 0, 0), 2).radius, field.spacing) == (0.2, 2, 0.5)
    assert (box.size.tolist(), field.distances.tolist()) == ([4, 5, 6], [[1, 2], [3, 4]])
    assert plane.normal == approx((-1, 0, 0)) and box.rotation == approx(turn(1))


@pytest.mark.parametrize("gap", [0.14, 0.12])
def test_between_plates_rubber_pushes_with_its_pressure_times_the_area(gap):
    world = World((0, 0, 0))
    balloon = world.add(Skin.icosphere(4, 0.025), Rubber(friction=0), (0, 0.115, 0))
    balloon.moles = 0.25
    balloon.finish_easing()
    lid = Plane((0, 0.24, 0), (0, -1, 0))
    world.add_obstacle(lid)
    for height in np.linspace(0.24, gap, 40):
        lid.position = (0, height, 0)
        world.step()
    world.step(60)
    world.step()
    points = balloon.positions
    force = -60 * sum(contact.impulse[1] for contact in world.contacts if contact.other is lid)
    assert points[:, 1].min() > -1e-3 and points[:, 1].max() < gap + 1e-3
    # The rim of the contact lies between the last vertices that touch and half-way to the next.
    touching, faces = points[:, 1] > gap - 1e-5, balloon.skin.faces
    whole_faces = vertex_areas(points, faces[touching[faces].all(axis=1)]).sum()
    area = (vertex_areas(points, faces)[touching].sum() + whole_faces) / 2
    assert force == approx(balloon.overpressure * area, rel=0.05)
    for _ in range(12):  # With no friction, it turns by a few degrees to lie best on its facets.
        world.step(30 * (fastest(balloon) >= 0.02))
    assert fastest(balloon) < 0.02


@pytest.mark.parametrize("lid", ["plane", "small box", "balloon"])
def test_a_contacts_area_times_the_pressure_is_its_force(lid):
    world, skin = World((0, 0, 0), floor=None), Skin.icosphere(4, 0.1)
    balloon = world.add(skin, position=(0, 0.1, 0))
    world.add_obstacle(Plane((0, 0, 0), (0, 1, 0)))
    top = 0.4 if lid == "balloon" else 0.2
    plate = Box((0, top, 0), (0.17, 0.002, 0.17)) if lid == "small box" else Plane((0, top, 0), (0, -1, 0))
    world.add_obstacle(plate)
    other = world.add(skin, position=(0, 0.301, 0)) if lid == "balloon" else plate
    for height in np.linspace(top + 0.002, 0.75 * top, 30):
        plate.position = (0, height, 0)
        world.step()
    world.step(30)
    world.step()
    (contact,) = (one for one in world.contacts if one.balloon is balloon and one.other is other)
    assert contact.area * balloon.overpressure == approx(-60 * contact.impulse[1], rel=0.15)
    assert contact.area in world.state.contacts.areas
