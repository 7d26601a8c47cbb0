"""What lies behind a card's balloons, other than the room: a colour, a photo, or one that is painted here.

Each is worked out for the size that is asked for, so that a print is as sharp as its paper.
"""

import io
import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter, ImageOps, ImageStat

from balloon_app.scene.colours import Colour

Size = tuple[int, int]
Levels = NDArray[np.float32]

_SOFT_SIDE = 1080  # px along the shorter side, at most, of what has no sharp edges
_SHADOW_SIDE = 180  # px along the shorter side, about: a shadow is worked out small


def backed(
    figures: Image.Image, backdrop: Colour | str, photo: bytes = b"", distance: float = 1.0
) -> Image.Image:
    """RGB: what is cut out, on a backdrop. Its shadow is nearer for a `distance` under 1."""
    picture = backdrop_picture(backdrop, photo, figures.size).copy()
    _cast_shadow(picture, figures.getchannel("A"), distance)
    picture.paste(figures, mask=figures)
    return picture


@lru_cache(maxsize=2)
def backdrop_picture(backdrop: Colour | str, photo: bytes, size: Size) -> Image.Image:
    """RGB. It is shared, so not to be drawn on."""
    if not isinstance(backdrop, str):
        return _dithered(_lit(backdrop, size))
    if backdrop == "photo":
        return ImageOps.fit(Image.open(io.BytesIO(photo)).convert("RGB"), size, Image.Resampling.LANCZOS)
    if backdrop == "leaves":
        return _leaves(size)
    width, height = (math.ceil(side * min(_SOFT_SIDE / min(size), 1)) for side in size)
    return {"lights": _lights, "satin": _satin}[backdrop]((width, height)).resize(
        size, Image.Resampling.BICUBIC
    )


@lru_cache(maxsize=2)
def mean_colour(backdrop: Colour | str, photo: bytes, size: Size) -> Colour:
    red, green, blue = ImageStat.Stat(backdrop_picture(backdrop, photo, size)).mean
    return red / 255, green / 255, blue / 255


def _grid(size: Size) -> tuple[Levels, Levels]:
    """x as a row and y, downwards, as a column: from the middle, in halves of the shorter side."""
    x, y = ((np.arange(side, dtype=np.float32) - side / 2) * (2 / min(size)) for side in size)
    return x, y[:, None]


def _lit(colour: Colour, size: Size, vignette: float = 0.42) -> Levels:
    """Lit in the middle, and deeper in tone towards the corners."""
    x, y = np.linspace(-1, 1, size[0], dtype=np.float32), np.linspace(-0.85, 1.15, size[1], dtype=np.float32)
    depth = 0.72 + vignette * (x**2 + y[:, None] ** 2)
    return np.asarray(np.array(colour, np.float32).clip(0.02, 0.98) ** depth[..., None])


def _dithered(levels: Levels) -> Image.Image:
    grain = np.random.default_rng(0).random((*levels.shape[:2], 1), np.float32)  # against banding
    return Image.fromarray((255 * levels + grain).clip(0, 255).astype(np.uint8))


def _lights(size: Size) -> Image.Image:
    """Fairy lights far out of focus, on midnight blue. They keep to the edges, away from the words."""
    random, (x, y) = np.random.default_rng(3), _grid(size)
    light = _lit((0.06, 0.09, 0.22), size, 0.3) ** 2
    half = np.array([x[-1], y[-1, 0]])
    for _ in range(round(170 * half.prod())):
        middle, radius = random.uniform(-1.05, 1.05, 2), 0.02 + 0.13 * random.random() ** 2.5
        colour = np.array([1, random.uniform(0.42, 0.66), random.uniform(0.1, 0.28)], np.float32)
        power = random.uniform(0.15, 1) * min(0.012 / radius, 0.5) * min(np.linalg.norm(middle, 3) ** 7, 1)
        middle *= half
        across, down = (
            slice(*np.searchsorted(axis, (at - 1.3 * radius, at + 1.3 * radius)))
            for axis, at in zip((x, y[:, 0]), middle, strict=True)
        )
        out = np.hypot(x[across] - middle[0], y[down] - middle[1]) / radius
        disc = ((1 - out) / random.uniform(0.06, 0.35)).clip(0, 1) * (0.8 + 0.25 * out**3)
        light[down, across] += (power * disc)[..., None] * colour
    return _dithered(np.sqrt(light))


