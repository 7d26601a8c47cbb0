"""Finds shaders/, assets/ and the fonts, in a checkout, an installed wheel or the app."""

import sys
from importlib import import_module
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries both folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "shaders").is_dir() else _PACKAGE.parent

SHADERS = _ROOT / "shaders"
ASSETS = _ROOT / "assets"
IS_APP = bool(getattr(sys, "frozen", False))  # built by scripts/build_app.py

# Each font that is used, and the package that holds it. The app carries no others.
FONTS = {
    "FredokaOne-Regular": "font_fredoka_one",
    "SourceSerifPro-It": "font_source_serif_pro",
    **{
        f"SourceSansPro-{style}": "font_source_sans_pro"
        for style in ("Regular", "It", "ExtraLight", "ExtraLightIt", "Semibold", "Bold")
    },
}


def font_file(name: str) -> Path:
    """The packages' own lists come out empty in a folder whose name has brackets."""
    suffix = ".otf" if FONTS[name] == "font_source_serif_pro" else ".ttf"
    return Path(import_module(FONTS[name]).font_directory, name + suffix)
