"""The set-up that run.py and check.py share. Uses the standard library alone."""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import json
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OLDEST_PYTHON = (3, 11)
# Where every library has a wheel. Elsewhere pip would try for many minutes to compile them.
PLATFORMS = {
    "linux-x86_64": "Linux on x86-64",
    "win-amd64": "Windows on x86-64",
    "macos-arm64": "macOS on Apple silicon",
}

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


def refuse_unsupported_platform() -> None:
    """Goes by what this Python was built for, which under emulation is not what the machine is."""
    here = f"macos-{platform.machine()}" if sys.platform == "darwin" else sysconfig.get_platform()
    if here not in PLATFORMS:
        sys.exit(
            f"Balloon's libraries have no ready-made packages for this Python, which is built for {here}.\n"
            f"It needs a 64-bit Python for one of: {'; '.join(PLATFORMS.values())}."
        )


def _create(folder: Path) -> None:
    if sys.platform == "linux" and importlib.util.find_spec("ensurepip") is None:
        package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
        if not install_system_packages([package]):
            sys.exit(1)
    say(f"Making a Python environment in {folder}")
    if subprocess.call([sys.executable, "-m", "venv", str(folder)]) != 0:
        sys.exit(f"Could not make a Python environment in {folder}.")


def _works(python: Path) -> bool:
    probe = f"import sys, pip; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    return python.exists() and subprocess.call([str(python), "-c", probe], stderr=subprocess.DEVNULL) == 0


def prepare(extras: tuple[str, ...] = ()) -> str:
    """Make .venv hold the project and these extras, unless it already does, and return its Python."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Balloon needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    folder = ROOT / ".venv"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / "installed.json"
    # An editable install points at this folder, so moving the checkout also calls for a new one.
    project = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    wanted = {project, *extras}
    try:
        if python.exists() and wanted <= set(json.loads(stamp.read_text())):
            return str(python)
    except (OSError, ValueError):
        pass

    refuse_unsupported_platform()
    if not _works(python):
        _create(folder)
    say("Installing Balloon and its libraries. This happens once.")
    target = f".[{','.join(extras)}]" if extras else "."
    pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", target], cwd=ROOT) != 0:
        sys.exit("The installation failed; pip's messages above say why.")
    stamp.write_text(json.dumps(sorted(wanted)))
    return str(python)