def _satin(size: Size) -> Image.Image:
    """Emerald cloth in long folds, which flatten towards the middle."""
    x, y = _grid(size)
    along, across = 0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y
    across = across + 0.22 * np.sin(1.1 * along + 0.6) + 0.07 * np.sin(2.3 * along - 1.9 * across)
    slope = np.zeros_like(across)
    for waves, depth, turn in ((4.1, 0.5, 0.5), (7.3, 0.42, 2.1), (12.7, 0.2, 4.4)):
        swell = 0.65 + 0.35 * np.sin(0.9 * along + 3 * turn)
        slope += depth * swell * np.sin(waves * across + turn + 0.5 * np.sin(waves * across + turn))
    slope *= 0.4 + 0.6 * np.minimum((x / x[-1]) ** 2 + (y / y[-1]) ** 2, 1)
    sheen = np.exp(-(((slope - 0.62) / 0.3) ** 2))[..., None] * np.array([0.035, 0.15, 0.11], np.float32)
    cloth = _lit((0.02, 0.19, 0.145), size, 0.12) ** 2 * np.exp(1.1 * slope)[..., None] * 0.75
    return _dithered(np.sqrt(cloth + 0.7 * sheen))


def _leaves(size: Size) -> Image.Image:
    """Sprigs of eucalyptus in two corners of ivory paper."""
    import resvg_py

    random = np.random.default_rng(5)
    width, height = (100 * side / min(size) for side in size)
    sprigs = "".join(
        f'<g transform="translate({x:.1f} {y:.1f}) rotate({turn + angle})">{_sprig(random, length, tone)}</g>'
        for x, y, turn in ((-1, -1, 0), (width + 1, height + 1, 180))
        for angle, length, tone in (
            (22, 33, 2),
            (66, 27, 2),
            (5, 47, 1),
            (84, 37, 1),
            (44, 23, 0),
            (14, 27, 0),
            (76, 21, 0),
        )
    )
    tones = (("#4f7561", "#7fa088"), ("#7c9c8a", "#b0c6b2"), ("#b9c6ae", "#dde2cc"))
    paints = "".join(
        f'<linearGradient id="t{index}" y2="0.6"><stop stop-color="{dark}"/>'
        f'<stop offset="1" stop-color="{pale}"/></linearGradient>'
        for index, (dark, pale) in enumerate(tones)
    )
    drawing = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">{paints}{sprigs}</svg>'
    png = resvg_py.svg_to_bytes(drawing, width=size[0], height=size[1], skip_system_fonts=True)
    leaves = Image.open(io.BytesIO(png)).convert("RGBA").resize(size)
    paper = _dithered(_lit((0.955, 0.925, 0.875), size, 0.3))
    _cast_shadow(paper, leaves.getchannel("A"), 0.3, 0.4)
    paper.paste(leaves, mask=leaves)
    return paper


def _sprig(random: np.random.Generator, length: float, tone: int) -> str:
    """Along x, in hundredths of the card's shorter side."""
    bend = random.uniform(-0.1, 0.1) * length
    stem = f"M0 0Q{length / 2} 0 {length} {bend:.1f}"
    parts = [f'<path d="{stem}" fill="none" stroke="#7b7a58" stroke-width="0.22"/>']
    for index, share in enumerate(np.linspace(0.15, 1, round(length / 2.6))):
        angle = (-1) ** index * random.uniform(32, 58) * (share < 1) + math.degrees(2 * bend * share / length)
        scale = random.uniform(0.85, 1.1) * (1.1 - 0.55 * share)
        parts.append(
            f'<g transform="translate({length * share:.1f} {bend * share**2:.1f}) rotate({angle:.0f}) '
            f'scale({scale:.2f})"><path d="M0 0C1.5-3.2 6-3 9.5 0C6 2.8 1.5 3 0 0Z" fill="url(#t{tone})"/>'
            '<path d="M0 0Q4-.4 8 0" fill="none" stroke="#f4f1e490" stroke-width=".14"/></g>'
        )
    if tone == 2:
        for x, y in random.uniform((0.5, -0.2), (1.15, 0.2), (7, 2)) * length:
            parts.append(
                f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{random.uniform(0.25, 0.6):.2f}" fill="#cfa94f"/>'
            )
    return "".join(parts)


def _cast_shadow(picture: Image.Image, cover: Image.Image, distance: float = 1.0, depth: float = 1.0) -> None:
    """Darken an RGB picture under what covers it, as by a lamp at the top left."""
    small = cover.reduce(max(min(cover.size) // _SHADOW_SIDE, 1))
    unit = min(small.size) / 100 * distance
    wide, core = (
        small.rotate(0, translate=(round(0.6 * drop * unit), round(drop * unit))).filter(
            ImageFilter.GaussianBlur(blur * unit)
        )
        for drop, blur in ((3.0, 2.4), (1.3, 0.8))
    )
    shade = Image.blend(wide, core, 0.35)
    # Shadow is lit by the backdrop's own glow, which is warm on paper.
    light = Image.merge(
        "RGB", [shade.point(lambda level, k=k: 255 - k * depth * level) for k in (0.46, 0.52, 0.55)]
    )
    picture.paste(ImageChops.multiply(picture, light.resize(picture.size, Image.Resampling.BICUBIC)))
