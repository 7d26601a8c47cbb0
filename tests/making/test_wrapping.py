import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree
from support.model_files import BLUE, RED, saved, soup
from trimesh import creation

from balloon_app import Skin
from balloon_app.making.shaping.wrap import count_crossings
from balloon_app.mesh.shapes import SHAPES, load_shape

VERTICES = 800
BALL, BOX, TORUS = creation.icosphere(3), creation.box(), creation.torus(1, 0.4)


def at(mesh, *place):
    return mesh.copy().apply_translation(place)


def rod(start, end, radius):
    return creation.cylinder(radius, segment=[start, end], sections=8)


def only(mesh, kept):
    return soup(mesh.triangles[kept])


def scrambled(mesh):
    """Half of the faces flipped, a third doubled, and all shrunk so that no seam meets."""
    random, middles = np.random.default_rng(0), mesh.triangles_center[:, None]
    triangles = middles + 0.95 * (mesh.triangles - middles)
    triangles = np.where(random.random((len(triangles), 1, 1)) < 0.5, triangles, triangles[:, ::-1])
    return soup(np.vstack([triangles, triangles[::3, ::-1]]))


def checked(skin, vertices):
    """The skin as trimesh sees it, once it has met everything that the solver needs."""
    mesh = trimesh.Trimesh(skin.vertices, skin.faces, process=False)
    assert mesh.is_volume and mesh.body_count == 1
    assert len(skin.vertices) == vertices
    assert np.degrees(mesh.face_angles.min()) > 25
    edges = mesh.edges_unique_length / mesh.edges_unique_length.mean()
    assert edges.min() > 0.6 and edges.max() < 1.6
    assert count_crossings(skin.vertices, skin.faces) == 0
    assert mesh.bounds.sum(axis=0) == pytest.approx(0, abs=1e-6)
    return mesh


def facing_distances(mesh, side):
    """In edges, the least distance between vertices that face each other across air (1) or gas (-1)."""
    edge, normals = mesh.edges_unique_length.mean(), side * mesh.vertex_normals
    one, other = KDTree(mesh.vertices).query_pairs(2 * edge, output_type="ndarray").T
    across, lengths = (
        trimesh.unitize(spans := mesh.vertices[other] - mesh.vertices[one]),
        np.linalg.norm(spans, axis=1),
    )
    facing = ((across * normals[one]).sum(axis=1) > 0.85) & ((across * normals[other]).sum(axis=1) < -0.85)
    return lengths[facing].min(initial=2 * edge) / edge


def inflated(folder, *meshes, vertices=VERTICES):
    """The checked skin, at the model's own size and place. It must lie near the model."""
    model = trimesh.util.concatenate(meshes)
    size = model.extents.max()
    mesh = checked(Skin.load(saved(folder, model), vertices, size), vertices)
    mesh.apply_translation(model.bounds.mean(axis=0))
    surface = trimesh.sample.sample_surface(model, 30_000, seed=0)[0]
    assert np.median(KDTree(surface).query(mesh.vertices)[0]) < 0.03 * size
    return mesh


CUP = creation.revolve(np.array([(0, 0), (0.5, 0), (0.5, 0.6), (0.47, 0.6), (0.47, 0.03), (0, 0.03)]))
FILLED = {  # the model, its handles, and the volume that it stands for
    "cube of 12 faces": ([BOX], 0, 1),
    "scrambled torus": ([scrambled(TORUS)], 1, TORUS.volume),
    "ball with a large hole": ([only(BALL, BALL.triangles_center[:, 2] < 0.8)], 0, 0.97 * BALL.volume),
    "torus with a hole": (
        [only(TORUS, np.linalg.norm(TORUS.triangles_center - (1, 0, 0.4), axis=1) > 0.3)],
        1,
        TORUS.volume,
    ),
    "box with no lid": ([only(BOX, BOX.face_normals[:, 1] < 0.5)], 0, 1),
    "ball with parts inside": ([BALL, creation.box((0.5, 0.5, 0.5))], 0, BALL.volume),
    "cubes that share an edge": ([BOX, at(BOX, 1, 1, 0)], 0, 2),
    "cubes a crack apart": ([BOX, at(BOX, 1.03, 0, 0)], 0, 2.03),
}


@pytest.mark.parametrize("name", FILLED)
def test_a_faulty_model_becomes_the_solid_that_it_stands_for(tmp_path, name):
    meshes, handles, volume = FILLED[name]
    mesh = inflated(tmp_path, *meshes)
    assert mesh.euler_number == 2 - 2 * handles
    assert mesh.volume == pytest.approx(volume, rel=0.1)


def test_a_closed_cup_stays_hollow(tmp_path):
    mesh = inflated(tmp_path, CUP, vertices=1500)
    assert mesh.volume < 0.6 * CUP.convex_hull.volume


