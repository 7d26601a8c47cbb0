"""A banner as plain data that never changes."""

from dataclasses import dataclass

from balloon_app.base.text import HEARTS
from balloon_app.scene.colours import COLOURS, METALS, Colour

LETTER_HEIGHT = 0.18  # m, of a capital
TEXT = "words"  # the option that typing edits
RAINBOW = tuple(COLOURS.values())

Place = tuple[float, float]  # m, in x-y


@dataclass(frozen=True)
class Piece:
    """A letter, a space, or other balloons that move as one."""

    identities: tuple[int, ...]
    size: Place
    character: str = ""
    slot: Place = (0.0, 0.0)  # its bottom left. Its balloons move by as much as this does.
    rest: Place = (0.0, 0.0)  # from there to a letter's centre
    overhang: Place = (0.0, 0.0)  # of a letter's tail below the line, and of its accent above a capital


@dataclass(frozen=True)
class Banner:
    letters: tuple[Piece, ...] = ()
    ornaments: tuple[Piece, ...] = ()
    colours: tuple[Colour, ...] = (METALS["gold"],)  # letters take them by turns
    aspect: float = 16 / 9  # of the picture that it is laid out for

    @property
    def characters(self) -> tuple[str, ...]:
        return tuple(piece.character for piece in self.letters)

    def suits(self, aspect: float) -> bool:
        """Whether it needs no laying out again for a picture of this width over height."""
        return not (self.letters or self.ornaments) or abs(self.aspect / aspect - 1) < 0.01

    def colour_of(self, index: int) -> Colour:
        """Of the letter in this place. A heart is red."""
        if self.letters[index].character in HEARTS:
            return COLOURS["red"]
        turn = sum(not piece.character.isspace() for piece in self.letters[:index])
        return self.colours[turn % len(self.colours)]

    @property
    def identities(self) -> list[int]:
        """Of the letters' balloons, in the order of reading."""
        return [identity for piece in self.letters for identity in piece.identities]
