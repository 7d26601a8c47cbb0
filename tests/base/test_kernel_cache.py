"""Each `start` stands for a later run of a small program: its modules are imported afresh."""

import importlib
import sys

import pytest

from balloon_app.base import kernel_cache

FILES = {
    "__init__": "",
    "constants": "GAIN = 2\n",
    "unrelated": "",
    "stages": """
from balloon_app.base.jit import stage
from sample import (
    constants,
)
@stage
def amplify(x):
    return constants.GAIN * x
""",
    "top": """
from balloon_app.base.jit import kernel
from sample.stages import amplify
@kernel
def answer(x):
    return amplify(x) + 1
""",
}


@pytest.fixture
def package(tmp_path, monkeypatch):
    folder = tmp_path / "sample"
    folder.mkdir()
    for name, text in FILES.items():
        (folder / f"{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    return folder


def start(argument=10, module="top"):
    """The kernel's answer, and whether it had to be compiled."""
    kernel_cache._read.cache_clear()
    kernel_cache._source_digest.cache_clear()
    importlib.invalidate_caches()
    try:
        answer = importlib.import_module(f"sample.{module}").answer
        return answer(argument), bool(answer.stats.cache_misses)
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == "sample"]:
            del sys.modules[name]


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_each_signature_is_compiled_once(package):
    assert [start(), start(0.25)] == [(21, True), (1.5, True)]
    (package / "unrelated.py").write_text("CHANGED = True")
    assert [start(), start(0.25)] == [(21, False), (1.5, False)]


@pytest.mark.parametrize(
    ("name", "old", "new", "answer"),
    [("top", "+ 1", "+ 2", 22), ("stages", "* x", "+ x", 13), ("constants", "2", "3", 31)],
)
def test_an_edit_in_any_file_is_noticed_and_leaves_nothing_stale(package, name, old, new, answer):
    start(), start(0.25)
    edit(package / f"{name}.py", old, new)
    assert start() == (answer, True)
    assert len(list((package / "__pycache__").iterdir())) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:900] + bytes(byte ^ 1 for byte in data[900:999]) + data[999:],
    ],
    ids=["empty", "cut", "changed"],
)
def test_a_damaged_entry_is_rebuilt(package, damage):
    start()
    (entry,) = (package / "__pycache__").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [start(), start()] == [(21, True), (21, False)]


def test_entries_of_a_renamed_module_and_of_numba_are_removed_and_no_other_file(package):
    start()
    (package / "top.py").rename(package / "summit.py")
    for name in ("summit.answer-4.py311.nbi", "summit.answer-4.py311.1.nbc", "summit.cpython-311.pyc"):
        (package / "__pycache__" / name).touch()
    start(module="summit")
    assert sorted(path.suffix for path in (package / "__pycache__").iterdir()) == [".kernel", ".pyc"]


def test_where_the_package_cannot_be_written_the_users_cache_serves(package, cache_folder):
    (package / "__pycache__").touch()  # A file in the way stops root too.
    assert [start(), start()] == [(21, True), (21, False)]
    assert len(list(cache_folder.rglob("*.kernel"))) == 1


def test_where_nothing_can_be_written_it_compiles_every_time(package, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(package / "top.py"))
    assert [start(), start()] == [(21, True), (21, True)]
