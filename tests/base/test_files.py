"""Files stay whole when programs meet, are killed, or run out of room."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write, user_path, write_new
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
