"""The colours and finishes that balloons are sold in, and palettes of them."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from balloon_app.base.errors import UserError
from balloon_app.scene.colour_names import colour_named
from balloon_app.scene.colours import COLOURS, METALS, Colour, StoredColour
from balloon_app.scene.looks import Look

Finish = Literal["matt", "pearl", "chrome", "clear"]  # Each is a look.
FINISHES: tuple[Finish, ...] = get_args(Finish)

SHADES: dict[str, Colour] = {
    "white": (0.98, 0.975, 0.96),
    "ivory": (0.98, 0.94, 0.84),
    "sand": (0.89, 0.80, 0.68),
    "mocha": (0.62, 0.46, 0.35),
    "terracotta": (0.78, 0.40, 0.26),
    "mustard": (0.90, 0.68, 0.22),
    "blush": (0.98, 0.82, 0.81),
    "dusty rose": (0.82, 0.58, 0.60),
    "burgundy": (0.47, 0.10, 0.19),
    "peach": (1.00, 0.77, 0.60),
    "coral": (1.00, 0.47, 0.42),
    "butter": (1.00, 0.92, 0.60),
    "mint": (0.68, 0.91, 0.79),
    "sage": (0.62, 0.70, 0.57),
    "eucalyptus": (0.36, 0.50, 0.43),
    "sky": (0.64, 0.82, 0.96),
    "slate": (0.42, 0.56, 0.71),
    "navy": (0.09, 0.15, 0.36),
    "lilac": (0.79, 0.69, 0.93),
    "black": (0.07, 0.065, 0.08),
    **COLOURS,
    **METALS,
}
_NAMES = {colour: name for name, colour in SHADES.items()}
_BY_LETTERS = {name.replace(" ", ""): colour for name, colour in SHADES.items()}
_SPELLINGS: dict[str, Finish] = {
    **{finish: finish for finish in FINISHES},
    "matte": "matt",
    "pearlescent": "pearl",
}


@dataclass(frozen=True)
class Swatch:
    colour: StoredColour
    finish: Finish = "matt"


def colour_name(colour: Colour) -> str:
    """Ours if it has one, or else CSS's, or else as #ff8800."""
    from PIL import ImageColor  # Late, so that the command line starts without it.

    code = "#" + bytes(round(255 * part) for part in colour).hex()
    rgb = ImageColor.getrgb(code)
    names = (name for name in ImageColor.colormap if name not in SHADES and ImageColor.getrgb(name) == rgb)
    return _NAMES.get(colour) or next(names, code)


def swatch_of(colour: Colour, look: Look) -> Swatch:
    """The nearest that is sold."""
    return Swatch(colour, _SPELLINGS.get(look.name, "chrome" if look.name == "foil" else "matt"))


def swatch_named(text: str) -> Swatch:
    """Such as "blush", "pearl white" or "#f80". Metals are chrome, and "clear" alone has no colour."""
    words = re.split(r"[-_\s]+", text.strip().lower())
    finishes = [_SPELLINGS[word] for word in words if word in _SPELLINGS]
    name = "".join(word for word in words if word not in _SPELLINGS) or ("white" if finishes else "")
    try:
        colour = _BY_LETTERS.get(name) or colour_named(name)
    except ValueError:
        colour = None
    if colour is None or len(finishes) > 1:
        raise UserError(
            f"a colour must be a name such as blush, sage or gold, or like #ff8800, with at most one of "
            f"{', '.join(FINISHES)}; not {text!r:.40}"
        )
    usual: Finish = "chrome" if colour in METALS.values() else "matt"
    return Swatch(colour, finishes[0] if finishes else usual)


PALETTES = {
    name: tuple(map(swatch_named, colours.split(", ")))
    for name, colours in {
        "blossom": "dusty rose, blush, pearl white, gold",
        "meadow": "eucalyptus, sage, ivory, gold",
        "desert": "terracotta, mustard, sand, mocha",
        "seaside": "navy, slate, sky, pearl white, silver",
        "sherbet": "blush, peach, butter, mint, sky, lilac",
        "carnival": "red, orange, yellow, green, blue, violet",
        "midnight": "black, gold, pearl white, clear",
        "berry": "burgundy, dusty rose, pearl blush, rose gold",
    }.items()
}
