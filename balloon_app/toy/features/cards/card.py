"""The choices that make a card. Light to import."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar

from msgspec import Meta

from balloon_app.base.codec import between
from balloon_app.base.errors import UserError
from balloon_app.mesh.texture import decoded
from balloon_app.scene.colours import Colour, StoredColour
from balloon_app.toy.rules.command import Edit
from balloon_app.toy.rules.options import TextOption
from balloon_app.toy.rules.scene import Part, SceneRules

SIZES = {"wide": (1280, 720), "square": (900, 900), "tall": (720, 1280)}  # px, for a chat
SHRINKING = {".gif": 0.5, ".webp": 0.75}  # of those, so that the file stays small enough to send
RESOLUTIONS = {"chat": "Chat", "hd": "Full HD", "a5": "A5", "5x7": "5×7 in"}
PAPERS = {"a5": (1748, 2480), "5x7": (1500, 2100)}  # px
PRINT_DPI = 300
_HD = (1080, 1920)
MOTIONS = {"inflate": "Inflate", "float": "Float in", "pop": "Pop", "sway": "Sway"}
CONFETTI_CHOICES = {"off": "Off", "party": "Party", "matching": "Matching"}
MUSIC = {
    "none": "",
    "lively": "party",
    "calm": "balloon",
    "dreamy": "cave-coral",
    "bright": "cave-dawn",
}  # its scene
PAINTED_BACKDROPS = ("lights", "satin", "leaves")
BACKDROPS: dict[str, Colour] = {
    "blush": (0.98, 0.78, 0.80),
    "sky": (0.60, 0.80, 0.96),
    "mint": (0.66, 0.90, 0.80),
    "night": (0.13, 0.14, 0.36),
    "plum": (0.36, 0.12, 0.36),
}
CARD_FILL = 0.84  # of its width or height, that the balloons take up
KEPT_BACKDROP = 3072  # px a side
LONGEST = 60  # s


class Message(TextOption):
    """As it is typed. The card follows it."""

    most_characters = 200


@dataclass(frozen=True)
class Card(Part):
    name: ClassVar[str] = "card"

    shape: str = "wide"
    backdrop: StoredColour | str = "room"  # or "clear", "photo" or one that is painted
    seconds: Annotated[float, between(1, LONGEST, "s")] = 6.0
    motion: str = "inflate"
    resolution: str = "chat"
    confetti: str = "party"
    music: str = "lively"  # or "own"
    message: Annotated[str, Meta(max_length=12 * Message.most_characters)] = ""
    ink: StoredColour | None = None  # of the message; None suits the backdrop
    photo: bytes = field(default=b"", repr=False)  # a JPEG, for the backdrop
    tune: bytes = field(default=b"", repr=False)  # a sound file, for the music

    def __post_init__(self) -> None:
        named = ("room", "clear", *PAINTED_BACKDROPS, *["photo"] * bool(self.photo))
        choices: dict[str, Collection[object]] = {
            "shape": SIZES,
            "motion": MOTIONS,
            "backdrop": named if isinstance(self.backdrop, str) else (self.backdrop,),
            "resolution": RESOLUTIONS,
            "confetti": CONFETTI_CHOICES,
            "music": (*MUSIC, *["own"] * bool(self.tune)),
        }
        for name, known in choices.items():
            if (value := getattr(self, name)) not in known:
                raise ValueError(
                    f"a card's {name} must be one of {', '.join(map(str, known))}, not {value!r:.40}"
                )

    @classmethod
    def take(cls, rules: SceneRules) -> "Card | None":
        return None if (card := rules.room.options[cls]) == cls() else card

    @classmethod
    def put(cls, rules: SceneRules, part: "Card | None") -> None:
        options = rules.room.options
        if part or options.get(cls):
            options.put(card := part or cls())
            if options[Message].text != card.message:
                options.put(Message(card.message))

    @property
    def is_work(self) -> bool:
        return bool(self.message or self.photo)

    def check_photo(self) -> None:
        if self.photo:
            decoded(self.photo, "JPEG", KEPT_BACKDROP, "a card's photo")

    def size(self, suffix: str = "") -> tuple[int, int]:
        """In px. Only a PNG is as fine as paper: a clip of that shape is full HD."""
        width, height = SIZES[self.shape]
        if self.resolution != "chat":
            short, long = PAPERS.get(self.resolution, _HD)
            zoom = 1 if suffix == ".png" else _HD[0] / short
            sides = (long if side > min(width, height) else short for side in (width, height))
            width, height = (round(zoom * side) for side in sides)
        shrinking = SHRINKING.get(suffix, 1)
        return round(width * shrinking), round(height * shrinking)

    def check(self, suffix: str) -> None:
        if self.backdrop == "clear" and suffix == ".mp4":
            raise UserError("an MP4 cannot be clear: choose a colour, or save it as WebP, GIF or PNG")


@dataclass(frozen=True)
class ChangeCard(Edit):
    changes: dict[str, object]

    @property
    def gesture(self) -> object:
        return ChangeCard, *self.changes

    def apply(self, rules: SceneRules) -> None:
        rules.room.options.put(replace(rules.room.options[Card], **self.changes))  # type: ignore[arg-type]
