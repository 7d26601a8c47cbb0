"""A banner as plain data that never changes."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from msgspec import Meta

from balloon_app.base.codec import Count, between
from balloon_app.base.text import HEARTS
from balloon_app.scene.colours import COLOURS, METALS, Colour, StoredColour
from balloon_app.toy.rules.options import TextOption
from balloon_app.toy.rules.scene import Part, SceneRules

LETTER_HEIGHT = 0.18  # m, of a capital
RAINBOW = tuple(COLOURS.values())

MOST_PIECES = 1000
_Metres = Annotated[float, between(-160, 160, "m")]
Place = tuple[_Metres, _Metres]  # in x-y


class Words(TextOption):
    """What has been typed. The banner follows it, as fast as letters can be cut."""

    temporary = True


@dataclass(frozen=True)
class Piece:
    """A letter, a space, or other balloons that move as one."""

    identities: tuple[Count, ...]
    size: Place
    character: str = ""
    slot: Place = (0.0, 0.0)  # its bottom left. Its balloons move by as much as this does.
    rest: Place = (0.0, 0.0)  # from there to a letter's centre
    overhang: Place = (0.0, 0.0)  # of a letter's tail below the line, and of its accent above a capital

    def __post_init__(self) -> None:
        object.__setattr__(self, "character", unicodedata.normalize("NFC", self.character))


@dataclass(frozen=True)
class Banner(Part):
    """Its text and layout. The letters are kept as any balloons are."""

    name, order = "banner", 10

    letters: Annotated[tuple[Piece, ...], Meta(max_length=MOST_PIECES)] = ()
    ornaments: Annotated[tuple[Piece, ...], Meta(max_length=MOST_PIECES)] = ()
    colours: Annotated[tuple[StoredColour, ...], Meta(min_length=1)] = (
        METALS["gold"],
    )  # letters take them by turns
    aspect: Annotated[float, between(1e-3, 1e3)] = 16 / 9  # of the picture that it is laid out for

    @classmethod
    def take(cls, rules: SceneRules) -> "Banner | None":
        return None if (banner := rules.room.parts[cls]) == cls() else banner

    @classmethod
    def put(cls, rules: SceneRules, part: "Banner | None") -> None:
        rules.room.parts.put(banner := part or cls())
        rules.room.options.put(Words("".join(banner.characters)))

    @cached_property
    def characters(self) -> tuple[str, ...]:
        return tuple(piece.character for piece in self.letters)

    @property
    def title(self) -> str:
        return " ".join("".join(self.characters).split())

    def suits(self, aspect: float) -> bool:
        """Whether it needs no laying out again for a picture of this width over height."""
        return not (self.letters or self.ornaments) or abs(self.aspect / aspect - 1) < 0.01

    def colour_of(self, index: int) -> Colour:
        """Of the letter in this place. A heart is red."""
        if self.letters[index].character in HEARTS:
            return COLOURS["red"]
        turn = sum(not piece.character.isspace() for piece in self.letters[:index])
        return self.colours[turn % len(self.colours)]

    @cached_property
    def identities(self) -> list[int]:
        """Of the letters' balloons, in the order of reading."""
        return [identity for piece in self.letters for identity in piece.identities]