def test_wires_thicken_and_a_wire_handle_keeps_its_hole(tmp_path):
    handle = at(creation.torus(0.8, 0.005), 1.3, 0, 0)
    mesh = inflated(tmp_path, BALL, handle, rod((0, 0, 0), (-1, 2, 0), 0.005), vertices=1500)
    assert mesh.euler_number == 0
    assert KDTree(mesh.vertices).query([(-1, 2, 0), (2.1, 0, 0)])[0].max() < 0.2
    assert facing_distances(mesh, -1) > 1.5


def test_a_wide_slot_stays_and_a_narrow_one_fills(tmp_path):
    teeth = [at(creation.box((0.2, 0.8, 0.2)), x, 0.4, 0) for x in (0, 0.22, 0.6)]
    mesh = inflated(tmp_path, at(creation.box((0.8, 0.2, 0.2)), 0.3, 0, 0), *teeth)
    deep_in_narrow, deep_in_wide = KDTree(mesh.vertices).query([(0.11, 0.5, 0), (0.41, 0.5, 0)])[0]
    assert deep_in_narrow > 0.07 and 0.07 < deep_in_wide < 0.11
    assert facing_distances(mesh, 1) > 1.4


def test_parts_far_apart_are_tied_together(tmp_path):
    mesh = inflated(tmp_path, BALL, at(BALL, 4, 0, 0), at(BOX, 0, 3, 0))
    assert mesh.euler_number == 2
    assert mesh.extents == pytest.approx((6, 4.5, 2), rel=0.04)


def test_a_distant_speck_is_left_out(tmp_path):
    path = saved(tmp_path, BALL, at(creation.box((0.01, 0.01, 0.01)), 50, 0, 0))
    assert np.linalg.norm(Skin.load(path, 200, 2).vertices, axis=1) == pytest.approx(1, abs=0.05)


def test_a_flat_sheet_becomes_a_cushion(tmp_path):
    mesh = inflated(tmp_path, only(BOX, BOX.face_normals[:, 2] > 0.5), vertices=2562)
    assert mesh.euler_number == 2
    assert 0.04 < mesh.extents[2] < 0.06


def test_a_scanned_point_cloud_inflates_without_its_outliers(tmp_path):
    points = np.vstack([trimesh.sample.sample_surface(TORUS, 4000, seed=0)[0], (0.1, 0.1, 1)])
    trimesh.PointCloud(points).export(tmp_path / "scan.ply")
    mesh = checked(Skin.load(tmp_path / "scan.ply", VERTICES, 2.8), VERTICES)
    assert mesh.euler_number == 0
    assert mesh.volume == pytest.approx(TORUS.volume, rel=0.12)


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1, 1e7), (1e30, 0)])
def test_units_and_place_do_not_matter(tmp_path, scale, shift):
    box = creation.box((1, 2, 4))
    lines = [f"v {x!r} {y!r} {z!r}\n" for x, y, z in (box.vertices * scale + shift).tolist()]
    (tmp_path / "a.obj").write_text("".join(lines + [f"f {a} {b} {c}\n" for a, b, c in box.faces + 1]))
    mesh = checked(Skin.load(tmp_path / "a.obj", 300, size=0.4), 300)
    assert mesh.extents == pytest.approx((0.1, 0.2, 0.4), rel=0.04)


def test_z_up_turns_the_top_to_y_without_a_mirror(tmp_path):
    path = saved(tmp_path, creation.cone(0.5, 1), name="Kegel größe 円.STL", file_type="stl")
    kept, turned = Skin.load(path, 200), Skin.load(path, 200, up="z")
    assert kept.vertices[:, 2].mean() < -0.02
    assert turned.vertices == pytest.approx(kept.vertices[:, [0, 2, 1]] * (1, 1, -1))


def test_colours_carry_over_and_a_default_grey_is_no_colour(tmp_path):
    ball = BALL.copy()
    ball.visual.vertex_colors = 255 * np.where(ball.vertices[:, 1:2] > 0, RED, BLUE).astype(np.uint8)
    skin = Skin.load(saved(tmp_path, ball, name="a.glb"), 200)
    assert np.allclose(skin.colours[skin.vertices[:, 1] > 0.03], RED)
    assert np.allclose(skin.colours[skin.vertices[:, 1] < -0.03], BLUE)
    ball.visual.vertex_colors = (204, 204, 204, 255)
    assert Skin.load(saved(tmp_path, ball, name="a.ply"), 200).colours is None


def test_crossings_are_counted():
    pair = trimesh.util.concatenate([BALL, at(BALL, 0.9, 0.1, 0.2)])
    assert count_crossings(pair.vertices, pair.faces) > 50


@pytest.mark.parametrize("name", SHAPES)
def test_the_shipped_shapes_suit_the_solver(name):
    skin = load_shape(name)
    mesh = checked(skin, 2562)
    assert mesh.euler_number == (0 if name == "ring" else 2)
    assert mesh.extents.max() == pytest.approx(0.34)
    assert min(facing_distances(mesh, -1), facing_distances(mesh, 1)) > 1.4
    assert skin.colours.shape == (2562, 3)
