"""Pages of a PDF that are filled from the top down. Lengths are points, from the bottom left."""

import io
import math
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from PIL import Image
from reportlab import rl_config
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from balloon_app.base.resources import font_file
from balloon_app.making.text import plain_type
from balloon_app.making.text.fonts import built_in
from balloon_app.scene.colours import Colour

Point = tuple[float, float]

INK, MUTED, RULE = (0.13, 0.12, 0.17), (0.42, 0.41, 0.46), (0.84, 0.83, 0.85)
TINT, WHITE, ACCENT = (0.965, 0.955, 0.945), (1.0, 1.0, 1.0), (0.70, 0.22, 0.36)
MARGIN, FOOTER = 42.0, 14.0
ROW, HEADING_HEIGHT = 15.5, 30.0  # A row is one of a table.
LEFT, MIDDLE, RIGHT = 0.0, 0.5, 1.0  # the share of a text that lies to the left of its place
CAPITAL = 0.66  # em
PIXELS_PER_POINT = 8  # of text that is drawn as a picture
INVISIBLE = 3  # PDF's mode for text that can be selected, and is not drawn
_BREAKS = re.compile(r"(?<![\d½× ]) (?<!\d ft )")  # A number stays with its unit.

rl_config.useA85 = 0  # Streams stay binary, which is a fifth smaller.


class Style(NamedTuple):
    font: str
    size: float
    colour: Colour = INK


_PLAIN, _STRONG, _ROUND = "SourceSansPro-Regular", "SourceSansPro-Semibold", "FredokaOne-Regular"
TITLE, HEADING = Style(_ROUND, 25), Style(_ROUND, 15)
BODY, STRONG, QUIET = Style(_PLAIN, 9.5), Style(_STRONG, 9.5), Style(_PLAIN, 9.5, MUTED)
SMALL, SMALL_STRONG, NOTE = Style(_PLAIN, 8.2), Style(_STRONG, 8.2), Style(_PLAIN, 8.2, MUTED)
SUBHEADING, COLUMN_HEAD = Style(_STRONG, 11.5), Style(_STRONG, 7.5, MUTED)


@cache
def _font(name: str) -> TTFont:
    pdfmetrics.registerFont(font := TTFont(name, str(font_file(name))))
    return font


def _is_plain(text: str, style: Style) -> bool:
    """Whether our font has it all. Its scripts all run from left to right, and need no shaping."""
    return all(ord(character) in _font(style.font).face.charToGlyph for character in text)


def _shaped(text: str, style: Style) -> plain_type.Line:
    """A character that no font on the computer has is given by its number, such as U+0628."""
    font = built_in(style.font)
    parts = (
        " ".join(f"U+{ord(character):04X}" for character in one.text) if one.lacking else one.text
        for one in plain_type.line_of(text, font).clusters
    )
    return plain_type.line_of("".join(parts), font)


def width_of(text: str, style: Style) -> float:
    if _is_plain(text, style):
        return _font(style.font).stringWidth(text, style.size)
    return _shaped(text, style).width * CAPITAL * style.size


def wrapped(text: str, style: Style, width: float) -> list[str]:
    first, *words = _BREAKS.split(text)
    lines = [first]
    for word in words:
        longer = f"{lines[-1]} {word}"
        lines[-1:] = [longer] if width_of(longer, style) <= width else [lines[-1], word.lstrip()]
    return lines


