"""Stickers, words and photos as pixels."""

import io
import unicodedata
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from balloon_app.base.errors import UserError
from balloon_app.base.resources import ASSETS, font_file
from balloon_app.mesh.texture import Pixels, decoded
from balloon_app.scene.decor.decoration import Art, Lettering, Photo, Sticker
from balloon_app.scene.decor.stickers import STICKERS

MOST_CHARACTERS = 60
PHOTO_SIDE = 1024  # px at most, which is as fine as the ink
_STICKER_SIDE = 640  # px
_LETTERING_SIDE = 1100  # px along the diagonal
_MEASURING_SIZE = 100  # px, of the font
_BLOCK_SHAPE = 1.7  # the width over the height that words are wrapped towards


def photo_of(image: Image.Image) -> Photo:
    """An opaque picture gets round corners and a white border, like a print."""
    image = image.convert("RGBA")
    side = min(2 * max(image.size), PHOTO_SIDE)
    image = image.resize(_fitted(image.size, side), Image.Resampling.LANCZOS, reducing_gap=2)
    if image.getchannel("A").getextrema() == (255, 255):
        border = max(min(image.size) // 36, 1)
        image = Image.composite(image, Image.new("RGBA", image.size, "white"), _plate(image.size, border))
        image.putalpha(_plate(image.size, 0))
    file = io.BytesIO()
    image.save(file, "WEBP", quality=92, method=2)
    return Photo(file.getvalue())


@lru_cache(maxsize=24)
def art_image(art: Art) -> Image.Image:
    """RGBA. Raises UserError if it cannot be drawn."""
    match art:
        case Sticker(name):
            return sticker_image(name, _STICKER_SIDE)
        case Lettering():
            return _lettering(art)
        case Photo(data):
            return decoded(data, "WEBP", PHOTO_SIDE, "a photo").convert("RGBA")


@lru_cache(maxsize=48)
def art_pixels(art: Art, halvings: int = 0) -> Pixels:
    """Premultiplied sRGB and alpha, with a clear pixel all round."""
    return np.pad(np.asarray(art_image(art).convert("RGBa").reduce(2**halvings)), ((1, 1), (1, 1), (0, 0)))


def _fitted(size: tuple[int, int], side: int) -> tuple[int, int]:
    width, height = (max(round(length * side / max(size)), 1) for length in size)
    return width, height


def _plate(size: tuple[int, int], inset: int) -> Image.Image:
    width, height = 2 * size[0], 2 * size[1]
    plate, edge = Image.new("L", (width, height)), 2 * inset
    box = (edge, edge, max(width - 1 - edge, edge), max(height - 1 - edge, edge))
    ImageDraw.Draw(plate).rounded_rectangle(box, max(min(width, height) / 9 - edge, 0), 255)
    return plate.reduce(2)


def sticker_image(name: str, side: int) -> Image.Image:
    """With the white edge that it was cut out with."""
    import resvg_py

    if name not in STICKERS:
        raise UserError(f"{name!r:.40} is not a sticker; the stickers are {', '.join(STICKERS)}")
    drawing = (ASSETS / "stickers" / f"{name}.svg").read_text(encoding="utf-8")
    png = resvg_py.svg_to_bytes(drawing, width=side, height=side, skip_system_fonts=True)
    image = Image.open(io.BytesIO(bytes(png))).convert("RGBA")
    spread = image.getchannel("A").filter(ImageFilter.GaussianBlur(side / 50))
    backing = Image.new("RGBA", image.size, "white")
    backing.putalpha(spread.point(lambda level: (level - 14) * side / 14))
    return Image.alpha_composite(backing, image)


@cache
def _fonts() -> dict[str, frozenset[int]]:
    """Font files, the roundest first, and the characters that each has."""
    from fontTools.ttLib import TTFont

    paths = font_file("FredokaOne-Regular"), font_file("SourceSansPro-Bold")
    found = {}
    for path in paths:
        with TTFont(path, lazy=True) as font:
            found[str(path)] = frozenset(font.getBestCmap())
    return found


def _lacking(text: str, font: str) -> list[str]:
    letters = "".join(unicodedata.normalize("NFC", text).split())
    return [one for one in letters if ord(one) not in _fonts()[font]]


def refusal(text: str) -> str:
    """Why these words cannot be printed, if they cannot."""
    if not 0 < len(unicodedata.normalize("NFC", text).strip()) <= MOST_CHARACTERS:
        return f"printed words must have from 1 to {MOST_CHARACTERS} characters"
    lacking = min((_lacking(text, font) for font in _fonts()), key=len)
    return f"the font has no {unicodedata.name(lacking[0], '')} (U+{ord(lacking[0]):04X})" if lacking else ""


def _lettering(art: Lettering) -> Image.Image:
    if problem := refusal(art.text):
        raise UserError(problem)
    path = next(font for font in _fonts() if not _lacking(art.text, font))
    lines = [line.split() for line in unicodedata.normalize("NFC", art.text).strip().splitlines()]
    text = "\n".join(map(" ".join, lines))
    if len(lines) == 1:
        text = _wrapped(lines[0], ImageFont.truetype(path, _MEASURING_SIZE))
    pen = ImageDraw.Draw(Image.new("L", (1, 1)))

    def laid_out(size: float) -> tuple[ImageFont.FreeTypeFont, Image.Image, tuple[float, float]]:
        font = ImageFont.truetype(path, size)
        left, top, right, bottom = pen.multiline_textbbox(
            (0, 0), text, font, align="center", spacing=size / 12
        )
        return font, Image.new("L", (int(right - left) + 2, int(bottom - top) + 2)), (-left, -top)

    size = _MEASURING_SIZE * _LETTERING_SIDE / max(float(np.hypot(*laid_out(_MEASURING_SIZE)[1].size)), 80)
    font, mask, corner = laid_out(size)
    ImageDraw.Draw(mask).multiline_text(corner, text, 255, font, align="center", spacing=size / 12)
    image = Image.new("RGBA", mask.size, tuple(round(255 * channel) for channel in art.colour))
    image.putalpha(mask)
    return image


def _wrapped(words: list[str], font: ImageFont.FreeTypeFont) -> str:
    """In the lines that let the letters be largest."""

    def lines_within(width: float) -> list[str]:
        lines = [words[0]]
        for word in words[1:]:
            joined = f"{lines[-1]} {word}"
            lines[-1:] = [joined] if font.getlength(joined) <= width else [lines[-1], word]
        return lines

    def bulk(lines: list[str]) -> float:
        return max(*map(font.getlength, lines), _BLOCK_SHAPE * font.size * len(lines))

    whole = font.getlength(" ".join(words))
    return "\n".join(min((lines_within(whole * share) for share in np.linspace(1, 0.1, 19)), key=bulk))
