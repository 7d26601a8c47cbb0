"""What the player has chosen in the Garland tool. Light to import."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from balloon_app.toy.features.garlands.design import Design, Piece, Place
from balloon_app.toy.rules.options import TextOption

Tab = Literal["Build", "Colour", "Wall", "Buy"]
Measure = Literal["", "length", "width", "height", "mark"]


@dataclass(frozen=True)
class Designing:
    temporary: ClassVar[bool] = True
    tab: Tab = "Build"
    number: int = 0  # of the piece that was last touched
    like: Piece = field(default_factory=Piece)  # whose sizes and colours a first piece takes
    key: int | None = None  # of the balloon of it that was clicked, which is changed in place of the piece
    swatch: int = 0  # of the palette
    typing: Measure = ""
    mark: tuple[Place, Place] | None = None  # a known length on the photo of the wall
    fullness: float | None = None  # while its slider is held

    def piece_in(self, design: Design) -> Piece | None:
        return design.piece(self.number) or next(reversed(design.pieces), None)


class TypedLength(TextOption):
    temporary = True
    most_characters = 24
