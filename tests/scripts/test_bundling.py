"""The pieces of scripts/build_app.py. A whole build takes minutes, and checks itself."""

import importlib
import os
import re
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import numpy
import pytest
from llvmlite import binding

from balloon_app.base import resources
from balloon_app.base.jit import kernel
from balloon_app.mesh import shipped
from balloon_app.physics.solver import step_islands, warm_up_step

ROOT = Path(__file__).parents[2]


@pytest.fixture
def part(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return lambda name: importlib.import_module(f"bundling.{name}")


def test_the_help_says_what_mp4_binds():
    command = [sys.executable, ROOT / "scripts/build_app.py", "--help"]
    assert re.search(
        r"--with-mp4 +also.*under\s+the\s+GPL", subprocess.check_output(command, text=True), re.S
    )


@pytest.mark.parametrize("lacking", [None, "avx2", "fma", "bmi2"])
def test_the_shipped_kernels_serve_only_a_processor_that_can_run_them(part, monkeypatch, lacking):
    processor = part("processor")
    monkeypatch.setattr(processor.platform, "machine", lambda: "AMD64")
    features = {name: name != lacking for name in processor.X86_64_V3}
    monkeypatch.setattr(binding, "get_host_cpu_features", lambda: features)
    assert processor.shipped_target().get("NUMBA_CPU_NAME") == (None if lacking else "x86-64-v3")


@pytest.mark.skipif("x86" not in binding.get_process_triple(), reason="asks LLVM about this processor")
def test_llvm_knows_each_feature_by_that_name(part):
    assert set(part("processor").X86_64_V3) <= set(binding.get_host_cpu_features())


def test_a_kernel_that_the_tour_missed_is_named(part):
    def forgotten():
        pass

    warm_up_step()
    module = ModuleType("sample")
    module.used, module.unused, module.alias = step_islands, *[kernel(forgotten)] * 2
    assert part("tour").uncompiled_kernels([module]) == [f"{__name__}.forgotten"]


def test_the_tour_can_still_play_the_toy_and_leaves_out_no_key_unawares(part, tmp_path):
    tour = part("tour")
    assert tour.ACTIONS.keys() >= tour.ASIDE and {"pop", "stuff", "undo", "save"} <= tour.ACTIONS.keys()
    player = tour.Player(tmp_path)
    assert "poke" in player.shell.ui.spots  # The controls have room.
    player.press("pin")
    player.drag()
    assert not player.shell.mode.toy.status().balloon  # The drag found the balloon.
    player.shell.close()


def test_licences_follow_the_files_that_were_bundled(part, tmp_path):
    licences = part("licences")
    sources = [numpy.__file__, str(resources.font_file("FredokaOne-Regular")), __file__]
    found = licences.packages_of(sources)
    assert [package.name for package in found] == ["font-fredoka-one", "numpy"]
    licences.write_licences(tmp_path, found, ROOT / "docs/dependencies.md")
    texts = {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in tmp_path.rglob("*.txt")}
    for name, words in (("font-.*/", b"OPEN FONT LICENSE"), ("numpy.*/", b"OpenBLAS"), ("Python", b"PSF")):
        assert any(re.match(name + ".*(LICENSE|OFL)", path) and words in text for path, text in texts.items())


def test_a_library_under_the_gpl_is_noticed(part, tmp_path):
    for name in ("libx264-0a1b.so.165", "libx265-4883.dll", "libreadline.so.8", "libwebp.so.7"):
        (tmp_path / name).touch()
    assert len(part("licences").gpl_libraries_in(tmp_path)) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps its libraries")
def test_linux_keeps_its_own_libraries_but_for_python_s(part):
    left = ["/usr/lib/x86_64-linux-gnu/libstdc++.so.6", "/lib64/libX11.so.6"]
    taken = [
        "/usr/lib64/libpython3.12.so.1.0",
        "/usr/lib/python3.12/lib-dynload/_ctypes.so",
        "/v/a.libs/libz.so",
    ]
    assert list(filter(part("freeze").is_a_system_library, left + taken)) == left


def test_a_build_replaces_only_an_earlier_one_and_only_if_asked(part, tmp_path):
    refuse = part("build").refuse_to_replace
    refuse(tmp_path, force=False)
    (tmp_path / "Balloon").mkdir()
    with pytest.raises(SystemExit, match="not an app that was built here"):
        refuse(tmp_path, force=True)
    (tmp_path / "Balloon" / "licences").mkdir()
    with pytest.raises(SystemExit, match="--force"):
        refuse(tmp_path, force=False)
    refuse(tmp_path, force=True)


def test_a_mesh_that_the_app_carries_ready_is_not_parsed(tmp_path, monkeypatch, cache_folder):
    parsed = shipped.read_shipped("star")
    (tmp_path / "meshes").mkdir()
    for path in (resources.ASSETS / "meshes/star.ply", *cache_folder.glob("star-*.npz")):
        (tmp_path / "meshes" / path.name).write_bytes(path.read_bytes())
    monkeypatch.setitem(os.environ, "BALLOON_CACHE_DIR", str(tmp_path / "empty"))
    monkeypatch.setattr(shipped, "ASSETS", tmp_path)
    monkeypatch.setattr(shipped, "_parse", None)
    assert numpy.array_equal(shipped.read_shipped("star").vertices, parsed.vertices)


def test_fonts_are_found_through_the_list_that_the_app_carries():
    assert all(resources.font_file(name).is_file() for name in resources.FONTS)
    for path in (ROOT / "balloon_app").rglob("*.py"):
        assert not re.search(r"import font_\w+_(one|pro)", path.read_text("utf-8")), f"{path}: use font_file"
