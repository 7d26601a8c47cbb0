"""The choices that make a card. Light to import."""

from dataclasses import dataclass
from typing import Annotated

from balloon_app.base.codec import between
from balloon_app.base.errors import UserError
from balloon_app.scene.colours import Colour, StoredColour

SIZES = {"wide": (1280, 720), "square": (900, 900), "tall": (720, 1280)}  # px
SHRINKING = {".gif": 0.5, ".webp": 0.75}  # of those, so that the file stays small enough to send
MOTIONS = {"inflate": "Inflate", "float": "Float in", "pop": "Pop", "sway": "Sway"}
BACKDROPS: dict[str, Colour] = {
    "blush": (0.98, 0.78, 0.80),
    "sky": (0.60, 0.80, 0.96),
    "mint": (0.66, 0.90, 0.80),
    "night": (0.13, 0.14, 0.36),
    "plum": (0.36, 0.12, 0.36),
}
CARD_FILL = 0.84  # of its width or height, that the balloons take up


@dataclass(frozen=True)
class Blank:
    shape: str = "outline"  # that a photo goes on


@dataclass(frozen=True)
class Card:
    shape: str = "wide"
    backdrop: StoredColour | str = "room"  # or "clear"
    seconds: Annotated[float, between(1, 60, "s")] = 6.0
    motion: str = "inflate"

    def __post_init__(self) -> None:
        backdrops = ("room", "clear") if isinstance(self.backdrop, str) else (self.backdrop,)
        for name, known in (("shape", SIZES), ("motion", MOTIONS), ("backdrop", backdrops)):
            if (value := getattr(self, name)) not in known:
                raise ValueError(
                    f"a card's {name} must be one of {', '.join(map(str, known))}, not {value!r:.40}"
                )

    def size(self, suffix: str = "") -> tuple[int, int]:
        width, height = (round(side * SHRINKING.get(suffix, 1)) for side in SIZES[self.shape])
        return width, height

    def check(self, suffix: str) -> None:
        if self.backdrop == "clear" and suffix == ".mp4":
            raise UserError("an MP4 cannot be clear: choose a colour, or save it as WebP, GIF or PNG")
