"""The outlines of characters, from TrueType, OpenType and WOFF files."""

import io
import os
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont

from balloon_app.base.errors import UserError
from balloon_app.base.resources import font_file
from balloon_app.making import outline
from balloon_app.making.formats.references import read_file
from balloon_app.making.outline import Shape
from balloon_app.mesh.geometry import Floats

FontPath = str | os.PathLike[str] | None  # None is the built-in font

_BUILT_IN = font_file("SourceSansPro-ExtraLight")
_USUAL_CAPITAL = 0.7  # em, for a font that has no H
_USUAL_STROKE = 0.12  # capitals
_ACCENT_GAP = 0.08  # capitals, between a letter and an accent that the font has not composed with it
_ABOVE, _BELOW = 230, 220  # Unicode's combining classes
_STEPS = np.linspace(0, 1, 9)[1:, None]


class Font:
    """Measures are in heights of a capital, from the left end of the baseline."""

    def __init__(self, data: bytes, name: str) -> None:
        self._name = name
        try:
            font = TTFont(io.BytesIO(data), fontNumber=0, lazy=True)
            self._glyphs, self._names = font.getGlyphSet(), dict(font.getBestCmap())
            self._unit = float(font["head"].unitsPerEm)
        except Exception:  # The parsers raise many kinds.
            raise UserError(f"{name} is damaged, or is not a TrueType, OpenType or WOFF font") from None
        capital = self._drawn("H") if self._has("H") else []
        self._unit *= outline.bounds(capital)[1][1] if capital else _USUAL_CAPITAL
        self.stroke = outline.stroke_width(self._drawn("H")) if capital else _USUAL_STROKE

    def shape(self, character: str) -> Shape:
        """One character, with any accents that follow it. A space has no rings."""
        character = unicodedata.normalize("NFC", character)
        if not self._has(character[0]):
            character = unicodedata.normalize("NFD", character)
        if not all(map(self._has, character)):
            character = unicodedata.normalize("NFC", character)
            names = " + ".join(f"U+{ord(one):04X} {unicodedata.name(one, '')}".strip() for one in character)
            raise UserError(f"{self._name} has no {character!r} ({names})")
        shape = self._drawn(character[0])
        for mark in character[1:]:
            shape = outline.union(shape, self._accent(mark, shape))
        return shape

    def _has(self, character: str) -> bool:
        return ord(character) in self._names

    def _accent(self, mark: str, base: Shape) -> Shape:
        accent, place = self._drawn(mark), unicodedata.combining(mark)
        if not accent or not base:
            return accent
        (low, high), (base_low, base_high) = outline.bounds(accent), outline.bounds(base)
        if place not in (_ABOVE, _BELOW):  # It is drawn to the left of where the pen has got to.
            return [ring + (base_high[0], 0) for ring in accent]
        lift = base_high[1] + _ACCENT_GAP - low[1] if place == _ABOVE else base_low[1] - _ACCENT_GAP - high[1]
        return [ring + ((base_low + base_high - low - high)[0] / 2, lift) for ring in accent]

    def _drawn(self, character: str) -> Shape:
        pen = _RingPen(self._glyphs)
        try:
            self._glyphs[self._names[ord(character)]].draw(pen)
        except Exception:
            raise UserError(f"{self._name} is damaged at {character!r}") from None
        return outline.filled([np.vstack(ring) / self._unit for ring in pen.rings], even_odd=False)


def typeface(font: FontPath) -> Font:
    if font is None:
        return _built_in()
    if not isinstance(font, str | os.PathLike):
        raise ValueError(f"font must be the name of a file, not {font!r:.60}")
    try:
        data = read_file(Path(font))
    except UserError as error:
        raise UserError(f"cannot use the font {font}: {error}") from None
    return _parsed(data, f"the font {Path(font).name}")


_parsed = lru_cache(maxsize=2)(Font)


@lru_cache(maxsize=1)
def _built_in() -> Font:
    return Font(_BUILT_IN.read_bytes(), "the built-in font")


class _RingPen(BasePen):
    def __init__(self, glyphs: Any) -> None:
        super().__init__(glyphs)
        self.rings: list[list[Floats]] = []

    def _moveTo(self, point: Floats) -> None:
        self.rings.append([point])

    def _lineTo(self, point: Floats) -> None:
        self.rings[-1].append(point)

    def _curveToOne(self, first: Floats, second: Floats, end: Floats) -> None:
        t, u = _STEPS, 1 - _STEPS
        start = self._getCurrentPoint()
        self.rings[-1].append(u**3 * start + 3 * u * u * t * first + 3 * u * t * t * second + t**3 * end)
