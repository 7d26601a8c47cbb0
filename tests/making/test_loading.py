import os
import socket
from pathlib import Path

import numpy as np
import pytest
import trimesh
from support.model_files import BLUE, RED, gltf, paint_in, picture, written

from balloon_app import Skin
from balloon_app.base.errors import UserError
from balloon_app.making import cache
from balloon_app.making.export import write_mesh
from balloon_app.making.formats.references import Folder
from balloon_app.making.model import MAX_FILE_BYTES
from balloon_app.making.shaping import wrap
from balloon_app.mesh.geometry import MeshArrays
from balloon_app.mesh.shapes import load_shape

TRIANGLE = np.eye(3, dtype=np.float32)
POSITION = {"attributes": {"POSITION": 0}}
PLY = "ply\nformat ascii 1.0\nelement vertex {}\n" + "".join(f"property float {axis}\n" for axis in "xyz")
PLY += "end_header\n"
BALL = trimesh.creation.icosphere(1)
MODEL = "mtllib a.mtl\nusemtl a\nvt 0 0.9\n" + "".join(
    f"v {x / 2} {y / 2} {z}\n" for x, y, z in BALL.vertices
)
MODEL += "".join(f"f {a}/1 {b}/1 {c}/1\n" for a, b, c in BALL.faces + 1)
REFUSED = {
    "empty.glb": ("", "empty"),
    "zero faces.stl": (bytes(84), "empty"),
    "notes.txt": ("hello", r"\.obj, \.stl"),
    "page.stl": ("<html>" + "not found " * 20, "not an STL file"),
    "pointer.ply": ("version https://git-lfs", "Git LFS"),
    "line.obj": ("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "area"),
    "index.obj": ("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n", "not among its 3"),
    "nan.stl": (bytes(80) + b"\1\0\0\0" + np.full(12, np.nan, "<f4").tobytes() + bytes(2), "not finite"),
    "three points.ply": (PLY.format(3) + "0 0 0\n1 0 0\n0 1 0\n", "too few points"),
    "vast.ply": (PLY.format(10**12), "limit"),
    "vast.off": ("OFF\n3 99999999999 0\n", "limit"),
    "meshopt.gltf": ('{"extensionsRequired": ["EXT_meshopt_compression"]}', "meshopt: export it"),
    "old.gltf": ('{"asset": {"version": "1.0"}}', "glTF 1: export it"),
    "scene.blend": ("BLENDER", "open it in Blender, and export it as GLB"),
    "part.STEP": ("ISO", "FreeCAD"),
    "models.rar": ("Rar!", "unpack it"),
    "page.zip": ("<html>", "not a zip file"),
    "page.3mf": ("<html>", "not a zip file"),
    "page.fbx": ("<html>", "export it from there as GLB"),
    "page.dae": ("<html>", "export it from there as GLB"),
    "list.gltf": ("[1]", "damaged"),
    "loop.gltf": ('{"scenes": [{"nodes": [0]}], "nodes": [{"children": [0]}]}', "loop"),
}


def refusal(path):
    with pytest.raises(UserError) as caught:
        Skin.load(path)
    assert f"{path}: " in str(caught.value)
    return caught


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, name, cache_folder):
    content, cause = REFUSED[name]
    assert refusal(written(tmp_path, name, content)).match(f": .*{cause}")
    assert not os.listdir(cache_folder)


def test_missing_oversized_and_folders_are_refused(tmp_path):
    assert refusal(tmp_path / "gone.obj").match("cannot be read")
    (tmp_path / "folder.obj").mkdir()
    assert refusal(tmp_path / "folder.obj").match("is a folder")
    with (tmp_path / "huge.stl").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    assert refusal(tmp_path / "huge.stl").match("too large")


def test_points_that_fill_a_space_are_refused(tmp_path):
    trimesh.PointCloud(np.random.default_rng(0).random((300, 3))).export(tmp_path / "fog.ply")
    with pytest.raises(UserError, match="too sparse"):
        Skin.load(tmp_path / "fog.ply", 200)


@pytest.mark.parametrize(
    "argument", [{"vertices": 3}, {"vertices": 2.5}, {"size": 0}, {"size": np.nan}, {"up": "x"}]
)
def test_bad_arguments_are_named(argument):
    with pytest.raises(ValueError, match=f"{next(iter(argument))} must be"):
        Skin.load("a.obj", **argument)


def test_references_never_reach_a_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        assert refusal(gltf(tmp_path, [TRIANGLE], POSITION, uri=f"{address}/a.bin")).match("model's folder")
        written(tmp_path, "a.mtl", f"newmtl a\nKd 0 0 1\nmap_Kd {address}/a.png\n")
        assert np.allclose(paint_in(written(tmp_path, "a.obj", f"mtllib {address}/b.mtl\n{MODEL}"))[1], BLUE)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_references_stay_inside_the_model_folder(tmp_path):
    outside, inside = (
        written(tmp_path, "outside.png", picture()),
        written(tmp_path, "model/maps/in.png", b"in"),
    )
    folder = Folder(tmp_path / "model")
    assert folder.read("maps/../maps/in.png") == b"in"
    for name in (
        "../outside.png",
        "maps/../../outside.png",
        str(outside),
        outside.as_uri(),
        "maps",
        "",
        "\0",
    ):
        assert folder.read(name) is None
    try:
        (inside.parent / "link.png").symlink_to(outside)
    except OSError:
        pytest.skip("this system does not allow links")
    assert folder.read("maps/link.png") is None


