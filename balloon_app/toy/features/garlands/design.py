"""Decorations as plain data that never changes. Light to import."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, get_args

from msgspec import Meta

from balloon_app.base.codec import Count, between
from balloon_app.toy.features.garlands.palettes import PALETTES, Swatch
from balloon_app.toy.rules.room_plan import HALL

Kind = Literal["garland", "arch", "column", "pearls", "bouquet"]
Pattern = Literal["blocks", "mixed", "ombré", "spiral", "bands"]
Topper = Literal["", "star", "heart", "round"]
KINDS: tuple[Kind, ...] = get_args(Kind)
TOPPERS: tuple[Topper, ...] = get_args(Topper)
FLOATING = ("pearls", "bouquet")  # the kinds that are filled with helium
PATTERNS: dict[Kind, tuple[Pattern, ...]] = {  # The first is the usual.
    "garland": ("blocks", "mixed", "ombré"),
    "arch": ("spiral", "bands", "ombré"),
    "column": ("spiral", "bands", "ombré"),
    "pearls": ("bands", "blocks", "ombré"),
    "bouquet": ("bands",),
}

SIZE_RANGE = (5, 36)  # inches
SMALLEST_FLOATING = 9  # inches
WIDEST, TALLEST = 30.5, 7.02  # m
LONGEST_LINE = 150.0  # m
MOST_PIECES, MOST_HANDLES, MOST_COLOURS, MOST_SIZES = 100, 64, 8, 6
MOST_KEYS = 4000
WEIGHT_RANGE = (5.0, 2000.0)  # g
LATEST_HOUR = 24.0
PERSON_HEIGHT = 1.70  # m
PHOTO_WIDTHS = (0.2, 60.0)  # m

Inches = Annotated[int, between(*SIZE_RANGE)]
Share = Annotated[float, between(0, 1)]
Across = Annotated[float, between(HALL.low[0], HALL.high[0], "m")]
Place = tuple[Across, Annotated[float, between(0, HALL.high[1], "m")]]  # on the wall: x and y
Key = Annotated[int, between(0, 2**53)]  # tells a balloon from the others of its piece


@dataclass(frozen=True)
class Change:
    """What has been done to one balloon by hand."""

    key: Key
    swatch: Swatch | None = None
    inches: Inches | None = None
    removed: bool = False


@dataclass(frozen=True)
class Piece:
    """A garland's line runs through its handles. Those of any other kind are on its outside.

    An arch and pearls have the left foot, the top and the right foot. The rest have a foot and a top.
    """

    kind: Kind = "garland"
    handles: Annotated[tuple[Place, ...], Meta(min_length=2, max_length=MOST_HANDLES)] = ((-1, 2), (1, 2))
    forward: Annotated[float, between(0, HALL.high[2] - HALL.low[2], "m")] = 0.0  # of its usual place
    sizes: Annotated[tuple[Inches, ...], Meta(min_length=1, max_length=MOST_SIZES)] = (5, 11, 16)  # rising
    palette: Annotated[tuple[Swatch, ...], Meta(min_length=1, max_length=MOST_COLOURS)] = PALETTES["blossom"]
    pattern: Pattern = "blocks"
    fullness: Share = 0.5
    seed: Count = 1
    topper: Topper = ""
    weight: Annotated[float, between(*WEIGHT_RANGE, "g")] | None = None  # a bouquet's; None is enough
    changes: Annotated[tuple[Change, ...], Meta(max_length=MOST_KEYS)] = ()
    number: Count = 0  # tells it from the other pieces
    # The key and the identity of each balloon that has been blown up, and the keys of those still to be.
    members: Annotated[tuple[tuple[Key, Count], ...], Meta(max_length=MOST_KEYS)] = ()
    due: Annotated[tuple[Key, ...], Meta(max_length=MOST_KEYS)] = ()

    def __post_init__(self) -> None:
        wanted = {"arch": 3, "pearls": 3, "column": 2, "bouquet": 2}.get(self.kind, len(self.handles))
        if len(self.handles) != wanted:
            raise ValueError(f"handles must be {wanted} for a piece of the kind {self.kind}")

    @property
    def floats(self) -> bool:
        return self.kind in FLOATING

    @property
    def width(self) -> float:
        """Between its outermost handles, in m."""
        return max(x for x, _ in self.handles) - min(x for x, _ in self.handles)

    @property
    def height(self) -> float:
        return max(y for _, y in self.handles) - min(y for _, y in self.handles)

    def changed(self, key: int, **changes: object) -> "Piece":
        old = next((one for one in self.changes if one.key == key), Change(key))
        others = tuple(one for one in self.changes if one.key != key)
        return replace(self, changes=(*others, replace(old, **changes)))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Wall:
    """A photo of the real one."""

    photo: bytes = field(repr=False)  # a JPEG
    aspect: Annotated[float, between(1e-4, 1e4)]  # its width over its height
    width: Annotated[float, between(*PHOTO_WIDTHS, "m")]
    floor: Share = 0.0  # of its height, that lies below where the wall meets the floor

    @property
    def edges(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top, in m."""
        height = self.width / self.aspect
        return -self.width / 2, -self.floor * height, self.width / 2, (1 - self.floor) * height


@dataclass(frozen=True)
class Design:
    pieces: Annotated[tuple[Piece, ...], Meta(max_length=MOST_PIECES)] = ()
    wall: Wall | None = None
    hours: Annotated[float, between(0, LATEST_HOUR, "h")] = 0.0  # since the helium pieces were blown up
    metric: bool = False
    person: bool = True  # whether a figure gives the scale

    def __post_init__(self) -> None:
        if len({piece.number for piece in self.pieces}) < len(self.pieces):
            raise ValueError("two pieces have one number")

    def piece(self, number: int) -> Piece | None:
        return next((piece for piece in self.pieces if piece.number == number), None)

    def with_piece(self, piece: Piece) -> "Design":
        """In place of the one of its number, or else after the others."""
        pieces = {one.number: one for one in (*self.pieces, piece)}
        return replace(self, pieces=tuple(pieces.values()))

    def without(self, number: int) -> "Design":
        return replace(self, pieces=tuple(piece for piece in self.pieces if piece.number != number))
