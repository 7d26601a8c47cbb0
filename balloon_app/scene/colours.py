"""The colours that a balloon comes in."""

from typing import Annotated

from msgspec import Meta

Colour = tuple[float, float, float]  # sRGB, 0..1
_Level = Annotated[float, Meta(ge=0, le=1)]
StoredColour = tuple[_Level, _Level, _Level]  # as it is checked in a file

COLOURS: dict[str, Colour] = {
    "red": (0.93, 0.13, 0.20),
    "orange": (1.00, 0.50, 0.12),
    "yellow": (1.00, 0.80, 0.15),
    "green": (0.20, 0.75, 0.40),
    "teal": (0.10, 0.74, 0.78),
    "blue": (0.16, 0.45, 0.95),
    "violet": (0.58, 0.32, 0.92),
    "pink": (1.00, 0.45, 0.68),
}

# For the foil look.
METALS: dict[str, Colour] = {
    "gold": (1.00, 0.79, 0.33),
    "silver": (0.90, 0.91, 0.94),
    "rose gold": (0.98, 0.68, 0.60),
}
