"""The emoji that are built in: hearts and stars of plain foil, and drawings."""

import io
from functools import lru_cache

from PIL import Image

from balloon_app.base.resources import ASSETS
from balloon_app.base.text import HEARTS, STARS, visible

_SKIN_TONES = dict.fromkeys(range(0x1F3FB, 0x1F400))
DRAWINGS = {
    "stickers/bow": "🎀",
    "stickers/cake": "🎂",
    "stickers/crown": "👑",
    "stickers/flower": "🌸🌼🌺",
    "stickers/heart": "♥❤♡",
    "stickers/mushroom": "🍄",
    "stickers/rainbow": "🌈",
    "stickers/rocket": "🚀",
    "stickers/sparkles": "✨",
    "stickers/star": "★☆⭐🌟",
    "emoji/baby": "👶",
    "emoji/balloon": "🎈",
    "emoji/bear": "🧸🐻",
    "emoji/bottle": "🍼",
    "emoji/bouquet": "💐",
    "emoji/cap": "🎓",
    "emoji/champagne": "🍾",
    "emoji/cupcake": "🧁",
    "emoji/gift": "🎁",
    "emoji/glasses": "🥂",
    "emoji/grin": "😀😃😄😁",
    "emoji/hearts": "💕💞",
    "emoji/in-love": "😍🥰",
    "emoji/moon": "🌙",
    "emoji/party-face": "🥳",
    "emoji/popper": "🎉🎊",
    "emoji/ring": "💍",
    "emoji/rose": "🌹",
    "emoji/smile": "😊🙂☺",
    "emoji/sparkling-heart": "💖",
    "emoji/sun": "☀🌞",
    "emoji/tree": "🎄",
}
DRAWN = {one: name for name, characters in DRAWINGS.items() for one in characters}


def plain(character: str) -> str:
    """Without the marks that choose a style or a skin tone."""
    return visible(character).translate(_SKIN_TONES)


def is_built_in(character: str) -> bool:
    return plain(character) in DRAWN or plain(character) in (*HEARTS, *STARS)


@lru_cache(maxsize=64)
def drawing(character: str, side: int) -> Image.Image:
    """RGBA."""
    import resvg_py

    text = (ASSETS / f"{DRAWN.get(plain(character), 'stickers/heart')}.svg").read_text(encoding="utf-8")
    png = resvg_py.svg_to_bytes(text, width=side, height=side, skip_system_fonts=True)
    return Image.open(io.BytesIO(png)).convert("RGBA")
