"""scripts/run.py and its set-up, with the commands that they would run written down instead."""

import importlib
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has system packages to install")


@pytest.fixture
def environment(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(SCRIPTS)
    module = importlib.import_module("environment")
    monkeypatch.setattr(module, "ROOT", tmp_path)
    (tmp_path / "pyproject.toml").write_bytes((SCRIPTS.parent / "pyproject.toml").read_bytes())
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
    assert [installs("app"), installs("dev"), installs("app")] == [[".[app]"], [], []]
    with (tmp_path / "pyproject.toml").open("a") as project:
        project.write("# changed")
    assert [installs(), installs("dev")] == [["."], [".[dev]"]]


def without_wheels(environment, monkeypatch, commands, *lacking):
    """pip fails whenever it is asked for one of these, by name or through the project's needs."""
    succeed = environment.subprocess.call

    def call(command, **_):
        whole = "--editable" in command and "--no-deps" not in command
        asked = "pip" in command and (whole or any(word.startswith(lacking) for word in command))
        return 1 if asked else succeed(command)

    monkeypatch.setattr(environment.subprocess, "call", call)


def test_a_decoder_with_no_wheel_is_left_out_and_named(environment, commands, monkeypatch, capsys):
    without_wheels(environment, monkeypatch, commands, "ufbx", "av>")
    environment.prepare(("heic", "mp4"))
    installs = [command for command in commands if "pip install" in command]
    assert all("--only-binary=:all:" in command for command in installs)
    assert all(
        name in " ".join(installs) for name in ("numba", "--editable", "pillow-heif", "lib3mf", "dracopy")
    )
    said = capsys.readouterr().err
    assert [line.split()[0] for line in said.splitlines() if "could not be" in line] == ["ufbx", "av"]


def test_a_required_library_with_no_wheel_stops_it_and_it_tries_again_next_time(
    environment, commands, monkeypatch
):
    without_wheels(environment, monkeypatch, commands, "scipy")
    for _ in range(2):
        with pytest.raises(SystemExit, match="installation failed"):
            environment.prepare()


def test_in_a_hurry_it_installs_what_compiling_needs_then_lets_that_begin(environment, commands):
    environment.prepare(meanwhile=lambda python: commands.append("compile"))
    first, compiling, rest = commands[-3:]
    assert "numba" in first and "scipy" not in first and compiling == "compile" and "--editable" in rest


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
    monkeypatch.setattr(run, "set_up", lambda running: "python")
    assert run.main() == 0
    assert commands[-1].endswith(f"balloon_app render -o {tmp_path / 'demo-2.gif'} --scene party")
    assert "no display" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("system", "built_for", "machine", "python", "release", "refused"),
    [
        ("linux", "linux-x86_64", "x86_64", (3, 11), "glibc 2.28", None),
        ("linux", "linux-aarch64", "aarch64", (3, 14), "glibc 2.41", None),
        ("linux", "linux-x86_64", "x86_64", (3, 10), "glibc 2.35", "Python 3.10"),
        ("linux", "linux-x86_64", "x86_64", (3, 15), "glibc 2.35", "Python 3.15"),
        ("linux", "linux-x86_64", "x86_64", (3, 12), "glibc 2.17", "glibc 2.17"),
        ("linux", "linux-x86_64", "x86_64", (3, 12), "musl 1.2", "a Linux without glibc"),
        ("win32", "win-amd64", "AMD64", (3, 14), "Windows 11", None),
        ("win32", "win-amd64", "ARM64", (3, 12), "Windows 11", None),  # emulated
        ("win32", "win-arm64", "ARM64", (3, 12), "Windows 11", "a Python built for win-arm64"),
        ("win32", "win32", "AMD64", (3, 12), "Windows 11", "a Python built for win32"),
        ("darwin", "macosx-10.13-universal2", "arm64", (3, 12), "macOS 12.0", None),
        ("darwin", "macosx-10.13-universal2", "arm64", (3, 12), "macOS 11.7", "macOS 11.7"),
        (
            "darwin",
            "macosx-10.13-universal2",
            "x86_64",
            (3, 12),
            "macOS 14.1",
            "a Python built for macos-x86_64",
        ),
    ],
)
def test_where_wheels_are_lacking_it_says_so_and_builds_nothing(
    environment, commands, monkeypatch, system, built_for, machine, python, release, refused
):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(sys, "version_info", python)
        patch.setattr(environment, "provide", lambda needs: True)
        patch.setattr(environment.sysconfig, "get_platform", lambda: built_for)
        patch.setattr(environment.platform, "machine", lambda: machine)
        patch.setattr(environment.platform, "libc_ver", release.split)
        patch.setattr(environment.platform, "mac_ver", lambda: release.split()[1:])
        patch.setattr(environment, "_works", lambda python: False)
        patch.setattr(environment, "_create", lambda folder: folder.mkdir())
        if refused:
            with pytest.raises(
                SystemExit, match=rf"(?s)no ready-made packages for {refused}\..*Apple silicon"
            ):
                environment.prepare()
        else:
            environment.prepare()
    assert bool(commands) != bool(refused)
    assert ("--no-binary=moderngl" in " ".join(commands)) == (built_for == "linux-aarch64")


def test_run_compiles_while_it_installs_says_when_it_has_and_stops_the_compiler_at_the_end(
    environment, monkeypatch, tmp_path
):
    run, heard = importlib.import_module("run"), tmp_path / "heard"
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "COMPILE", "import sys; open('heard', 'w').write(sys.stdin.read())")
    monkeypatch.setattr(run, "prepare", lambda extras, meanwhile: meanwhile(sys.executable))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    with ExitStack() as running:
        run.set_up(running)
        assert not heard.exists() or heard.read_text() == ""
    assert heard.read_text() == "installed\n"
