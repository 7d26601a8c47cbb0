"""What a room's file holds. Lengths are in cm, with x to the right and y up from the view's lower left."""

from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from balloon_app.base import codec
from balloon_app.base.resources import ASSETS
from balloon_app.cave_game.rules.space import CELL

VERSION = 1
SIZE_LIMIT = 2**16  # bytes
FOLDER = ASSETS / "puzzles"
BORDER = 4 * CELL  # m of rock round the view

Length = Annotated[float, codec.between(1, 500, "cm")]
Coordinate = Annotated[float, codec.between(-20, 520, "cm")]
Point = tuple[Coordinate, Coordinate]
Line = Annotated[tuple[Point, ...], Meta(max_length=200)]
Outline = Annotated[tuple[Point, ...], Meta(min_length=3, max_length=200)]
Degrees = Annotated[float, codec.between(-360, 360, "degrees")]
Seconds = Annotated[float, codec.between(0, 30, "s")]
Side = Annotated[int, codec.between(1, 6)]  # as the number keys: anticlockwise from the right
DoorNumber = Annotated[int, codec.between(1, 9)]


class Size(StrEnum):
    """In order."""

    LIMP = "limp"
    USUAL = "usual"
    LARGE = "large"


class Cue(StrEnum):
    """Something that a player can see, and so wait for."""

    STILL = "still"  # the balloon has come to rest
    OPEN = "open"  # one more door is opening
    STIR = "stir"  # a gust is coming, or blowing
    CALM = "calm"


class _Strict(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Span(_Strict, frozen=True):
    start: Point
    end: Point

    def __post_init__(self) -> None:
        if self.start == self.end:
            raise ValueError("start and end must differ")


class Thorns(Span, frozen=True):
    """A row, which points to the left of the way from its start to its end."""

    height: Length = 9.0


class Pebble(_Strict, frozen=True):
    at: Point
    radius: Length = 6.0
    grams: Annotated[float, codec.between(0.1, 1000, "g")] = 1.5


class Wind(Span, frozen=True):
    """It blows from `start` to `end`, steadily unless it has a `calm`."""

    width: Length
    speed: Annotated[float, codec.between(0, 10, "m/s")]
    calm: Seconds = 0.0
    gust: Annotated[float, codec.between(0.6, 30, "s")] = 2.0


class Switch(_Strict, frozen=True, kw_only=True):
    at: Point
    door: DoorNumber = 1
    wire: Line = ()  # the corners on the way to its door


class Button(Switch, frozen=True):
    """On while the skin holds it in."""

    facing: Degrees = 90.0
    height: Length = 6.0


class Scale(Switch, frozen=True):
    """On while a pebble lies in its pan."""

    width: Length = 24.0


class Cog(Switch, frozen=True):
    """On once it has been turned by `clicks` teeth, anticlockwise if that is positive."""

    radius: Length
    teeth: Annotated[int, codec.between(3, 12)]
    clicks: Annotated[int, codec.between(-24, 24)]
    angle: Degrees = 0.0  # of its first tooth

    def __post_init__(self) -> None:
        if not self.clicks:
            raise ValueError("clicks must not be 0")


class Door(Span, frozen=True):
    """It draws back into the rock at `start`, for good, once all its switches have been on for `seconds`."""

    seconds: Seconds = 1.0


class Step(_Strict, frozen=True):
    """Part of a solution. It lasts for `seconds`, and then until all that it names is so."""

    size: Size | None = None
    bumps: frozenset[Side] = frozenset()
    spikes: frozenset[Side] = frozenset()
    tap: Side | None = None  # a bump, again and again, while those are held
    kick: Side | None = None  # a spike, likewise
    seconds: Seconds = 0.4
    until: Cue | None = None
    right_of: Coordinate | None = None
    left_of: Coordinate | None = None
    above: Coordinate | None = None
    below: Coordinate | None = None


class Room(_Strict, frozen=True, kw_only=True):
    title: Annotated[str, Meta(min_length=1, max_length=24)]
    line: Annotated[str, Meta(min_length=1, max_length=72)]
    shows: frozenset[Side | Literal["size", "spike", "keep"]] = frozenset()  # the controls to point out
    look: Literal["moss", "coral", "amber", "ice", "spore", "dawn"]  # the cave's themes
    view: tuple[Length, Length]
    start: Point
    exit: Point
    size: Size = Size.USUAL  # at the start
    friction: Annotated[float, codec.between(0, 2)] = 1.0  # of the rock
    air: Annotated[tuple[Outline, ...], Meta(min_length=1, max_length=20)]  # hollowed out of the rock
    rock: tuple[Outline, ...] = ()  # put back
    thorns: tuple[Thorns, ...] = ()
    pebbles: tuple[Pebble, ...] = ()
    winds: tuple[Wind, ...] = ()
    buttons: tuple[Button, ...] = ()
    scales: tuple[Scale, ...] = ()
    cogs: tuple[Cog, ...] = ()
    doors: tuple[Door, ...] = ()
    solution: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=200)]
    hint: Annotated[int, codec.between(1, 200)]  # how many of those steps a hint plays

    def __post_init__(self) -> None:
        wired = {switch.door for switch in (*self.buttons, *self.scales, *self.cogs)}
        if odd := wired ^ set(range(1, len(self.doors) + 1)):
            raise ValueError(f"door {min(odd)} must both exist and have a button, a scale or a cog")
        if self.hint >= len(self.solution):
            raise ValueError(f"hint must be fewer than the solution's {len(self.solution)} steps")
        if any(x > self.view[0] + 20 or y > self.view[1] + 20 for outline in self.air for x, y in outline):
            raise ValueError("air must end within 20 cm of the view")

    def place(self, point: Point) -> complex:
        """In the world, in m."""
        return complex(BORDER + point[0] / 100, (point[1] - self.view[1]) / 100 - BORDER)


def read_room(path: Path) -> Room:
    table = codec.read_toml(path, VERSION, SIZE_LIMIT)
    with codec.naming(path):
        return codec.convert(table, Room)


@cache
def rooms() -> dict[str, Room]:
    """In order, by the name that progress keeps each under: its file's, less the number."""
    return {path.stem.partition("-")[2]: read_room(path) for path in sorted(FOLDER.glob("[0-9]*.toml"))}
