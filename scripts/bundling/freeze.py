"""What PyInstaller is to bundle. Its spec file is one call of `freeze`."""

import json
import pkgutil
import re
import sys
from importlib.util import find_spec
from pathlib import Path

from balloon_app import __version__
from balloon_app.base.resources import FONTS, font_file

UNDER_THE_GPL = ["av", "pillow_heif"]
# Libraries mention these, but Balloon never takes the paths that load them.
NEVER_LOADED = [
    *("_hashlib", "ssl", "_ssl", "readline", "curses", "_curses", "sqlite3", "tkinter", "_tkinter", "dbm"),
    *("pip", "setuptools", "pkg_resources", "distutils", "pydoc_data", "yaml"),
    *(
        "pytest",
        "_pytest",
        "hypothesis",
        "mypy",
        "pygments",
        "matplotlib",
        "soundfile",
        "culverin",
        "pi_heif",
    ),
    *("pyglet", "zopfli", "numba.cuda", "numba.tests", "numba.np.ufunc.tbbpool", "numba.np.ufunc.omppool"),
    *("scipy.io", "scipy.odr", "scipy.datasets", "PIL.ImageTk", "PIL._imagingtk", "PIL.ImageQt"),
]
# Imported by name, or from C, where PyInstaller cannot see it.
UNSEEN = [
    *("_cffi_backend", "glcontext.egl", "glcontext.empty", "moderngl_window.conf.default", "brotli"),
    *("numba._devicearray", "scipy.linalg.cython_blas", "scipy.linalg.cython_lapack", *FONTS.values()),
    "reportlab.rl_settings",
]


def _modules_in(package: Path) -> list[str]:
    """Without importing them."""
    names = (
        ".".join(path.relative_to(package.parent).with_suffix("").parts) for path in package.rglob("*.py")
    )
    return [name.removesuffix(".__init__") for name in names]


def _font_tables() -> list[str]:
    """fontTools imports each by its tag."""
    spec = find_spec("fontTools.ttLib.tables")
    assert spec
    return [found.name for found in pkgutil.iter_modules(spec.submodule_search_locations, f"{spec.name}.")]


def is_a_system_library(source: str) -> bool:
    """Linux's own libraries stay with Linux: Mesa will not load beside an older libstdc++ or libX11."""
    return sys.platform == "linux" and bool(
        re.match(r"(/usr)?/lib(64)?/([\w-]+-linux-gnu/)?lib(?!python)[^/]*$", source)
    )


def freeze(work: str, with_mp4: bool) -> None:
    """Bundles work/source/balloon_app, and lists every file that went in as work/sources.json."""
    from PyInstaller.building.api import COLLECT, EXE, PYZ
    from PyInstaller.building.build_main import Analysis
    from PyInstaller.building.osx import BUNDLE
    from PyInstaller.utils.hooks import collect_dynamic_libs, copy_metadata

    package, icon = Path(work, "source", "balloon_app"), str(Path(work, "balloon.png"))
    data = [path for path in package.rglob("*") if path.is_file() and path.suffix != ".py"]
    by_ctypes = [name for name in ("glfw", "lib3mf") if find_spec(name)]
    found = Analysis(
        [str(Path(__file__).with_name("launcher.py"))],
        pathex=[str(package.parent), str(Path(__file__).parents[1])],
        binaries=[
            library
            for name in by_ctypes
            for library in collect_dynamic_libs(name, search_patterns=["*.so", "*.dylib", "*.dll"])
        ],
        datas=[
            *((str(path), str(path.parent.relative_to(package.parent))) for path in data),
            *((str(font_file(name)), f"{home}/files") for name, home in FONTS.items()),
            *copy_metadata("slimgui"),  # It looks up its own version.
        ],
        hiddenimports=[*_modules_in(package), *_font_tables(), *UNSEEN],
        excludes=NEVER_LOADED + ([] if with_mp4 else UNDER_THE_GPL),
        # As plain files, because the kernel cache goes by their text and lies beside them.
        module_collection_mode={"balloon_app": "py"},
    )
    binaries = [entry for entry in found.binaries if not is_a_system_library(entry[1])]
    program = EXE(
        PYZ(found.pure),
        found.scripts,
        exclude_binaries=True,
        name="balloon",
        icon=icon if sys.platform == "win32" else None,
        upx=False,
        hide_console="hide-early"
        if sys.platform == "win32"
        else None,  # Commands print; a double click does not.
    )
    folder = COLLECT(program, binaries, found.datas, name="Balloon", upx=False)
    if sys.platform == "darwin":
        BUNDLE(
            folder,
            name="Balloon.app",
            icon=icon,
            version=__version__,
            info_plist={"LSBackgroundOnly": False, "NSHighResolutionCapable": True},
        )
    sources = [entry[1] for entry in (*found.pure, *found.scripts, *binaries, *found.datas) if entry[1]]
    Path(work, "sources.json").write_text(json.dumps(sources))
