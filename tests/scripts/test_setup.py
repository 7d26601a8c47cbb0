"""scripts/run.py and its set-up, with the commands that they would run written down instead."""

import importlib
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has system packages to install")


@pytest.fixture
def environment(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(SCRIPTS)
    module = importlib.import_module("environment")
    monkeypatch.setattr(module, "ROOT", tmp_path)
    (tmp_path / "pyproject.toml").write_text("one")
    return module


@pytest.fixture
def commands(monkeypatch, environment):
    commands = []

    def call(command, **_):
        commands.append(" ".join(command))
        if command[1:3] == ["-m", "venv"]:
            for python in (Path(command[3], "bin", "python"), Path(command[3], "Scripts", "python.exe")):
                python.parent.mkdir(parents=True)
                python.touch()
        return 3 if command[-1] == "party" and "render" not in command else 0

    monkeypatch.setattr(environment.subprocess, "call", call)
    return commands


def test_it_installs_again_only_for_new_extras_or_a_changed_project(environment, commands, tmp_path):
    def installs(*extras):
        commands.clear()
        environment.prepare(extras)
        return [command.split()[-1] for command in commands if "pip install" in command]

    assert [installs(), installs(), installs("dev"), installs(), installs("dev")] == [
        ["."],
        [],
        [".[dev]"],
        [],
        [],
    ]
    (tmp_path / "pyproject.toml").write_text("two")
    assert installs() == ["."]


@linux
@pytest.mark.parametrize("user", [0, 1000])
def test_root_installs_what_is_missing_and_others_get_the_command(
    environment, commands, monkeypatch, capsys, user
):
    monkeypatch.setattr(environment.os, "geteuid", lambda: user)
    monkeypatch.setattr(environment.shutil, "which", lambda name: name if name == "apt-get" else None)
    provided = environment.provide({"Xvfb": ["xvfb"], "libc.so.6": ["libc6"], "libnone.so.9": ["none"]})
    install = "apt-get install -y --no-install-recommends none xvfb"
    if user == 0:
        assert provided and commands[-1].startswith(install)
    else:
        assert not provided and commands == [] and f"sudo {install}" in capsys.readouterr().err


def test_with_no_display_run_renders_the_demo_under_a_new_name(commands, monkeypatch, tmp_path, capsys):
    (tmp_path / "demo.gif").touch()
    monkeypatch.setattr(sys, "argv", ["run.py", "--output", str(tmp_path), "--scene", "party"])
    run = importlib.import_module("run")
    monkeypatch.setattr(run, "start", run.subprocess.call)
    assert run.main() == 0
    assert commands[-1].endswith(f"balloon_app render -o {tmp_path / 'demo-2.gif'} --scene party")
    assert "no display" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("system", "built_for", "machine", "supported"),
    [
        ("linux", "linux-x86_64", "x86_64", True),
        ("linux", "linux-aarch64", "aarch64", False),
        ("win32", "win-amd64", "AMD64", True),
        ("win32", "win-amd64", "ARM64", True),  # emulated
        ("win32", "win-arm64", "ARM64", False),
        ("win32", "win32", "AMD64", False),
        ("darwin", "macosx-10.13-universal2", "arm64", True),
        ("darwin", "macosx-10.13-universal2", "x86_64", False),
    ],
)
def test_where_wheels_are_lacking_it_says_so_and_builds_nothing(
    environment, commands, monkeypatch, system, built_for, machine, supported
):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(environment.sysconfig, "get_platform", lambda: built_for)
        patch.setattr(environment.platform, "machine", lambda: machine)
        if supported:
            environment.prepare()
        else:
            with pytest.raises(SystemExit, match=r"(?s)no ready-made packages.*Apple silicon"):
                environment.prepare()
    assert bool(commands) == supported
