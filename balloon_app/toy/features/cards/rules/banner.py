"""A banner as plain data that never changes."""

import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Annotated, NamedTuple

from msgspec import Meta

from balloon_app.base.codec import Count, between
from balloon_app.base.text import HEARTS
from balloon_app.scene.colours import COLOURS, METALS, Colour, StoredColour
from balloon_app.scene.form import SCALE_RANGE
from balloon_app.toy.rules.options import TextOption
from balloon_app.toy.rules.scene import Part, SceneRules

LETTER_HEIGHT = 0.18  # m, of a capital
RAINBOW = tuple(COLOURS.values())

MOST_PIECES = 1000
_Metres = Annotated[float, between(-160, 160, "m")]
Place = tuple[_Metres, _Metres]  # in x-y


LINE_SIZES = (0.4, 2.0)
DATE_SIZE = 0.6  # of the first line's, for a date beneath it, unless another is chosen
_HEART_COLOURS = {
    **dict(
        zip(
            "🧡💛💚💙💜",
            map(COLOURS.__getitem__, ("orange", "yellow", "green", "blue", "violet")),
            strict=True,
        )
    ),
    **dict.fromkeys("🩷💗💓💝💘", COLOURS["pink"]),
    "🤍": METALS["silver"],
    "🖤": (0.16, 0.15, 0.18),
}
_Colours = Annotated[tuple[StoredColour, ...], Meta(min_length=1)]  # Letters take them by turns.


@dataclass(frozen=True)
class Words(TextOption):
    """What has been typed. The banner follows it, as fast as letters can be cut."""

    temporary = True
    font: str = ""


class Letter(NamedTuple):
    """What one piece of a text is to show: a character, or several that join."""

    text: str
    key: str  # tells its balloon's pattern from any other
    level: int = 0  # An odd one reads from right to left: see making/text/bidi.py.


@dataclass(frozen=True)
class LineStyle:
    """None is as for the other lines."""

    size: Annotated[float, between(*LINE_SIZES)] | None = None
    colours: _Colours | None = None


@dataclass(frozen=True)
class Piece:
    """A letter, a space, or other balloons that move as one. All but its slot is measured at a scale of 1."""

    identities: tuple[Count, ...]
    size: Place
    character: str = ""
    slot: Place = (0.0, 0.0)  # its bottom left. Its balloons move by as much as this does.
    rest: Place = (0.0, 0.0)  # from there to a letter's centre
    overhang: Place = (0.0, 0.0)  # of a letter's tail below the line, and of its accent above a capital
    key: str = ""  # as for a Letter. A file from before there were keys has none.
    level: Annotated[int, between(0, 2)] = 0
    scale: Annotated[float, between(*SCALE_RANGE)] = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "character", unicodedata.normalize("NFC", self.character))


@dataclass(frozen=True)
class Banner(Part):
    """Its text and layout. The letters are kept as any balloons are."""

    name, order = "banner", 10

    letters: Annotated[tuple[Piece, ...], Meta(max_length=MOST_PIECES)] = ()
    ornaments: Annotated[tuple[Piece, ...], Meta(max_length=MOST_PIECES)] = ()
    colours: _Colours = (METALS["gold"],)
    aspect: Annotated[float, between(1e-3, 1e3)] = 16 / 9  # of the picture that it is laid out for
    lines: Annotated[tuple[LineStyle, ...], Meta(max_length=MOST_PIECES)] = ()  # for the first typed lines
    font: str = ""
    forward: Annotated[float, between(0, 10, "m")] = 0.0  # by which it stands out, in front of a decoration

    @classmethod
    def take(cls, rules: SceneRules) -> "Banner | None":
        return None if (banner := rules.room.parts[cls]) == cls() else banner

    @classmethod
    def put(cls, rules: SceneRules, part: "Banner | None") -> None:
        rules.room.parts.put(banner := part or cls())
        rules.room.options.put(Words(banner.text, font=banner.font))

    @cached_property
    def text(self) -> str:
        return unicodedata.normalize("NFC", "".join(piece.character for piece in self.letters))

    @property
    def title(self) -> str:
        return " ".join(self.text.split())

    @cached_property
    def line_numbers(self) -> list[int]:
        """The typed line that each letter is in."""
        return list(accumulate((piece.character == "\n" for piece in self.letters), initial=0))[:-1]

    def style_of(self, line: int | None) -> LineStyle:
        return self.lines[line] if line is not None and line < len(self.lines) else LineStyle()

    def styled(self, line: int, style: LineStyle) -> "Banner":
        count = max(line + 1, len(self.lines))
        return replace(self, lines=tuple(style if at == line else self.style_of(at) for at in range(count)))

    def size_of(self, line: int) -> float:
        typed = self.text.split("\n")[line:][:1]
        is_date = line > 0 and sum(map(str.isdigit, "".join(typed))) > 4
        return self.style_of(line).size or (
            max(round(DATE_SIZE * self.size_of(0), 1), LINE_SIZES[0]) if is_date else 1.0
        )

    def colours_of(self, line: int | None) -> tuple[Colour, ...]:
        return self.style_of(line).colours or self.colours

    def suits(self, aspect: float) -> bool:
        """Whether it needs no laying out again for a picture of this width over height."""
        return not (self.letters or self.ornaments) or abs(self.aspect / aspect - 1) < 0.01

    def colour_of(self, index: int) -> Colour:
        """Of the letter in this place. A heart has its own."""
        if (character := self.letters[index].character[:1]) in HEARTS:
            return _HEART_COLOURS.get(character, COLOURS["red"])
        turn = sum(not piece.character.isspace() for piece in self.letters[:index])
        colours = self.colours_of(self.line_numbers[index])
        return colours[turn % len(colours)]

    @cached_property
    def identities(self) -> list[int]:
        """Of the letters' balloons, in the order of reading."""
        return [identity for piece in self.letters for identity in piece.identities]
