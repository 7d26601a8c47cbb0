"""Lines of plain type as pixels, in any script."""

import math
from functools import lru_cache
from itertools import accumulate

import numpy as np
import regex
import uharfbuzz as hb
from PIL import Image, ImageDraw

from balloon_app.base.text import graphemes
from balloon_app.making.text import bidi, emoji
from balloon_app.making.text.fonts import Font
from balloon_app.making.text.shaping import shape_line

# In heights of a capital.
ASCENT, DESCENT = 1.6, 0.7
_MARGIN = 0.4  # to each side, for letters that lean out
_PICTURE = 1.6  # the side of an emoji
_BREAKS = regex.compile(r"(?<=[ \-\p{Han}\p{Hiragana}\p{Katakana}])(?![ \p{P}])")


class Line:
    """Lengths are in heights of a capital."""

    def __init__(self, text: str, font: Font) -> None:
        self.text, self.clusters = text, shape_line(text, font)
        self.right_to_left = bidi.is_right_to_left(text)
        self._widths = [one.advance if one.font else _PICTURE for one in self.clusters]
        order = bidi.visual_order([one.level for one in self.clusters])
        *starts, self.width = accumulate((self._widths[index] for index in order), initial=0.0)
        self._lefts = [left for _, left in sorted(zip(order, starts, strict=True))]

    def spans(self) -> list[tuple[int, float, float]]:
        """For each character: its index in the text, and the x of the edges where it begins and ends."""
        found, index = [], 0
        for cluster, left, width in zip(self.clusters, self._lefts, self._widths, strict=True):
            parts = graphemes(cluster.text)
            edges = [left + width * part / len(parts) for part in range(len(parts) + 1)]
            if cluster.level % 2:
                edges.reverse()
            for part, begin, end in zip(parts, edges, edges[1:], strict=False):
                found.append((index, begin, end))
                index += len(part)
        return found

    def carets(self) -> dict[int, float]:
        """The x of the cursor at each index where it can stand."""
        spans = self.spans()
        ends = [*(index for index, _, _ in spans[1:]), len(self.text)]
        return {0: spans[0][1] if spans else 0.0} | {
            end: span[2] for end, span in zip(ends, spans, strict=False)
        }

    def picture(self, capital: float, ink: tuple[int, ...], boxes: bool = True) -> tuple[Image.Image, int]:
        """RGBA, with capitals this many pixels tall, and the pixels of margin at each side."""
        margin, baseline = math.ceil(_MARGIN * capital), round(DESCENT * capital)
        size = math.ceil(self.width * capital) + 2 * margin, baseline + round(ASCENT * capital)
        pen, side, pictures = hb.RasterDraw(), max(round(_PICTURE * capital), 2), []
        pen.extents = hb.RasterExtents(0, 0, *size, 0)
        for cluster, left in zip(self.clusters, self._lefts, strict=True):
            x, font = margin + left * capital, cluster.font
            if font is None:
                if not cluster.lacking:
                    pictures.append((x, emoji.drawing(cluster.text, side)))
                elif boxes:
                    pictures.append((x, _box(side, ink)))
                continue
            for glyph in cluster.glyphs:
                if font.coloured and (image := font.picture(glyph.id, side)):
                    pictures.append((x + glyph.x * capital, image))
                else:
                    zoom = capital / font.unit
                    pen.transform = (zoom, 0, 0, zoom, x + glyph.x * capital, baseline + glyph.y * capital)
                    pen.draw_glyph(font.shaper, glyph.id)
        raster, picture = pen.render(), Image.new("RGBA", size, ink[:3])
        picture.putalpha(Image.frombytes("L", size, raster.buffer, "raw", "L", raster.extents.stride, -1))
        for x, image in pictures:
            picture.alpha_composite(
                image, (round(x), round(size[1] - baseline - (capital + image.height) / 2))
            )
        return picture, margin


def _box(side: int, ink: tuple[int, ...]) -> Image.Image:
    """It stands for a character that no font has."""
    box = Image.new("RGBA", (side, side))
    ImageDraw.Draw(box).rectangle((side // 4, side // 5, side * 3 // 4, side * 4 // 5), outline=ink[:3])
    return box


line_of = lru_cache(maxsize=256)(Line)


def wrapped(text: str, font: Font, width: float) -> list[tuple[str, float]]:
    """Each typed line, broken evenly into as few as fit this many capitals; with about the width of each."""
    lines = []
    for typed in text.split("\n"):
        words = [word for word in _BREAKS.split(typed) if word]
        widths = [line_of(word, font).width for word in words]
        fewest = len(_filled(words, widths, width))
        ways = (
            _filled(words, widths, limit) for limit in np.linspace(min(sum(widths) / fewest, width), width, 9)
        )
        # A line that carries on must read the way that its beginning does.
        mark = "\u200f" if bidi.is_right_to_left(typed) else "\u200e"
        lines += [(mark + line.strip(), used) for line, used in min(ways, key=len)]
    return lines


def _filled(words: list[str], widths: list[float], limit: float) -> list[tuple[str, float]]:
    lines = [("", 0.0)]
    for word, width in zip(words, widths, strict=True):
        line, used = lines[-1]
        if used and used + width > limit + 1e-6:
            lines.append((word, width))
        else:
            lines[-1] = line + word, used + width
    return lines
