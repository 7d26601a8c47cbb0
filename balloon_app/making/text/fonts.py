"""TrueType, OpenType and WOFF fonts: those that are built in, those on the computer, and any file."""

import io
import os
import sys
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import uharfbuzz as hb
from PIL import Image

from balloon_app.base.errors import UserError
from balloon_app.base.resources import font_file
from balloon_app.base.text import folded
from balloon_app.making.formats.references import read_file
from balloon_app.making.text.design import FONT_SUFFIXES, FontFile
from balloon_app.mesh.geometry import Floats

FontName = str | os.PathLike[str] | None  # a file, or a name from `font_names`; None or "" is the usual font

BUILT_IN = {  # The thinner a font is, the rounder its balloons.
    "Classic": "SourceSansPro-ExtraLight",
    "Slanted": "SourceSansPro-ExtraLightIt",
    "Chubby": "FredokaOne-Regular",
}
_USUAL_CAPITAL = 0.7  # em, for a font that has no H
_STEPS = np.linspace(0, 1, 9)[1:, None]
_PLAIN_FAMILIES = ("Noto Sans", "Segoe UI", "Nirmala", "PingFang", "Hiragino", "Geeza", "YaHei", "Arial")
_LIGHT = 350  # the weight that is preferred


class Font:
    """Measures are in heights of a capital, from the left end of the baseline."""

    def __init__(self, file: FontFile, blob: hb.Blob, called: str) -> None:
        self.file, self.called = file, called
        self.face = face = hb.Face(blob, file.face)
        self.shaper = hb.Font(face)
        self.coloured = face.has_color_png or face.has_color_paint or face.has_color_layers
        if not face.glyph_count or not (self.coloured or {"glyf", "CFF ", "CFF2"} & set(face.table_tags)):
            raise UserError(f"{called} is damaged, or is not a TrueType, OpenType or WOFF font")
        glyph = self.shaper.get_nominal_glyph(ord("H"))
        capital = self.shaper.get_glyph_extents(glyph) if glyph else None
        self.unit = capital.y_bearing if capital and capital.y_bearing > 0 else _USUAL_CAPITAL * face.upem

    def has(self, text: str) -> bool:
        """Each character, whole or as a letter and its accents."""
        return all(
            self.shaper.get_nominal_glyph(ord(one))
            or all(self.shaper.get_nominal_glyph(ord(part)) for part in unicodedata.normalize("NFD", one))
            for one in text
        )

    def rings(self, glyph: int) -> list[Floats]:
        """To be filled by non-zero winding."""
        self.shaper.draw_glyph_with_pen(glyph, pen := _RingPen())
        return [np.vstack(ring) / self.unit for ring in pen.rings if len(ring) > 1]

    def picture(self, glyph: int, side: int) -> Image.Image | None:
        """RGBA, about this many pixels a side, if the glyph has colours of its own."""
        if png := self.shaper.get_glyph_color_png(glyph).data:
            try:
                image = Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA")
            except (OSError, SyntaxError, Image.DecompressionBombError):
                raise UserError(f"{self.called} has a damaged picture") from None
            size = [round(length * side / max(image.size)) for length in image.size]
            return image.resize(size, Image.Resampling.BICUBIC)
        extents = self.shaper.get_glyph_extents(glyph)
        if not (extents and extents.width and extents.height and self.is_coloured(glyph)):
            return None
        painter, zoom = hb.RasterPaint(), side / max(abs(extents.width), abs(extents.height))
        painter.transform = (zoom, 0, 0, zoom, 0, 0)
        painter.set_glyph_extents(extents)
        painter.paint_glyph(self.shaper, glyph)
        raster = painter.render()
        _, _, width, height, stride = raster.extents
        return Image.frombytes("RGBa", (width, height), raster.buffer, "raw", "BGRa", stride, -1).convert(
            "RGBA"
        )

    def is_coloured(self, glyph: int) -> bool:
        return self.coloured and bool(
            self.face.glyph_has_color_paint(glyph)
            or self.face.get_glyph_color_layers(glyph)
            or self.shaper.get_glyph_color_png(glyph).data
        )

    @property
    def family(self) -> str:
        names = hb.OTNameIdPredefined
        return self.face.get_name(names.TYPOGRAPHIC_FAMILY) or self.face.get_name(names.FONT_FAMILY) or ""

    @property
    def plainness(self) -> tuple[bool, bool, float]:
        """Least for an upright, light font with no serifs."""
        style = self.shaper.get_style_value
        odd = style(hb.StyleTag.ITALIC) > 0 or abs(style(hb.StyleTag.WIDTH) - 100) > 5
        plain = any(name in self.family for name in _PLAIN_FAMILIES) and "Mono" not in self.family
        return odd, not plain, abs(style(hb.StyleTag.WEIGHT) - _LIGHT)


