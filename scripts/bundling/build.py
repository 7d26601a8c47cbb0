"""The steps of a build. Nothing takes its name in the output folder until the app has passed its check."""

import compileall
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path
from py_compile import PycInvalidationMode

from environment import ROOT, say

from balloon_app import __version__
from balloon_app.ui.icons import window_icon
from bundling.licences import gpl_libraries_in, packages_of, write_licences
from bundling.processor import shipped_target

LARGEST = 500  # MB, unpacked, without the libraries that --with-mp4 adds
PROGRAM = "balloon.exe" if sys.platform == "win32" else "balloon"
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
# Windows opens a zip by itself. Elsewhere a tar keeps links and permissions.
ARCHIVE_FORMAT, ARCHIVE_SUFFIX = ("zip", ".zip") if sys.platform == "win32" else ("gztar", ".tar.gz")
ARCHIVE = f"Balloon-{__version__}-{SYSTEM}-{platform.machine().lower()}{ARCHIVE_SUFFIX}"
READ_MESHES = """
from balloon_app.base.resources import ASSETS
from balloon_app.mesh.shipped import read_shipped
for path in (ASSETS / "meshes").glob("*.ply"):
    read_shipped(path.stem)
"""


def _run_python(work: Path, failure: str, *arguments: str, **variables: str) -> None:
    """On the copy of the package in `work`."""
    usual = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    path = os.pathsep.join([str(work / "source"), str(ROOT / "scripts")])
    if subprocess.call([sys.executable, *arguments], cwd=work, env=usual | {"PYTHONPATH": path} | variables):
        sys.exit(failure)


def copy_source(work: Path) -> None:
    """Laid out as in a wheel, with no kernels, and with the meshes already read."""
    package = work / "source" / "balloon_app"
    shutil.copytree(ROOT / "balloon_app", package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("shaders", "assets"):
        shutil.copytree(ROOT / name, package / name)
    # Checked by their hash, as copying and unpacking change the files' times.
    compileall.compile_dir(
        package, quiet=1, ddir="balloon_app", invalidation_mode=PycInvalidationMode.CHECKED_HASH
    )
    meshes = str(package / "assets" / "meshes")
    _run_python(work, "The built-in meshes could not be read.", "-c", READ_MESHES, BALLOON_CACHE_DIR=meshes)


def compile_kernels(work: Path) -> None:
    _run_python(work, "Not every kernel could be compiled.", "-m", "bundling.tour", **shipped_target())


def _strip_symbols(folder: Path) -> None:
    """But not from what a wheel's builder has patched to find its `.libs`, which `strip` can break."""
    for path in folder.rglob("*.so*"):
        if path.is_file() and not path.is_symlink() and path.parent.suffix != ".libs":
            content = path.read_bytes()
            if content.startswith(b"\x7fELF") and b".libs" not in content:
                subprocess.run(["strip", "--strip-unneeded", path], check=True)


def bundle(work: Path, with_mp4: bool) -> Path:
    """Returns the app's folder."""
    window_icon(256).save(work / "balloon.png")
    (work / "balloon.spec").write_text(
        f"from bundling.freeze import freeze\nfreeze({str(work)!a}, {with_mp4})\n"
    )
    failure = "PyInstaller failed; its messages above say why."
    # Conda's Python for Windows keeps its own DLLs there, where PyInstaller does not look.
    path = os.pathsep.join([str(Path(sys.base_prefix, "Library", "bin")), os.environ.get("PATH", "")])
    command = ("-m", "PyInstaller", "--noconfirm", "--log-level=ERROR", "balloon.spec")
    _run_python(work, failure, *command, PATH=path)
    folder = work / "dist" / "Balloon"
    if sys.platform == "darwin":
        shutil.rmtree(folder)
        folder.mkdir()
        (work / "dist" / "Balloon.app").rename(folder / "Balloon.app")
        (folder / PROGRAM).symlink_to("Balloon.app/Contents/MacOS/balloon")
    elif sys.platform == "linux":
        _strip_symbols(folder)
        shutil.copyfile(work / "balloon.png", folder / "balloon.png")  # A program cannot hold an icon there.
    sources = json.loads((work / "sources.json").read_text())
    packages = [*packages_of(sources), distribution("pyinstaller")]  # The program itself is PyInstaller's.
    write_licences(folder / "licences", packages, ROOT / "docs" / "dependencies.md")
    return folder


def megabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir()) / 1e6


def check(folder: Path, with_mp4: bool) -> None:
    if not with_mp4 and (strays := gpl_libraries_in(folder)):
        sys.exit(f"These libraries are under the GPL, and must not be in this app: {', '.join(strays)}")
    if not with_mp4 and megabytes(folder) > LARGEST:
        sys.exit(f"The app takes {megabytes(folder):.0f} MB, and the limit is {LARGEST}.")
    if subprocess.call([folder / PROGRAM, "--self-check"], cwd=folder.parent):
        sys.exit("The app failed its check; the lines above say where.")


def refuse_to_replace(output: Path, force: bool) -> None:
    app = output / "Balloon"
    if os.path.lexists(app) and not (app / "licences").is_dir():
        sys.exit(f"{app} is in the way, and is not an app that was built here. Choose another --output.")
    for path in (app, output / ARCHIVE):
        if os.path.lexists(path) and not force:
            sys.exit(f"{path} already exists. Choose another --output, or add --force to replace it.")


def build(output: Path, with_mp4: bool, force: bool) -> None:
    if not shipped_target():
        sys.exit(
            "The build runs the kernels that it compiles, so it needs a processor with AVX2 (x86-64-v3)."
        )
    refuse_to_replace(output, force)
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".build-", dir=output, ignore_cleanup_errors=True) as name:
        work = Path(name)
        say("Compiling every kernel, by playing all of the toy")
        copy_source(work)
        compile_kernels(work)
        say("Bundling")
        folder = bundle(work, with_mp4)
        say("Playing it all again in the app")
        check(folder, with_mp4)
        say("Archiving")
        archive = Path(shutil.make_archive(str(work / "archive"), ARCHIVE_FORMAT, folder.parent, folder.name))
        refuse_to_replace(output, force)
        if (output / "Balloon").exists():
            (output / "Balloon").rename(work / "replaced")
        app, archive = folder.rename(output / "Balloon"), archive.replace(output / ARCHIVE)
    print(f"Built {app} ({megabytes(app):.0f} MB) and {archive} ({archive.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    try:
        build(Path(sys.argv[1]), "--with-mp4" in sys.argv[2:], "--force" in sys.argv[2:])
    except OSError as error:
        sys.exit(f"The build failed: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
