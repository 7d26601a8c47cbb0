"""All that it takes to cut one balloon of a text. Light to import, as it passes between processes."""

import zlib
from pathlib import PurePath
from typing import NamedTuple

FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")


class FontFile(NamedTuple):
    path: str
    face: int = 0  # in a collection


class Glyph(NamedTuple):
    id: int
    x: float  # in heights of a capital
    y: float


class Design(NamedTuple):
    text: str
    font: FontFile | None = None  # None for a blank, and for an emoji that is built in
    glyphs: tuple[Glyph, ...] = ()

    @property
    def key(self) -> str:
        """The same for two that give the same balloon, wherever the font's file lies."""
        font = self.font and (PurePath(self.font.path).name, self.font.face)
        return f"{zlib.crc32(ascii((self.text, font, self.glyphs)).encode()):08x}"
