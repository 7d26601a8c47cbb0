import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial.transform import Rotation
from support.solver_checks import horseshoe, space

from balloon_app import Box, DistanceField, Material, Skin, Sphere, World

TURN = Rotation.from_euler("xyz", (20, 35, 50), degrees=True).as_matrix()
SIZE, WHERE = (0.3, 0.2, 0.4), np.array([1.0, 2.0, 3.0])
CRATE = trimesh.creation.box(SIZE).vertices @ TURN.T + WHERE, trimesh.creation.box(SIZE).faces
SHOE = horseshoe()


def nearest_face(vertices, faces, origin, direction):
    """By solving for the barycentric weights of every face."""
    a, b, c = vertices[faces].transpose(1, 0, 2)
    systems = np.stack([np.broadcast_to(direction, a.shape), a - b, a - c], axis=2)
    t, u, v = np.linalg.solve(systems, (a - origin)[..., None])[..., 0].T
    t[(u < 0) | (v < 0) | (u + v > 1)] = np.inf
    normal = np.cross(b - a, c - a)[t.argmin()]
    return t.min(), normal / np.linalg.norm(normal)


@pytest.mark.parametrize("kind", ["box", "body", "balloon"])
@given(st.integers(0, 10**6))
def test_a_ray_meets_what_brute_force_finds(kind, seed):
    world, random = space(), np.random.default_rng(seed)
    box = Box(WHERE, SIZE, rotation=TURN)
    if kind == "balloon":
        thing = world.add(SHOE, position=WHERE)
    else:
        thing = world.add_body(box, 1) if kind == "body" else world.add_obstacle(box) or box
    origin = WHERE + Rotation.random(random_state=seed).apply((1, 0, 0))
    direction = WHERE + random.normal(0, 0.07, 3) - origin
    hit, direction = world.raycast(origin, 5 * direction), direction / np.linalg.norm(direction)
    distance, normal = nearest_face(
        *((thing.positions, SHOE.faces) if kind == "balloon" else CRATE), origin, direction
    )
    assert (hit is None) == np.isinf(distance)
    if hit:
        assert hit.thing is thing
        assert (hit.distance, *hit.normal, *hit.position) == approx(
            (distance, *normal, *origin + distance * direction)
        )
        assert world.raycast(origin, direction, reach=0.99 * distance) is None


def test_the_nearest_thing_is_hit_and_not_the_one_that_the_ray_starts_in():
    world, ball = World(), Sphere((0, 1, 0), 0.25)
    world.add_obstacle(ball)
    balloon = world.add(Skin.icosphere(2), position=(0, 2, 0))
    for height, thing, distance in ((3, balloon, 0.85), (2, ball, 0.75), (1, world.obstacles[0], 1)):
        hit = world.raycast((0, height, 0), (0, -1, 0))
        assert hit.thing is thing and hit.distance == approx(distance, abs=0.003) and hit.normal[1] > 0.98
    assert world.raycast((0, 3, 0), (0, 1, 0)) is None
    with pytest.raises(ValueError, match="direction"):
        world.raycast((0, 3, 0), (0, 0, 0))


def test_a_field_from_a_mesh_is_hit_where_the_mesh_is():
    world = space()
    world.add_obstacle(DistanceField.from_mesh(*CRATE, spacing=0.02))
    for axis in (*TURN.T, *-TURN.T):
        distance, normal = nearest_face(*CRATE, WHERE + axis + 0.01, -axis + 1e-6)
        hit = world.raycast(WHERE + axis + 0.01, -axis)
        assert (hit.distance, *hit.normal) == approx((distance, *normal), abs=1e-3)
    assert world.raycast(WHERE, (1, 0, 0)) is None


def test_a_flat_field_runs_on_along_z():
    world, (x, y) = space(), np.mgrid[-2:2:0.05, -2:2:0.05]
    world.add_obstacle(DistanceField(1.8 - np.hypot(x, y), (-2, -2, 0), 0.05))
    hit = world.raycast((0, 0, 50), (3, 0, 4))
    assert (*hit.position, *hit.normal) == approx((1.8, 0, 52.4, -1, 0, 0), abs=1e-3)
    assert world.raycast((0, 0, 0), (0, 0, 1)) is None


def test_a_balloon_rests_on_an_open_mesh_from_either_side():
    sheet = [(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1)], [(0, 1, 2), (0, 2, 3)]
    for side in (1, -1):
        world = World(gravity=(0, -9.81 * side, 0), floor=None)
        world.add_obstacle(DistanceField.from_mesh(*sheet, spacing=0.02))
        balloon = world.add(
            Skin.icosphere(2), Material(bounce=0.2), position=(0, 0.3 * side, 0), velocity=(0, -8 * side, 0)
        )
        world.step(900)
        assert 0 < (side * balloon.positions[:, 1]).min() < 0.022
    for named, mistake in (("spacing", (*sheet, 1e-4)), ("faces", (sheet[0], [(0, 1, 7)], 0.1))):
        with pytest.raises(ValueError, match=named):
            DistanceField.from_mesh(*mistake)
