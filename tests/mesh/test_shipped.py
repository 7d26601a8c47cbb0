import numpy as np
import trimesh

from balloon_app.base.resources import ASSETS
from balloon_app.mesh.shipped import read_shipped


def is_the_file(name):
    vertices, faces, *_ = read_shipped(name)
    mesh = trimesh.load_mesh(ASSETS / "meshes" / f"{name}.ply", process=False)
    return np.array_equal(vertices, mesh.vertices) and np.array_equal(faces, mesh.faces)


def test_a_second_read_needs_no_trimesh_and_keeps_the_colours(tmp_path, monkeypatch):
    monkeypatch.setenv("BALLOON_CACHE_DIR", str(tmp_path))
    first = {name: read_shipped(name) for name in ("dog", "icosphere_2")}
    monkeypatch.delattr(trimesh, "load_mesh")
    for name, arrays in first.items():
        np.testing.assert_equal(read_shipped(name), arrays)
    assert read_shipped("icosphere_2")[2] is None


def test_a_damaged_or_unwritable_cache_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("BALLOON_CACHE_DIR", str(tmp_path))
    assert is_the_file("heart")
    (entry,) = tmp_path.glob("*.npz")
    entry.write_bytes(entry.read_bytes()[:500])
    assert is_the_file("heart")
    monkeypatch.setenv("BALLOON_CACHE_DIR", str(entry / "under a file"))
    assert is_the_file("heart")
