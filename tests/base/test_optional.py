"""With a format's library left out, that format gets one line and all else works."""

import ast
import json
import re
import sys
import tomllib
from pathlib import Path

import pytest

from balloon_app import Skin
from balloon_app.base.optional import PACKAGES, lack_of
from balloon_app.making.pictures.reading import read_picture

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
DRACO = {
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "buffers": [{"uri": "data:,AAAA"}],
    "bufferViews": [{"buffer": 0, "byteLength": 3}],
    "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"}],
    "meshes": [
        {
            "primitives": [
                {
                    "attributes": {"POSITION": 0},
                    "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {}}},
                }
            ]
        }
    ],
}


@pytest.mark.parametrize(
    ("module", "name", "content"),
    [
        ("assimp_py", "a.fbx", b"; FBX 7.4.0 project file"),
        ("assimp_py", "a.dae", b"<COLLADA/>"),
        ("DracoPy", "a.gltf", json.dumps(DRACO).encode()),
        ("lib3mf", "a.3mf", b"PK\3\4"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_whose_decoder_is_missing_gets_one_line(tmp_path, monkeypatch, module, name, content):
    monkeypatch.setitem(sys.modules, module, None)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name}: .* -m pip install {PACKAGES[module]}$") as refusal:
        Skin.load(tmp_path / name)
    assert "\n" not in str(refusal.value)


def test_so_does_a_phone_s_photo(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)  # Only here: `Skin.load` would decode in a worker.
    with pytest.raises(ValueError, match=r"^reading HEIC needs .* -m pip install pillow-heif$"):
        read_picture((ROOT / "tests/fixtures/turned-flag.heic").read_bytes())


def test_the_app_does_not_speak_of_pip(monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    monkeypatch.setattr("balloon_app.base.resources.IS_APP", True)
    assert lack_of("av", "writing MP4") == "writing MP4 needs av, which this app was built without"


def test_the_set_up_may_leave_out_just_these_and_no_module_imports_one_at_its_top():
    assert sorted(PACKAGES.values()) == PROJECT["tool"]["balloon"]["optional"]
    for path in (ROOT / "balloon_app").rglob("*.py"):
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not PACKAGES.keys() & set(re.findall(r"\w+", ast.unparse(node))), path


def test_every_dependency_has_its_job_and_licence_on_the_page():
    project = PROJECT["project"]
    needs = project["dependencies"] + [
        n for extra in project["optional-dependencies"].values() for n in extra
    ]
    page = (ROOT / "docs/dependencies.md").read_text("utf-8")
    listed = set(re.findall(r"^\| `([\w-]+)` \| [^|]+ \| [^|]+ \|", page, re.MULTILINE))
    assert {re.match(r"[\w-]+", need)[0] for need in needs} <= listed