def blend(colour: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (ours + (theirs - ours) * share for ours, theirs in zip(colour, other, strict=True))
    return red, green, blue


class Paper:
    """`y` is how far down the page has been filled."""

    def __init__(self, title: str, metric: bool) -> None:
        width, height = size = A4 if metric else LETTER
        self.left, self.right, self.width = MARGIN, width - MARGIN, width - 2 * MARGIN
        self.y = self._top = height - MARGIN
        self._title = title
        self.canvas = Canvas(None, size, invariant=True, initialFontName=_font(_PLAIN).fontName, lang="en")
        self.canvas.setTitle(title)
        self.canvas.setCreator("Balloon")
        self.canvas.setAuthor("")
        self.canvas.setSubject("What to buy, and how to build it")

    # Pages

    @property
    def unfilled(self) -> float:
        return self.y - MARGIN - FOOTER

    def make_room(self, height: float) -> bool:
        """Turn the page unless this much is left of it. Returns whether it was turned."""
        if turning := height > self.unfilled and self.y < self._top:
            self._end_page()
        return turning

    def start_page(self) -> None:
        self.make_room(math.inf)

    def _end_page(self) -> None:
        self.canvas.doForm(f"footer{self.canvas.getPageNumber()}")  # It is drawn once the pages are counted.
        self.text(self._title, (self.left, MARGIN - 10), NOTE, within=0.7 * self.width)
        self.canvas.showPage()
        self.y = self._top

    def bookmark(self, title: str) -> None:
        self.canvas.bookmarkHorizontalAbsolute(title, self.y)
        self.canvas.addOutlineEntry(title, title)

    def finished(self) -> bytes:
        count = self.canvas.getPageNumber()
        self._end_page()
        for page in range(1, count + 1):
            self.canvas.beginForm(f"footer{page}")
            self.text(f"Page {page} of {count}", (self.right, MARGIN - 10), NOTE, RIGHT)
            self.canvas.endForm()
        return self.canvas.getpdfdata()

    # Marks

    def text(self, text: str, at: Point, style: Style, align: float = LEFT, within: float = math.inf) -> None:
        """`at` is level with the middle of its capitals. It is set smaller if it is wider than `within`."""
        width = width_of(text, style)
        if width > within:
            style, width = style._replace(size=style.size * within / width), within
        x, y = at[0] - align * width, at[1] - CAPITAL * style.size / 2
        if not _is_plain(text, style):
            return self._shaped_text(text, x, y, style)
        self.canvas.setFillColorRGB(*style.colour)
        self.canvas.setFont(style.font, style.size)
        self.canvas.drawString(x, y, text)

    def _shaped_text(self, text: str, x: float, y: float, style: Style) -> None:
        """A picture of it, under unseen type that is selected and copied as the text itself."""
        canvas, line, capital = self.canvas, _shaped(text, style), CAPITAL * style.size
        ink = tuple(round(255 * part) for part in style.colour)
        picture, margin = line.picture(PIXELS_PER_POINT * capital, ink, boxes=False)
        corner = x - margin / PIXELS_PER_POINT, y - plain_type.DESCENT * capital
        size = (side / PIXELS_PER_POINT for side in picture.size)
        canvas.drawImage(ImageReader(picture), *corner, *size, mask="auto")
        unseen, stand_in = canvas.beginText(x, y), "x" * len(text)
        unseen.setFont(style.font, style.size)
        unseen.setTextRenderMode(INVISIBLE)
        unseen.setHorizScale(100 * line.width * capital / width_of(stand_in, style))
        unseen.textOut(stand_in)
        canvas.addLiteral(f"q /Span <</ActualText <FEFF{text.encode('utf-16-be', 'replace').hex()}>>> BDC")
        canvas.drawText(unseen)
        canvas.addLiteral("EMC Q")

    def stroke(self, points: Sequence[Point], colour: Colour = RULE, weight: float = 0.5) -> None:
        self.shape(points, None, colour, weight)

    def shape(
        self, points: Sequence[Point], fill: Colour | None, edge: Colour | None = None, weight: float = 0.5
    ) -> None:
        path = self.canvas.beginPath()
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        if fill:
            path.close()
        self.canvas.drawPath(path, **self._paint(fill, edge, weight))

    def box(
        self, corner: Point, size: Point, fill: Colour | None, edge: Colour | None = None, radius: float = 4
    ) -> None:
        self.canvas.roundRect(*corner, *size, radius, **self._paint(fill, edge, 0.6))

    def disc(
        self, at: Point, radius: float, fill: Colour | None, edge: Colour | None = None, weight: float = 0.5
    ) -> None:
        self.canvas.circle(*at, radius, **self._paint(fill, edge, weight))

    def _paint(self, fill: Colour | None, edge: Colour | None, weight: float) -> dict[str, int]:
        if fill:
            self.canvas.setFillColorRGB(*fill)
        if edge:
            self.canvas.setStrokeColorRGB(*edge)
            self.canvas.setLineWidth(weight)
            self.canvas.setLineJoin(1)
        return {"fill": int(bool(fill)), "stroke": int(bool(edge))}

    def photo(self, picture: Image.Image, corner: Point, size: Point) -> None:
        picture.save(jpeg := io.BytesIO(), "JPEG", quality=92, subsampling=0)
        self.canvas.drawImage(ImageReader(io.BytesIO(jpeg.getvalue())), *corner, *size)

    def tick_box(self, at: Point) -> None:
        self.box((at[0] - 3.5, at[1] - 3.5), (7, 7), WHITE, MUTED, 1.5)

    def badge(self, text: str, at: Point, radius: float = 6.5, fill: Colour = INK) -> None:
        self.disc(at, radius, fill, WHITE)
        self.text(text, at, Style(_STRONG, 1.25 * radius, WHITE), MIDDLE, 1.6 * radius)

    def heading(self, text: str, note: str, style: Style = SUBHEADING, before: float = 60) -> None:
        """It stays on one page with this much of what follows."""
        self.make_room(HEADING_HEIGHT + before)
        self.text(text, (self.left, self.y - 18), style)
        self.text(note, (self.right, self.y - 19), NOTE, RIGHT)
        self.y -= HEADING_HEIGHT
