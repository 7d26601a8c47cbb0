"""Each `start` stands for a later run of a small program: its modules are imported afresh."""

import importlib
import subprocess
import sys

import pytest
from numba.core.event import install_recorder

from balloon_app.base import kernel_cache
from balloon_app.base.jit import is_uncompiled_kernel
from balloon_app.base.stage_compiler import backwards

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


def modules_in(folder):
    return sorted(path.name.partition(".")[0] for path in folder.rglob("*.kernel"))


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
    assert modules_in(package / "__pycache__") == ["stages"] * (2 if name == "top" else 1) + ["top"]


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
    for entry in (package / "__pycache__").iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert [start(), start()] == [(21, True), (21, False)]


def test_entries_of_a_renamed_module_and_of_numba_are_removed_and_no_other_file(package):
    start()
    (package / "top.py").rename(package / "summit.py")
    for name in ("summit.answer-4.py311.nbi", "summit.answer-4.py311.1.nbc", "summit.cpython-311.pyc"):
        (package / "__pycache__" / name).touch()
    start(module="summit")
    assert modules_in(package) == ["stages", "summit"]
    assert {path.suffix for path in (package / "__pycache__").iterdir()} == {".kernel", ".pyc"}


NESTED = """
import numpy as np
from balloon_app.base.jit import kernel, stage
@stage
def halve(x) -> float:
    return x / 2
@stage
def add(out, x) -> None:
    out[0] += x
@stage
def square(out) -> None:
    out[0] *= out[0]
@stage
def both(out, x) -> None:
    add(out, halve(x))
    square(out)
@stage
def negate(out) -> None:
    out[0] = -out[0]
@kernel
def answer(x):
    out = np.ones(1)
    both(out, x)
    negate(out)
    return out[0]
"""


def order_of_compiling():
    with install_recorder("numba:compile") as recorder:
        assert start(module="nested") == (-36, True)
    functions = [event.data["dispatcher"].py_func for _, event in recorder.buffer if event.is_end]
    return [function.__name__ for function in functions if function.__module__ == "sample.nested"]


def test_backwards_takes_the_last_stage_first_and_a_later_run_reuses_them(package):
    (package / "nested.py").write_text(NESTED)
    with backwards():
        assert order_of_compiling() == ["negate", "halve", "square", "add", "both", "answer"]
    entries = list((package / "__pycache__").iterdir())
    max(entries, key=lambda entry: entry.stat().st_size).unlink()  # the kernel's, with its machine code
    assert order_of_compiling() == ["answer"]
    for entry in entries:
        entry.unlink()
    assert order_of_compiling() == ["halve", "add", "square", "both", "negate", "answer"]


def test_where_the_package_cannot_be_written_the_users_cache_serves(package, cache_folder):
    (package / "__pycache__").touch()  # A file in the way stops root too.
    assert [start(), start()] == [(21, True), (21, False)]
    assert modules_in(cache_folder) == ["stages", "top"]


def test_where_nothing_can_be_written_it_compiles_every_time(package, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(package / "top.py"))
    assert [start(), start()] == [(21, True), (21, True)]


RIVAL = """
import sys
sys.path.insert(0, sys.argv[1])
from sample.top import answer
print(flush=True)
input()
print(answer(10), len(answer.stats.cache_misses))
"""


def test_of_two_processes_that_want_a_kernel_at_once_one_compiles_it(package):
    command, pipes = [sys.executable, "-c", RIVAL, package.parent], subprocess.PIPE
    rivals = [subprocess.Popen(command, bufsize=0, stdin=pipes, stdout=pipes) for _ in range(2)]
    for rival in rivals:
        rival.stdout.readline()
    for rival in rivals:
        rival.stdin.write(b"\n")
    assert sorted(rival.communicate()[0].split() for rival in rivals) == [[b"21", b"0"], [b"21", b"1"]]
    assert not list(package.rglob("*.lock"))


def test_a_kernel_counts_as_uncompiled_until_this_version_of_it_is_in_the_cache(package):
    def uncompiled():
        kernel_cache._read.cache_clear()
        kernel_cache._source_digest.cache_clear()
        things = vars(importlib.import_module("sample.top"))
        del sys.modules["sample.top"]
        return [name for name, thing in things.items() if is_uncompiled_kernel(thing)]

    with (package / "top.py").open("a") as top:
        top.write("@kernel\ndef unused(x):\n    return x\n")
    assert uncompiled() == ["answer", "unused"]
    start()
    assert uncompiled() == ["unused"]
    edit(package / "top.py", "+ 1", "+ 2")
    assert uncompiled() == ["answer", "unused"]
    start()
