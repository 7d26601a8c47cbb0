import os
import re
import subprocess
import sys
import tomllib
from functools import partial
from importlib.metadata import packages_distributions, requires
from pathlib import Path

from support.desktop import COMPILE_PATIENCE, wait_for

from balloon_app.physics.solver import step_islands
from balloon_app.shell.launch import Launch
from balloon_app.shell.services import NoDesktop, Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell
from balloon_app.toy import precompile
from balloon_app.toy.keys import ACTIONS
from balloon_app.toy.precompile import FIRST, LATER, Precompiler
from balloon_app.toy.startup import load_toy

ROOT = Path(__file__).parents[2]


def test_the_step_is_compiled_ahead_for_the_types_that_a_world_uses():
    precompile.warm_up_step()
    precompile.warm_up_first_scene()
    assert len(step_islands.signatures) == 1


def test_every_task_succeeds_in_a_worker():
    precompiler = Precompiler((*precompile.first_tasks(64), *LATER), 1)
    precompiler.wait()
    assert precompiler.failures == []


def test_tasks_run_side_by_side_and_one_that_fails_stops_no_other(tmp_path):
    def meeting(mine, other):  # It ends only if the other runs meanwhile.
        code = "import time\nmine.mkdir()\nwhile not other.exists(): time.sleep(0.01)"
        return partial(exec, code, {"mine": mine, "other": other})

    one, two = tmp_path / "one", tmp_path / "two"
    precompiler = Precompiler(
        (partial(os._exit, 1), partial(int, "x"), meeting(one, two), meeting(two, one)), 2
    )
    precompiler.wait()
    assert one.exists() and two.exists() and len(precompiler.failures) == 2


def test_nothing_waits_for_a_worker_that_cannot_start(monkeypatch):
    monkeypatch.setattr("sys.executable", "no-such-python")
    precompiler = Precompiler(FIRST, 2)
    precompiler.wait()
    assert len(precompiler.failures) == len(FIRST)


def test_the_first_tasks_need_only_the_libraries_that_are_installed_first():
    first = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["balloon"]["first"]
    for package in first:  # It grows as it goes.
        first += [re.match(r"[\w-]+", need)[0] for need in requires(package) or () if ";" not in need]
    there = {*map(str.lower, first), "balloon-app"}
    absent = [module for module, names in packages_distributions().items() if names[0].lower() not in there]
    assert "scipy" in absent
    code = f"""
import sys
sys.modules.update(dict.fromkeys({absent}))
from balloon_app.toy.precompile import FIRST
for task in FIRST:
    task()
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_first_frame_has_its_sound(ctx, tmp_path):
    services = Services(ctx, NoDesktop(), Settings(actions=ACTIONS), Launch(subdivisions=3, output=tmp_path))
    loading, target = load_toy(services, None), ctx.simple_framebuffer((64, 64))
    shell = Shell(services, loading)
    wait_for(lambda: shell.frame((), 0.02, target, (64, 64)) or shell.mode is not loading, COMPILE_PATIENCE)
    assert services.speakers.live
    shell.close()
