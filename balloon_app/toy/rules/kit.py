"""The options of the tools that decorate."""

from dataclasses import dataclass

from balloon_app.balloon.colours import Colour
from balloon_app.balloon.decor.decoration import Photo


@dataclass(frozen=True)
class Kit:
    ink: Colour = (1.0, 1.0, 1.0)  # of the marker and of printed words
    nib: float = 0.35  # 0..1, from the finest line to the broadest
    erasing: bool = False
    sticker: str = "star"
    words: str = "Hooray!"
    photo: Photo | None = None
    thumb: float = 0.4  # 0..1: how wide a patch is sculpted
