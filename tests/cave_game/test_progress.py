import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from balloon_app.base.errors import UserError
from balloon_app.cave_game import progress as module
from balloon_app.cave_game.progress import Best, Progress, read_progress, save_progress
from balloon_app.cave_game.rules.records import Ghost, Medal

FIXTURE = Path(__file__).parents[1] / "fixtures" / "cave-progress-v1.json"
TEXT = FIXTURE.read_text()
SECOND = FIXTURE.with_name("cave-progress-v2.json")

times = st.builds(Best, st.floats(0, 1e4), st.integers(0, 99))
progresses = st.builds(
    Progress, st.integers(0, 6), st.integers(0, 50), st.dictionaries(st.sampled_from("abcé"), times)
)


def read_copy(fixture):
    """Reading leaves a lock beside the file."""
    with tempfile.TemporaryDirectory() as folder:
        return read_progress(Path(shutil.copy(fixture, folder)))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cave-progress.json"


def test_version_1_is_read_however_an_editor_saved_it(path):
    progress = read_copy(FIXTURE)
    assert (progress.cleared, progress.deepest, progress.best["campaign 2"]) == (2, 4, Best(88.25, 3))
    for encoding in ("utf-8-sig", "utf-16"):
        path.write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
        assert read_progress(path) == progress


def test_version_1_comes_over_whole_with_the_medals_that_it_proves(path):
    path.write_text(TEXT)
    save_progress(path, Progress())
    old, new = json.loads(TEXT), json.loads(path.read_text())
    assert new == old | {"version": 2, "medals": {"campaign 1": ["no_pops"]}, "ghosts": {}}


def test_version_2_is_read_and_written_back_the_same(path):
    progress = read_copy(SECOND)
    assert progress.medal_count == 4, "only the campaign's count"
    assert progress.ghosts["campaign 1"] == Ghost(41.5, ((84, -600, 15), (90, -597, 17), (99, -590, 0)))
    save_progress(path, progress)
    assert json.loads(path.read_text()) == json.loads(SECOND.read_text())


def test_medals_add_up_over_flights_and_the_faster_ghost_stays():
    kept = read_copy(SECOND)
    slow, fast = (
        Progress(medals={"campaign 2": {Medal.TIME}}, ghosts={"campaign 1": Ghost(s, ())}) for s in (50, 9)
    )
    assert kept.merged(slow).medals["campaign 2"] == {Medal.FIREFLIES, Medal.TIME}
    assert [kept.merged(one).ghosts["campaign 1"].seconds for one in (slow, fast)] == [41.5, 9]


@given(progresses, progresses)
def test_two_windows_that_save_keep_the_best_of_both(tmp_path_factory, first, second):
    path = tmp_path_factory.mktemp("progress") / "new folder" / "progress.json"
    save_progress(path, first)
    save_progress(path, second)
    saved = read_progress(path)
    assert saved.cleared == max(first.cleared, second.cleared)
    assert saved.deepest == max(first.deepest, second.deepest)
    assert saved.best.keys() == first.best.keys() | second.best.keys()
    for name, best in saved.best.items():
        assert best.seconds == min(one.best[name].seconds for one in (first, second) if name in one.best)


def test_old_seeds_give_way_but_the_campaign_does_not(monkeypatch):
    monkeypatch.setattr(module, "MOST_TIMES", 1)
    merged = read_copy(FIXTURE).merged(Progress(best={"seed 8": Best(1, 0)}))
    assert list(merged.best) == ["campaign 1", "campaign 2", "seed 8"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (TEXT.replace('"version": 1', '"version": 3'), "newer Balloon"),
        (SECOND.read_text().replace("no_pops", "luck"), "luck"),
        (SECOND.read_text().replace("84 -600 15", "84 -600"), "three numbers"),
        (SECOND.read_text().replace("84 -600 15", "84 x 15"), "damaged"),
        (TEXT[:90], "damaged"),
        ("[]", "damaged"),
        ("[" * 5000, "damaged"),
        (TEXT.replace("41.5", "NaN"), "seconds must be"),
        (TEXT.replace('"cleared": 2', '"cleared": -1'), "cleared must be"),
        (TEXT.replace('"deepest"', '"deep"'), "lacks 'deepest'"),
        (TEXT.replace("balloon-cave-progress", "balloon-level"), "format"),
    ],
    ids=lambda value: value[:12],
)
def test_a_damaged_or_newer_file_is_named_and_left_alone(path, text, complaint):
    path.write_text(text)
    with pytest.raises(UserError, match=complaint) as raised:
        save_progress(path, Progress(cleared=1))
    assert str(path) in str(raised.value)
    assert path.read_text() == text


def test_dying_halfway_through_a_write_loses_nothing(path):
    path.write_text(TEXT)
    script = """
import os, pathlib, sys
from balloon_app.cave_game.progress import Progress, save_progress
def write_half(path, text, **_):
    path.write_bytes(text[: len(text) // 2].encode())
    os._exit(9)
pathlib.Path.write_text = write_half
save_progress(pathlib.Path(sys.argv[1]), Progress(cleared=5))
"""
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert read_progress(path) == read_copy(FIXTURE)
    save_progress(path, Progress(cleared=5))
    assert read_progress(path).cleared == 5


def test_a_solved_room_is_never_among_the_old_times_that_give_way(monkeypatch):
    monkeypatch.setattr(module, "MOST_TIMES", 1)
    solved = Progress(best={module.room_name(1): Best(9.0, 0)})
    progress = solved.merged(Progress(best={"seed 1": Best(1.0, 0), "seed 2": Best(2.0, 0)}))
    assert list(progress.best) == ["room leap", "seed 2"] and progress.unsolved_rooms[:2] == [0, 2]
