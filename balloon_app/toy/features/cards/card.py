"""The choices that make a card. Light to import."""

from dataclasses import dataclass
from typing import Any

from balloon_app.base.errors import UserError, checked_number
from balloon_app.scene.colours import Colour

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
CARD = "card"  # the option that holds the choices
BLANK = "picture.blank"  # the option that holds the shape which a photo goes on


@dataclass(frozen=True)
class Card:
    shape: str = "wide"
    backdrop: Colour | str = "room"  # or "clear"
    seconds: float = 6.0
    motion: str = "inflate"

    @staticmethod
    def read(data: Any) -> "Card":
        """From what `asdict` gave."""
        backdrop = data["backdrop"]
        if backdrop not in ("room", "clear"):
            red, green, blue = (checked_number("a card's backdrop", level, 0, 1) for level in backdrop)
            backdrop = red, green, blue
        for name, known in (("shape", SIZES), ("motion", MOTIONS)):
            if data[name] not in known:
                raise ValueError(f"a card's {name} must be one of {', '.join(known)}, not {data[name]!r:.40}")
        return Card(
            data["shape"], backdrop, checked_number("seconds", data["seconds"], 1, 60), data["motion"]
        )

    def size(self, suffix: str = "") -> tuple[int, int]:
        width, height = (round(side * SHRINKING.get(suffix, 1)) for side in SIZES[self.shape])
        return width, height

    def check(self, suffix: str) -> None:
        if self.backdrop == "clear" and suffix == ".mp4":
            raise UserError("an MP4 cannot be clear: choose a colour, or save it as WebP, GIF or PNG")
