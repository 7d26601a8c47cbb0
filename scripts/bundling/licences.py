"""Gathers the licences of whatever went into the app, by tracing each file to the package that brought it."""

import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

_LICENCE = re.compile(r"(?i)licen[cs]e|copying|notice|^OFL|cyclonedx")
_GPL_LIBRARY = re.compile(r"(?i)^(lib)?(x264|x265|readline|gdbm)")


def packages_of(sources: Iterable[str]) -> list[Distribution]:
    bundled = set(map(_plain, sources))
    found = {
        package.name.lower(): package
        for package in distributions()
        if any(_plain(package.locate_file(file)) in bundled for file in package.files or ())
    }
    return [found[name] for name in sorted(found)]


def _plain(path: object) -> str:
    return os.path.normcase(os.path.abspath(str(path)))


def gpl_libraries_in(folder: Path) -> list[str]:
    return sorted({path.name for path in folder.rglob("*") if _GPL_LIBRARY.match(path.name)})


def _python_s_licence() -> Path:
    homes = (sysconfig.get_path("stdlib"), sys.base_prefix)
    for path in (Path(home, name) for home in homes for name in ("LICENSE.txt", "LICENSE_PYTHON.txt")):
        if path.is_file():
            return path
    raise SystemExit("This Python has no LICENSE.txt, which the app has to carry. Build with another.")


def write_licences(folder: Path, packages: Iterable[Distribution], overview: Path) -> None:
    """A folder for each package, with its licence files and its metadata, and `overview` above them."""
    for package in {package.name: package for package in packages}.values():
        home = folder / f"{package.name}-{package.version}"
        home.mkdir(parents=True)
        (home / "METADATA.txt").write_text(package.read_text("METADATA") or "", "utf-8")
        for file in package.files or ():
            if _LICENCE.search(file.name) and file.suffix not in (".py", ".pyc", ".pyi"):
                # Flat, as Windows limits the length of a path.
                name = "-".join([*file.parts[1:-1][-1:], file.name]).removeprefix("licenses-")
                shutil.copyfile(str(package.locate_file(file)), _unused(home / name))
    python = folder / "Python-{}.{}".format(*sys.version_info)
    python.mkdir()
    shutil.copyfile(_python_s_licence(), python / "LICENSE.txt")
    shutil.copyfile(overview, folder / "README.md")


def _unused(path: Path) -> Path:
    while path.exists():
        path = path.with_stem(f"{path.stem}_")
    return path
