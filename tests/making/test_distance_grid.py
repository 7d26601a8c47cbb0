import numpy as np
import pytest
import trimesh
from pytest import approx
from scipy.ndimage import map_coordinates
from scipy.spatial.transform import Rotation

from balloon_app.making.distance_grid import distance_grid

SPACING = 0.02


def sampler(mesh):
    field, origin = distance_grid(np.array(mesh.vertices), np.array(mesh.faces), SPACING)
    return lambda points: map_coordinates(
        field, ((np.array(points) - origin) / SPACING).T, order=1, mode="nearest"
    )


@pytest.mark.parametrize("angles", [(0, 0, 0), (20, 35, 50)])
def test_a_closed_box_with_split_seams_has_the_distances_of_a_box(angles):
    turn, box = Rotation.from_euler("xyz", angles, degrees=True), trimesh.creation.box((0.8, 0.4, 0.6))
    loose = trimesh.Trimesh(
        turn.apply(np.array(box.triangles).reshape(-1, 3)), np.arange(36).reshape(-1, 3), process=False
    )
    points = np.random.default_rng(0).uniform(-1, 1, (3000, 3)) * (0.42, 0.22, 0.32)
    beyond = np.abs(points) - (0.4, 0.2, 0.3)
    exact = np.linalg.norm(np.maximum(beyond, 0), axis=1) + np.minimum(beyond.max(axis=1), 0)
    assert sampler(loose)(turn.apply(points)) == approx(exact, abs=SPACING)
    on_a_face = np.sort(beyond, axis=1)[:, 1] < -0.06
    near = on_a_face & (np.abs(exact) < SPACING)
    assert sampler(loose)(turn.apply(points[near])) == approx(exact[near], abs=1e-4)


def inverted(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces[:, ::-1])


def test_a_hollow_stays_hollow_and_pieces_that_overlap_are_one_solid():
    outer, cavity = trimesh.creation.box((1, 1, 1)), inverted(trimesh.creation.box((0.4, 0.4, 0.4)))
    beam = trimesh.creation.box((0.2, 0.2, 0.4)).apply_translation((0, 0, 0.55))
    sample = sampler(outer + cavity + beam)
    assert np.sign(sample([(0, 0, 0), (0.3, 0, 0), (0, 0, 0.45), (0, 0, 0.65), (0.3, 0, 0.65)])).tolist() == [
        1,
        -1,
        -1,
        -1,
        1,
    ]


WALLS = {
    "open": lambda: trimesh.Trimesh([(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1)], [(0, 1, 2), (0, 2, 3)]),
    "thin": lambda: trimesh.creation.box((2, 0.002, 2)),
    "inside out": lambda: inverted(trimesh.creation.box((2, 0.6, 2)).apply_translation((0, 0.3, 0))),
}


@pytest.mark.parametrize("wall", WALLS)
def test_no_wall_has_holes(wall):
    turn, mesh = Rotation.from_euler("xz", (12, 25), degrees=True), WALLS[wall]()
    sample = sampler(trimesh.Trimesh(turn.apply(mesh.vertices * 0.5), mesh.faces))
    points = np.random.default_rng(0).uniform(-0.35, 0.35, (2000, 3)) * (1, 0, 1)
    assert sample(turn.apply(points)).max() < 0
    assert sample(turn.apply(points + (0, 1.2 * SPACING, 0))).min() > 0