@pytest.fixture
def wraps(monkeypatch):
    """Counts the models that were wrapped afresh."""
    calls, real = [], wrap.wrap
    monkeypatch.setattr(wrap, "wrap", lambda *arguments: calls.append(1) or real(*arguments))
    return calls


def test_the_cache_follows_content_and_references(tmp_path, wraps):
    written(tmp_path, "a.mtl", "newmtl a\nKd 0 0 1\nmap_Kd a.png\n")
    shares = []
    with pytest.warns(UserWarning, match=r"a\.obj: some colour was left out: the texture 'a.png' is missing"):
        first = Skin.load(written(tmp_path, "a.obj", MODEL), 100, progress=shares.append)
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1) and len(shares) > 4
    with pytest.warns(UserWarning, match=r"copy\.obj: .*'a.png' is missing"):
        again = Skin.load(written(tmp_path, "copy.obj", MODEL), 100, size=0.6)
    assert len(wraps) == 1
    assert np.array_equal(again.vertices, 2 * first.vertices) and np.allclose(again.colours, BLUE)
    written(tmp_path, "a.png", picture())
    assert np.allclose(Skin.load(tmp_path / "a.obj", 100).colours, RED)
    assert len(Skin.load(tmp_path / "a.obj", 120).vertices) == 120
    assert len(wraps) == 3


def test_a_damaged_or_unwritable_cache_is_harmless(tmp_path, cache_folder, monkeypatch):
    written(tmp_path, "a.mtl", "newmtl a\nKd 0 0 1\n")
    path = written(tmp_path, "a.obj", MODEL)
    first = Skin.load(path, 100)
    (entry,) = cache_folder.iterdir()
    entry.write_bytes(entry.read_bytes()[:500])
    assert np.array_equal(Skin.load(path, 100).vertices, first.vertices)
    monkeypatch.setenv("BALLOON_CACHE_DIR", str(path / "under a file"))
    assert np.array_equal(Skin.load(path, 100).vertices, first.vertices)


def test_a_full_cache_drops_its_least_used_entries_and_nothing_else(cache_folder, monkeypatch):
    folder, other = Folder(cache_folder), written(cache_folder, "other.npz", "not ours")
    used, unused, new = (cache.entry_path(data, ".obj", 42) for data in (b"a", b"b", b"c"))
    for age, entry in enumerate((used, unused)):
        cache.remember(entry, folder, MeshArrays(BALL.vertices, BALL.faces), [])
        os.utime(entry, (age, age))
    assert cache.recall(used, folder)
    monkeypatch.setattr(cache, "MAX_BYTES", 2.5 * used.stat().st_size)
    cache.remember(new, folder, MeshArrays(BALL.vertices, BALL.faces), [])
    assert set(cache_folder.iterdir()) == {used, new, other}


def test_a_stored_entry_of_this_version_still_reads(tmp_path):
    stored = Path(__file__).parents[1] / "fixtures" / f"skin-v{cache.VERSION}.npz"
    skin, notes = cache.recall(written(tmp_path, "entry.npz", stored.read_bytes()), Folder(tmp_path))
    assert len(skin.vertices) == 12 and np.allclose(skin.colours, RED) and notes == ["a note"]


@pytest.mark.parametrize("suffix", [".obj", ".STL", ".glb"])
def test_exports_open_in_trimesh(tmp_path, suffix):
    ring, path = load_shape("ring"), tmp_path / f"ring{suffix}"
    write_mesh(path, ring.vertices, ring.faces, ring.colours)
    mesh = trimesh.load_mesh(path)
    assert mesh.is_volume
    assert np.allclose(mesh.triangles, ring.vertices[ring.faces], atol=1e-6)
    if suffix != ".STL":
        assert np.allclose(paint_in(path)[1], ring.colours[ring.faces].mean(axis=1), atol=1e-5)


def test_glb_colours_are_linear_and_one_may_serve_for_all(tmp_path):
    ball = Skin.icosphere(2)
    write_mesh(tmp_path / "a.glb", ball.vertices, ball.faces, (0.5, 0, 1))
    (mesh,) = trimesh.load_scene(tmp_path / "a.glb").geometry.values()
    assert np.allclose(mesh.visual.vertex_attributes["color"][:, :3], (0.214, 0, 1), atol=0.005)


@pytest.mark.parametrize("name", ["a.stl", "a.obj"])
def test_an_export_may_be_in_millimetres(tmp_path, name):
    ball = Skin.icosphere(2, radius=0.15)
    for millimetres, radius in ((False, 0.15), (True, 150)):
        write_mesh(tmp_path / name, ball.vertices, ball.faces, millimetres=millimetres)
        assert np.linalg.norm(trimesh.load_mesh(tmp_path / name).vertices, axis=1) == pytest.approx(
            radius, rel=1e-4
        )


def test_export_refuses_other_formats(tmp_path):
    with pytest.raises(UserError, match=r"\.obj, \.stl, \.glb"):
        write_mesh(tmp_path / "a.fbx", TRIANGLE, [(0, 1, 2)])


def test_a_skin_checks_and_freezes_its_colours():
    box = trimesh.creation.box()
    assert Skin(box.vertices, box.faces).colours is None
    assert not Skin(box.vertices, box.faces, np.ones((8, 3))).colours.flags.writeable
    for wrong in (np.ones((7, 3)), np.full((8, 3), 255), np.full((8, 3), np.nan)):
        with pytest.raises(ValueError, match="colours must"):
            Skin(box.vertices, box.faces, wrong)