def typeface(font: FontName) -> Font:
    if not isinstance(font, str | os.PathLike | None):
        raise ValueError(f"font must be the name of a file, not {font!r:.60}")
    font = font or next(iter(BUILT_IN))
    if isinstance(font, str) and not os.path.lexists(font) and not font.lower().endswith(FONT_SUFFIXES):
        if ours := BUILT_IN.get(font.title()):
            return built_in(ours)
        if found := next((one for one in installed() if folded(one.family) == folded(font)), None):
            return found
        raise UserError(f"cannot use the font {font}: there is no such file, and no font of that name")
    return opened(FontFile(os.path.abspath(font)))


@cache
def built_in(name: str) -> Font:
    path = font_file(name)
    return Font(FontFile(str(path)), hb.Blob(path.read_bytes()), "the built-in font")


def opened(file: FontFile) -> Font:
    try:
        data = read_file(Path(file.path))
    except UserError as error:
        raise UserError(f"cannot use the font {file.path}: {error}") from None
    return _parsed(file, data)


@lru_cache(maxsize=4)
def _parsed(file: FontFile, data: bytes) -> Font:
    return Font(file, hb.Blob(unpacked(data)), f"the font {Path(file.path).name}")


def unpacked(data: bytes) -> bytes:
    """A WOFF as a plain font, which is all that HarfBuzz reads. A damaged one gives nothing."""
    if data[:3] != b"wOF":
        return data
    from fontTools.ttLib import TTFont

    try:
        font = TTFont(io.BytesIO(data), recalcBBoxes=False)
        font.flavor = None
        font.save(plain := io.BytesIO())
    except Exception:  # Its parsers raise many kinds.
        return b""
    return plain.getvalue()


def installed() -> tuple[Font, ...]:
    """The computer's fonts, the plainest first. BALLOON_FONT_DIRS stands in for its folders of fonts."""
    own = os.environ.get("BALLOON_FONT_DIRS")
    return _fonts_in(tuple(_system_folders() if own is None else filter(None, own.split(os.pathsep))))


def _system_folders() -> Iterator[str]:
    if sys.platform == "win32":
        folders = (r"%WINDIR%\Fonts", r"%LOCALAPPDATA%\Microsoft\Windows\Fonts")
        yield from map(os.path.expandvars, folders)
    elif sys.platform == "darwin":
        yield from ("/System/Library/Fonts", "/Library/Fonts", os.path.expanduser("~/Library/Fonts"))
    else:
        data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
        yield from (
            "/usr/share/fonts",
            "/usr/local/share/fonts",
            f"{data}/fonts",
            os.path.expanduser("~/.fonts"),
        )


@lru_cache(maxsize=1)
def _fonts_in(folders: tuple[str, ...]) -> tuple[Font, ...]:
    """Their files are mapped, so only the tables that are looked at are read."""
    fonts = []
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*")):
        if path.suffix.lower() not in FONT_SUFFIXES[:4] or not path.is_file():
            continue
        try:
            blob = hb.Blob.from_file_path(path)
            for face in range(hb.Face(blob).count):
                fonts.append(Font(FontFile(str(path), face), blob, f"the font {path.name}"))
        except (UserError, hb.HarfBuzzError, UnicodeError):
            continue  # Other programs pass over a damaged font too.
    # macOS hides fonts whose names begin with a dot. One of them has a box for every character.
    return tuple(sorted((one for one in fonts if one.family[:1] not in "."), key=lambda one: one.plainness))


def font_names(text: str) -> list[str]:
    """The fonts that are built in, then those on the computer that have every letter of a text."""
    letters = "".join({one for one in text if one.isalpha()}) or "Aa"
    families = {one.family for one in installed() if one.has(letters) and not one.coloured}
    return [*BUILT_IN, *sorted(families - BUILT_IN.keys(), key=folded)]


class _RingPen:
    def __init__(self) -> None:
        self.rings: list[list[Floats]] = []

    def moveTo(self, point: Floats) -> None:
        self.rings.append([np.array([point])])

    def lineTo(self, point: Floats) -> None:
        self.rings[-1].append(np.array([point]))

    def qCurveTo(self, control: Floats, end: Floats) -> None:
        t, u, start = _STEPS, 1 - _STEPS, self.rings[-1][-1][-1]
        self.rings[-1].append(u * u * start + 2 * u * t * control + t * t * end)

    def curveTo(self, first: Floats, second: Floats, end: Floats) -> None:
        t, u, start = _STEPS, 1 - _STEPS, self.rings[-1][-1][-1]
        self.rings[-1].append(u**3 * start + 3 * u * u * t * first + 3 * u * t * t * second + t**3 * end)

    def closePath(self) -> None:
        """Every ring is closed."""
