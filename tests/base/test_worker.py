import os
import subprocess
import sys
import time
from concurrent.futures import wait
from contextlib import closing
from pathlib import Path

import pytest
from support import chores

from balloon_app.base.errors import UserError
from balloon_app.base.worker import HEARTBEAT, Limits, Worker, WorkerDied

PATIENCE = 60  # s


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    for folder in Path(__file__).parents[1:3]:
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)


@pytest.fixture
def worker():
    with closing(Worker("No cake", urgent=True)) as worker:
        yield worker


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_jobs_share_one_other_process_whatever_they_print(worker):
    first, _, last = worker.submit(os.getpid), worker.submit(os.write, 1, b"\n"), worker.submit(os.getpid)
    assert first.result(PATIENCE) == last.result(PATIENCE) != os.getpid()


def test_an_iterator_is_sent_only_as_far_as_it_is_wanted(worker):
    numbers = iter([0, None, 7, 8])
    assert worker.submit(any, numbers).result(PATIENCE)
    assert worker.submit(sorted, numbers, reverse=True).result(PATIENCE) == [8]


def test_an_error_for_the_user_comes_back_in_its_own_words(worker):
    with pytest.raises(UserError, match=r"^cannot write a\.gif: the disk is full$"):
        worker.submit(chores.refuse).result(PATIENCE)


def test_a_crash_is_named_and_the_next_job_gets_a_new_process(worker):
    crash, after = worker.submit(os._exit, 1), worker.submit(abs, -2)
    with pytest.raises(WorkerDied, match="No cake: its process stopped early"):
        crash.result(PATIENCE)
    assert after.result(PATIENCE) == 2


def test_a_worker_that_cannot_start_says_so(worker, monkeypatch):
    monkeypatch.setattr("sys.executable", "no-such-python")
    assert isinstance(worker.submit(abs, 1).exception(PATIENCE), WorkerDied)


def test_a_job_reports_its_progress_and_can_be_cancelled_midway(worker, tmp_path):
    endless, after = worker.submit(chores.wait_for, tmp_path / "never"), worker.submit(abs, -2)
    until(lambda: endless.progress == 0.5)
    assert endless.cancel()
    assert after.result(PATIENCE) == 2 and wait([endless], 0).done


def test_it_works_in_the_current_folder_but_imports_nothing_from_it(worker, tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    assert worker.submit(os.listdir).result(PATIENCE) == ["pickle.py"]


@pytest.mark.skipif(sys.platform == "win32", reason="uses process groups and a script as a program")
def test_a_frozen_app_is_its_own_worker_and_out_of_reach_of_ctrl_c(worker, tmp_path, monkeypatch):
    app = tmp_path / "balloon"
    app.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m balloon_app "$@"')
    app.chmod(0o700)
    monkeypatch.setattr("sys.executable", str(app))
    monkeypatch.setattr("sys.frozen", True, raising=False)
    assert worker.submit(os.getpgrp).result(PATIENCE) != os.getpgrp()


@pytest.mark.parametrize("lasting", [False, True])
def test_it_ends_with_its_parent_unless_its_job_is_to_last(tmp_path, lasting):
    script = f"""
import os, pathlib, time
from balloon_app.base.worker import Limits, Worker
from support.chores import wait_for
job = Worker("", urgent=True, lasting={lasting}).submit(wait_for, pathlib.Path("go"), pathlib.Path("done"))
while not job.progress: time.sleep(0.01)
os._exit(0)
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stderr=subprocess.PIPE) as parent:
        parent.wait(PATIENCE)
        if lasting:
            time.sleep(1.5 * HEARTBEAT)
            (tmp_path / "go").touch()
        assert parent.communicate(timeout=PATIENCE)[1] == b""  # The worker holds this pipe until it ends.
    assert (tmp_path / "done").exists() == lasting


def test_a_limit_counts_only_the_time_since_the_job_began(monkeypatch):
    """Wine reports the caller's own processor time for any process."""
    monkeypatch.setattr(Worker, "_usage", lambda worker: (500.0 * bool(worker._process), 0))
    worker = Worker("it failed", urgent=True)
    assert worker.call_within(Limits(20, 2**30), abs, -3) == 3
    worker.close()
