"""The set-up that run.py, check.py and build_app.py share. Uses the standard library alone."""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Where every required library has a wheel. Elsewhere pip would try for many minutes to compile them.
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
PLATFORMS = ("linux-x86_64", "linux-aarch64", "win-amd64", "macos-arm64")
OLDEST_GLIBC, OLDEST_MACOS = (2, 28), (12,)
SUPPORTED = (
    "Balloon needs the usual 64-bit Python, from 3.11 to 3.14, on Linux with glibc 2.28 or later "
    "(x86-64 or Arm), Windows (x86-64), or macOS 12 or later (Apple silicon)."
)
FROM_SOURCE = {"linux-aarch64": "moderngl"}  # the one exception: it has no wheel there, and is one C++ file

# A library or program, and the Debian packages that bring it.
GRAPHICS = {
    "libGL.so.1": ["libgl1", "libglx-mesa0", "libgl1-mesa-dri"],
    "libEGL.so.1": ["libegl1", "libegl-mesa0", "libgl1-mesa-dri"],
}
TEST_TOOLS = {
    "glslangValidator": ["glslang-tools"],
    "libEGL_mesa.so.0": ["libegl-mesa0", "libgl1-mesa-dri"],
    "libGLX_mesa.so.0": ["libglx-mesa0"],
    "libXcursor.so.1": ["libxcursor1"],
    "libXrandr.so.2": ["libxrandr2"],
    "Xvfb": ["xvfb"],
    "xdotool": ["xdotool"],
    "xprop": ["x11-utils"],
    "openbox": ["openbox"],
    "setxkbmap": ["x11-xkb-utils"],
}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def is_present(name: str) -> bool:
    if ".so" not in name:
        return shutil.which(name) is not None
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def install_system_packages(packages: list[str]) -> bool:
    """Install these as root on Debian or Ubuntu; otherwise print the command. True if they are now there."""
    install = ["apt-get", "install", "-y", "--no-install-recommends", *packages]
    if shutil.which("apt-get") and os.geteuid() == 0:
        say("Installing " + " ".join(packages))
        unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.call(["apt-get", "update", "-qq"], env=unattended)
        if subprocess.call([*install, "-qq"], env=unattended) == 0:
            return True
    say("Some system packages are missing. On Debian or Ubuntu, run:")
    say("  sudo apt-get update && sudo " + " ".join(install))
    return False


def provide(needs: dict[str, list[str]]) -> bool:
    """Install whichever of `needs` a Linux system lacks. True if nothing is missing afterwards."""
    if sys.platform != "linux":
        return True
    missing = sorted({package for name in needs if not is_present(name) for package in needs[name]})
    return not missing or install_system_packages(missing)


def _built_for() -> str:
    """What this Python was built for, which under emulation is not what the machine is."""
    return f"macos-{platform.machine()}" if sys.platform == "darwin" else sysconfig.get_platform()


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


def _unsupported() -> str:
    """What rules this Python or this system out, or ""."""
    if not OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        return "Python {}.{}".format(*sys.version_info[:2])
    if sys.implementation.name != "cpython":
        return platform.python_implementation()
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "a free-threaded Python"
    if _built_for() not in PLATFORMS:
        return f"a Python built for {_built_for()}"
    if sys.platform == "darwin" and _numbers(platform.mac_ver()[0]) < OLDEST_MACOS:
        return f"macOS {platform.mac_ver()[0]}"
    if sys.platform == "linux":
        library, version = platform.libc_ver()
        if library != "glibc":
            return "a Linux without glibc"
        if _numbers(version) < OLDEST_GLIBC:
            return f"glibc {version}"
    return ""


def _create(folder: Path) -> None:
    if sys.platform == "linux" and importlib.util.find_spec("ensurepip") is None:
        package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
        if not install_system_packages([package]):
            sys.exit(1)
    say(f"Making a Python environment in {folder}")
    if subprocess.call([sys.executable, "-m", "venv", str(folder)]) != 0:
        sys.exit(f"Could not make a Python environment in {folder}.")


def _works(python: Path) -> bool:
    probe = f"import sys, pip; sys.exit(not {OLDEST_PYTHON} <= sys.version_info[:2] <= {NEWEST_PYTHON})"
    return python.exists() and subprocess.call([str(python), "-c", probe], stderr=subprocess.DEVNULL) == 0


def package_of(requirement: str) -> str:
    """The name alone, spelled as pip compares it."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def _install(python: str, extras: tuple[str, ...], meanwhile: Callable[[str], object] | None) -> None:
    import tomllib  # Late, as a Python that is too old for it has to get as far as being refused.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    roles, by_extra = project["tool"]["balloon"], project["project"]["optional-dependencies"]
    needs = project["project"]["dependencies"] + [need for extra in extras for need in by_extra[extra]]
    # With sources ruled out, pip takes an older wheel where the newest release has none.
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary=:all:"]
    if source := FROM_SOURCE.get(_built_for()):
        if not provide({"g++": ["g++", f"python3.{sys.version_info[1]}-dev"]}):
            sys.exit(f"{source} has to be compiled on this system, which takes a C++ compiler.")
        pip.append(f"--no-binary={source}")
    pip.append("--no-compile")  # pip would do it on one core, and it is a third of its time.

    def installs(*arguments: str, stderr: int | None = None) -> bool:
        return subprocess.call([*pip, *arguments], cwd=ROOT, stderr=stderr) == 0

    failure = "The installation failed; pip's messages above say why."
    if meanwhile:
        if not installs(*(need for need in needs if package_of(need) in roles["first"])):
            sys.exit(failure)
        meanwhile(python)
    if installs("--editable", f".[{','.join(extras)}]" if extras else ".", stderr=subprocess.DEVNULL):
        return
    optional = [need for need in needs if package_of(need) in roles["optional"]]
    required = [need for need in needs if need not in optional]
    if not (installs(*required) and installs("--no-deps", "--editable", ".")):
        sys.exit(failure)
    for need in optional:
        if not installs(need, stderr=subprocess.DEVNULL):
            say(f"{package_of(need)} could not be installed here. Only its own file format needs it.")


def prepare(extras: tuple[str, ...] = (), meanwhile: Callable[[str], object] | None = None) -> str:
    """Make .venv hold the project and these extras, unless it already does, and return its Python.

    `meanwhile` is for a caller in a hurry. It is given that Python as soon as kernels can be compiled, while
    most libraries are still to come, and it is left to byte-compile them.
    """
    folder = ROOT / ".venv"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / "installed.json"
    # An editable install points at this folder, so moving the checkout also calls for a new one.
    project = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    try:
        installed = set(json.loads(stamp.read_text())) if python.exists() else set()
    except (OSError, ValueError):
        installed = set()
    if {project, *extras} <= installed:
        return str(python)

    if cause := _unsupported():
        sys.exit(f"Balloon's libraries have no ready-made packages for {cause}.\n{SUPPORTED}")
    if not _works(python):
        _create(folder)
        installed = set()
    say("Installing Balloon and its libraries. This happens once.")
    _install(str(python), extras, meanwhile)
    if not meanwhile:
        subprocess.call([str(python), "-m", "compileall", "-qq", "-j0", str(folder)])
    stamp.write_text(json.dumps(sorted({project, *extras, *(installed if project in installed else ())})))
    return str(python)
