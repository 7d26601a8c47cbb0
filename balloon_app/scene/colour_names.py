"""Colours as people write them."""

import re

from balloon_app.scene.colours import COLOURS, METALS, Colour

_OURS = {name.replace(" ", ""): colour for name, colour in (COLOURS | METALS).items()}


def colour_named(text: str) -> Colour:
    """One of the balloons' own, or any of CSS's. Raises ValueError, naming the choices, if it is neither."""
    from PIL import ImageColor  # Late, so that the command line starts without it.

    name = re.sub(r"[-_\s]", "", text).lower()
    if name in _OURS:
        return _OURS[name]
    try:
        red, green, blue = ImageColor.getrgb("#" * bool(re.fullmatch("[0-9a-f]{6}", name)) + name)[:3]
    except ValueError:
        raise ValueError(
            f"a colour must be {', '.join(METALS)}, a colour's name, or like #ff8800, not {text!r}"
        ) from None
    return min(red / 255, 1), min(green / 255, 1), min(blue / 255, 1)
