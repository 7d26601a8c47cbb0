"""Files stay whole when programs meet, are killed, or run out of room."""

import errno
import os
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from balloon_app.base import files
from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write, reading, sweep_drafts, updating, user_path, write_new
from balloon_app.cave_game.progress import read_progress
from balloon_app.shell.settings import Settings


def start(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


RIVAL = """
import sys, pathlib
from balloon_app.base.files import write_new
from balloon_app.cave_game.progress import Best, Progress, save_progress
from balloon_app.shell.settings import Settings
folder, name = pathlib.Path(sys.argv[1]), sys.argv[2]
print(flush=True)
input()
for index in range(60):
    write_new(folder / "out", "a", ".txt", lambda path: path.write_text(f"{name} {index}"))
for index in range(20):
    save_progress(folder / "progress.json", Progress(best={f"{name} {index}": Best(1.0, 0)}))
for index in range(10):
    settings = Settings(folder)
    assert index == 0 or settings[f"sound.{name}"] == (index - 1) / 100
    settings[f"sound.{name}"] = index / 100
    settings.save()
"""


def test_two_programs_keep_each_other_s_files_progress_and_settings(tmp_path):
    rivals = [start(RIVAL, tmp_path, name) for name in ("music", "effects")]
    for rival in rivals:
        rival.stdout.readline()
    for rival in rivals:
        os.write(rival.stdin.fileno(), b"\n")
    assert [(rival.communicate(), rival.returncode)[1] for rival in rivals] == [0, 0]
    assert len({path.read_text() for path in (tmp_path / "out").iterdir()}) == 120
    assert len(read_progress(tmp_path / "progress.json").best) == 40
    assert Settings(tmp_path)["sound.music"] == Settings(tmp_path)["sound.effects"] == 0.09


def test_a_draft_is_cleared_away_once_its_writer_is_dead_and_not_before(tmp_path):
    code = """
import sys, pathlib
from balloon_app.base.files import atomic_write
with atomic_write(pathlib.Path(sys.argv[1])):
    print(flush=True)
    input()
"""
    (tmp_path / ".mine.part.txt").touch()
    with start(code, tmp_path / "long.gif") as writer:
        writer.stdout.readline()
        write_new(tmp_path, "a", ".txt", Path.touch)
        assert len(list(tmp_path.glob(".*.part.gif"))) == 1
        writer.kill()
    write_new(tmp_path, "a", ".txt", Path.touch)
    assert sorted(os.listdir(tmp_path)) == [".mine.part.txt", "a-001.txt", "a-002.txt"]


def test_a_full_disk_names_the_user_s_file_and_leaves_nothing(tmp_path):
    def fill(path):  # as an exporter does, with a draft of its own
        with atomic_write(path):
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(UserError) as new:
        write_new(tmp_path, "a", ".obj", fill)
    with pytest.raises(UserError) as named, atomic_write(tmp_path / "b.obj") as draft:
        fill(draft)
    assert str(new.value) == f"cannot write a new .obj file in {tmp_path}: No space left on device"
    assert str(named.value) == f"cannot write {tmp_path / 'b.obj'}: No space left on device"
    assert os.listdir(tmp_path) == []


@pytest.fixture
def scanner(monkeypatch):
    """Refuses as many renames as its `holds` says, as Windows does while a virus scanner has the file."""

    def replace(source, target, real=os.replace):
        replace.seen |= {path.name for path in Path(target).parent.glob("[!.]*") if not path.stat().st_size}
        if replace.holds:
            replace.holds -= 1
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        real(source, target)

    replace.seen, replace.pauses = set(), []
    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr(files, "sleep", replace.pauses.append)
    return replace


def write_named(path, disposable=False):
    with atomic_write(path, disposable) as draft:
        draft.write_text("work")


WRITERS = {
    "new": lambda folder: write_new(folder, "clip", ".mp4", lambda path: path.write_text("work")),
    "named": lambda folder: write_named(folder / "clip-001.mp4"),
    "by an exporter": lambda folder: write_new(folder, "clip", ".mp4", write_named),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_a_file_that_is_held_for_a_moment_is_waited_for(tmp_path, scanner, write):
    scanner.holds = 8
    write(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"clip-001.mp4": "work"}
    assert scanner.seen == set()  # No empty file stood under the name meanwhile.


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_work_that_stays_held_is_kept_named_and_never_swept_away(tmp_path, scanner, write):
    scanner.holds = 10**6
    with pytest.raises(UserError, match="another program is holding it") as refusal:
        write(tmp_path)
    sweep_drafts(tmp_path)
    (kept,) = tmp_path.iterdir()
    assert kept.read_text() == "work" and str(refusal.value).endswith(f"kept as {kept}")
    assert scanner.seen == set() and sum(scanner.pauses) == pytest.approx(5, abs=0.5)


def test_a_held_entry_of_a_cache_leaves_nothing(tmp_path, scanner):
    scanner.holds = 10**6
    with pytest.raises(UserError, match=r"holding it$"):
        write_named(tmp_path / "entry", disposable=True)
    assert os.listdir(tmp_path) == []


def test_a_writer_waits_for_a_reader_and_may_read_for_itself(tmp_path, monkeypatch):
    (path := tmp_path / "scores").write_text("1")
    refusals = []

    def add_one():
        try:
            with updating(path) as draft, reading(path):
                draft.write_text(str(int(path.read_text()) + 1))
        except UserError as error:
            refusals.append(str(error))

    monkeypatch.setattr(files, "LOCK_PATIENCE", 0.1)
    with reading(path):
        (rival := threading.Thread(target=add_one)).start()
        rival.join()
    assert refusals == [f"cannot write {path}: another Balloon is holding it"]
    add_one()
    assert path.read_text() == "2"


def test_a_file_is_read_where_no_lock_can_be_made_and_looking_for_one_makes_nothing(tmp_path):
    with reading(tmp_path / "folder" / "scores"):
        assert os.listdir(tmp_path) == []
    (path := tmp_path / "scores").write_text("1")
    (tmp_path / ".scores.lock").mkdir()
    with reading(path):
        assert path.read_text() == "1"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_replaced_file_stays_private(tmp_path):
    (path := tmp_path / "a").touch(0o600)
    with atomic_write(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", 0o600)


def test_a_tilde_is_the_home_folder_or_else_part_of_a_name():
    assert user_path("~/Pictures") == Path.home() / "Pictures"
    for name in ("~Pictures", "~duck.obj", "~$draft/a.png", "a/~", "."):
        assert user_path(name) == Path(name)
